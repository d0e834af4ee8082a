#!/usr/bin/env python3
"""What each part of the shipped portfolio is worth, replayed on runs of held-out formulas."""

import argparse
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.odds import Odds
from portfolio.dispatch.policy import Policy
from portfolio.hardness.fitting import fit_hierarchy
from portfolio.hardness.model import Array, Hierarchy
from portfolio.training import tables
from portfolio.training.collection import collect, usable
from portfolio.training.dataset import Dataset, from_store
from portfolio.training.replay import Forecaster, replay
from portfolio.training.scores import score
from portfolio.training.sources import find
from portfolio.training.spreadsheet import Writer
from portfolio.training.store import Store

RUNS = Path(__file__).resolve().parent.parent / "models" / "runs"


def greedy_slices(data: Dataset) -> Iterator[tuple[str, float]]:
    """Each slice solves the most formulas per second, of those left (Streeter and Smith)."""
    times, spent = data.answer_times(), np.zeros(len(data.names))
    while (times < np.inf).any():
        ends = np.sort(times, axis=0)
        rates = np.arange(1, len(times) + 1)[:, None] / (ends - spent + 0.01)
        row, column = np.unravel_index(rates.argmax(), rates.shape)
        spent[column] = ends[row, column]
        times = times[times[:, column] > spent[column]]
        yield data.names[column], float(spent[column])


def fixed_schedule(data: Dataset, policy: Policy, forecast: Forecaster) -> Policy:
    """The best start of the greedy schedule, with the rest of the time for the backup."""
    slices, rows = tuple(greedy_slices(data)), range(len(data.entries))
    rest = (policy.backups[0], data.cutoff)
    lengths = range(len(slices) + 1)
    options = [policy._replace(stages=(), presolvers=(*slices[:n], rest)) for n in lengths]
    return min(options, key=lambda p: score(data, replay(data, p, forecast, rows).seconds).par)


def forecaster(known: Dataset, held: Dataset) -> Forecaster:
    @cache
    def hierarchy(groups: tuple[str, ...]) -> Hierarchy:
        return fit_hierarchy(known.features(groups), known.observations(), "forest")

    return lambda row, groups: Odds(
        hierarchy(groups), held.features(groups)[row], known.names, known.cutoff
    )


def variants(known: Dataset, held: Dataset, policy: Policy) -> Iterator[tuple[str, Array]]:
    whole = forecaster(known, held)
    flat = forecaster(known._replace(satisfiable=np.full(len(known.entries), np.nan)), held)
    for name, variant, forecast in (
        ("portfolio", policy, whole),
        ("without the hierarchy", policy, flat),
        ("without varsat", policy.without("varsat"), whole),
        ("fixed schedule", fixed_schedule(known, policy, whole), whole),
    ):
        yield name, replay(held, variant, forecast, range(len(held.entries))).seconds
    yield "oracle", held.answer_times().min(axis=1)
    yield policy.backups[0], held.answer_times()[:, held.names.index(policy.backups[0])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("places", nargs="+", type=Path, help="folders or lists")
    parser.add_argument("--root", type=Path, help="where a list's paths start")
    parser.add_argument("--store", type=Path, required=True, help="for the runs; it resumes")
    arguments = parser.parse_args()
    lineup = Lineup()
    policy, solvers = lineup.policy, usable(lineup.solvers)
    sources = find(arguments.places, arguments.root)
    with Store(arguments.store) as store:
        entries = collect(store, sources, solvers, policy.cutoff, backup=policy.backups[0])
        held = from_store(store, entries, solvers, policy.cutoff)
        known = from_store(store, tables.restore(store, RUNS), solvers, policy.cutoff)
    table = Writer(sys.stdout)
    table.write(["variant", "formulas", "solved", "par2"])
    for name, seconds in variants(known, held, policy):
        solved, par = score(held, seconds)
        table.write([name, len(seconds), solved, round(par, 3)])


if __name__ == "__main__":
    main()
