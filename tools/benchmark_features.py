#!/usr/bin/env python3
"""The features' cost and worth beside those of the SATzilla 2024 extractor."""

import argparse
import resource
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmark import COMMAND, Row, print_rows, wall
from make_formulas import BENCHMARK_SEED, save
from portfolio.cnf.dimacs import read
from portfolio.cnf.generators import random_ksat
from portfolio.engines import Job, lookahead
from portfolio.features.catalogue import GROUPS
from portfolio.features.extraction import extract, known_groups, measure
from portfolio.hardness.classifier import fit_classifier
from portfolio.hardness.fitting import fit_scaler
from portfolio.training.aslib import MISSING
from portfolio.training.sources import find
from portfolio.training.spreadsheet import read_table
from race import timed

STATIC = ("cheap", "simplification", "variable_graph", "clause_graph")  # what -base covers
LARGE_CLAUSES = 100_000
PEER_LIMIT = 30


def scaling(*_: object) -> Iterator[Row]:
    for millions in (1, 4, 20):
        formula = random_ksat(3, millions * 240_000, millions * 10**6, BENCHMARK_SEED)
        costs = extract(formula, list(GROUPS)).costs
        cheap = sum(costs[group] for group in known_groups(["cheap"]))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        figures = {"cheap groups, s": cheap, "all groups, s": sum(costs.values()), "peak MB": peak}
        for name, figure in figures.items():
            yield f"{name} per million at {millions} million clauses", figure / millions, "", None


def cost(folder: Path, arguments: argparse.Namespace) -> Iterator[Row]:
    """Whole processes. The peer is stopped at its limit, which then counts as its time."""
    for source in find(arguments.places, arguments.root):
        save(formula := read(source.path).formula, path := folder / "formula.cnf")
        for flag, groups in (("-all", tuple(GROUPS)), ("-base", STATIC)):
            if flag == "-all" or len(formula) > LARGE_CLAUSES:
                words = [arguments.satzilla, flag, str(path), str(folder / "theirs.csv")]
                theirs = timed(words, folder / "out", PEER_LIMIT).seconds
                ours = wall(COMMAND, "features", path, "--groups", *groups)
                yield f"{source.name}, {len(formula)} clauses, s", ours, flag, theirs


def accuracy(folder: Path, arguments: argparse.Namespace) -> Iterator[Row]:
    """Our classifier, cross-validated on each feature set, on 3-SAT with 300 variables."""
    path, table = folder / "formula.cnf", folder / "theirs.csv"
    ours, theirs, labels, probed = [], [], [], []
    for seed in range(BENCHMARK_SEED, BENCHMARK_SEED + arguments.count):
        save(formula := random_ksat(3, 300, 1278, seed), path)
        labels.append(lookahead.solve(Job(formula), lookahead.Options()).satisfiable)
        measured = list(measure(formula, list(GROUPS)))
        ours.append([value for group in measured for value in group.values.values()])
        probed.append(any(group.answer for group in measured))
        table.unlink(missing_ok=True)
        wall(arguments.satzilla, "-all", path, table)
        theirs.append(next(read_table(table)))
    names = sorted({name for row in theirs for name in row})
    values = np.array([[row.get(name) or MISSING for name in names] for row in theirs], float)
    values[values == MISSING] = np.nan
    truth, unsolved = np.array(labels, float), ~np.array(probed)
    right = []
    for features in (np.array(ours, float), values):
        scaled = fit_scaler(features).transform(features)
        right.append((fit_classifier(scaled, truth, np.zeros(len(truth)))[1] > 0) == truth)
    for name, rows in (("all", np.ones(len(truth), bool)), ("that no probe solved", unsolved)):
        case = f"accuracy on {rows.sum()} formulas ({truth[rows].sum():.0f} satisfiable): {name}"
        yield case, right[0][rows].mean(), "-all", right[1][rows].mean()


def main() -> None:
    suites = {suite.__name__: suite for suite in (scaling, cost, accuracy)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=suites)
    parser.add_argument("places", nargs="*", type=Path, help="for cost: folders or lists")
    parser.add_argument("--root", type=Path, help="where a list's paths start")
    parser.add_argument("--satzilla", help="its `features` program")
    parser.add_argument("--count", type=int, default=200, help="for accuracy: formulas")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print_rows(suites[arguments.suite](Path(folder), arguments))


if __name__ == "__main__":
    main()
