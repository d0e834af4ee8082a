"""Solve many formulas into a CSV table. Run it again to resume."""

import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path

from portfolio.cli import one_line
from portfolio.cli.arguments import Parser, given
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.request import Request
from portfolio.solvers.config import pick
from portfolio.training.batch import ERROR, Batch
from portfolio.training.pool import Pool
from portfolio.training.sources import find


def add_arguments(parser: Parser) -> None:
    parser.add_argument(
        "places", nargs="+", type=Path, metavar="PATH", help="files, folders or lists"
    )
    parser.add_argument(
        "--out", type=Path, default=Path("results.csv"), help="default: results.csv"
    )
    parser.add_argument("--models", type=Path, metavar="DIR", help="keep each model here")
    parser.add_argument("--proofs", type=Path, metavar="DIR", help="keep each proof here")
    parser.add_shared("jobs", "timeout", "scheduler", "solver", "config", "model", "seed")
    parser.add_shared("memory", "relaxed", "root")


def execute(arguments: Namespace) -> int:
    sources = find(arguments.places, arguments.root)
    lineup = Lineup(arguments.config, arguments.model)
    if arguments.solver:
        pick(lineup.solvers, arguments.solver)
    request = Request(**given(arguments, ("timeout", "solver", "seed", "memory", "relaxed")))
    with Pool(arguments.jobs, arguments.scheduler) as pool:
        batch = Batch(lineup, request, arguments.models, arguments.proofs)
        rows = batch.run(sources, arguments.out, pool)
    for row in rows:
        if row.status == ERROR:
            print(one_line(f"portfolio: error: {row.file}: {row.note}"), file=sys.stderr)
    counts = Counter(row.status for row in rows)
    print(", ".join(f"{count} {status}" for status, count in counts.items()), "in", arguments.out)
    return int(ERROR in counts)
