"""Run the solvers on formulas that a model has not seen, and replay the model on those runs."""

import sys
from argparse import Namespace
from pathlib import Path

from portfolio.cli.arguments import Parser
from portfolio.cli.display import print_comparison, print_json
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.modelfile import beside
from portfolio.errors import ModelError
lazy from portfolio.training.collection import collect, usable
lazy from portfolio.training.dataset import from_store
lazy from portfolio.training.scores import compare, evaluate, seen_in_training
lazy from portfolio.training.sources import find
lazy from portfolio.training.store import Store


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("places", nargs="+", type=Path, metavar="DIR", help="folders or lists")
    parser.add_argument("--store", type=Path, metavar="PATH", help="default: the model's own")
    parser.add_shared("cutoff", "config", "jobs", "scheduler", "root", "json")


def execute(arguments: Namespace) -> int:

    lineup = Lineup(arguments.config, arguments.model)
    solvers = usable(lineup.solvers)
    if reason := lineup.why_unusable(tuple(solver.name for solver in solvers)):
        raise ModelError(reason)
    sources = find(arguments.places, arguments.root)
    cutoff = arguments.cutoff or lineup.policy.cutoff
    where = arguments.jobs, arguments.scheduler, next(iter(lineup.policy.backups), None)
    with Store(arguments.store or Path(beside(arguments.model, ".sqlite"))) as store:
        data = from_store(store, collect(store, sources, solvers, cutoff, *where), solvers, cutoff)
    if seen := seen_in_training(lineup, data):
        print(f"Warning: the model was trained on {seen} of these formulas", file=sys.stderr)
    comparison = compare(data, evaluate(lineup, data))
    if arguments.json:
        print_json({**comparison._asdict(), "seen_in_training": seen})
    else:
        print_comparison(comparison, "portfolio")
    return 0
