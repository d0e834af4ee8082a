#!/usr/bin/env python3
"""Times what a race cannot show: flips per second, and how soon the specialists give up."""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmark import Row, print_rows, seconds
from make_formulas import BENCHMARK_SEED, THRESHOLD, save
from portfolio.cnf.dimacs import read
from portfolio.cnf.generators import random_ksat
from portfolio.engines import Job
from portfolio.search.probsat import ProbSat
from portfolio.solvers.config import load_solvers
from portfolio.solvers.processes import Supervisor
from portfolio.solvers.runs import Outcome, run_alone
from portfolio.training.sources import find

SHAPES = ((3, 2_000), (3, 100_000), (5, 500), (5, 20_000), (7, 150), (7, 5_000))


def flips(probsat: str) -> Iterator[Row]:
    """At the threshold, where neither finds a model. Loading is left out on both sides."""
    for k, variables in SHAPES:
        formula = random_ksat(k, variables, round(1.01 * THRESHOLD[k] * variables), BENCHMARK_SEED)
        walker = ProbSat(formula.normalised(), 1)
        walker.restart()
        taken = 0.0
        while taken < 1.5 and walker.unsatisfied_count:
            taken += seconds(partial(walker.run, 10**7))
        with tempfile.TemporaryDirectory() as folder:
            save(formula, path := Path(folder, "formula.cnf"))
            words = [probsat, "--runs", "1", "-m", str(walker.flips), str(path), "1"]
            output = subprocess.run(words, capture_output=True, text=True).stdout
        theirs = float(re.findall(r"flips/sec\s*:\s*([\d.]+)", output)[-1])
        yield f"{k}-SAT, {variables} variables, flips/s", walker.flips / taken, "probSAT", theirs


def give_ups(places: list[Path], root: Path | None) -> Iterator[Row]:
    """Each give-up beside its allowance: 5% of Kissat's time, or 50 ms if that is more."""
    solvers = load_solvers()
    with Supervisor() as supervisor:
        for source in find(places, root):
            job = Job(read(source.path).formula)
            for name in ("parity", "counting", "symmetry", "simulation"):
                run = run_alone(supervisor, solvers[name], job, 0.5)
                if run.outcome is Outcome.GAVE_UP:
                    kissat = 0.0
                    if run.seconds > 0.05:
                        kissat = run_alone(supervisor, solvers["kissat"], job, 10).seconds
                    case = f"{name}, {source.name}, {run.note}"
                    yield case, run.seconds, "allowance", max(0.05, 0.05 * kissat)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--probsat", help="count flips beside this program")
    which.add_argument("--give-ups", nargs="+", type=Path, metavar="PLACE")
    parser.add_argument("--root", type=Path, help="where a list's paths start")
    given = parser.parse_args()
    print_rows(flips(given.probsat) if given.probsat else give_ups(given.give_ups, given.root))


if __name__ == "__main__":
    main()
