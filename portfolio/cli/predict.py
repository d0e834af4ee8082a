"""Predict satisfiability and each solver's runtime, and show the plan, without solving."""

from argparse import Namespace

from portfolio.cli.arguments import Parser
from portfolio.cli.display import duration, estimate_text, print_json, print_table
from portfolio.cnf.dimacs import read
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.prediction import predict


def add_arguments(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_shared("config", "model", "seed", "relaxed", "json")


def execute(arguments: Namespace) -> int:
    lineup = Lineup(arguments.config, arguments.model)
    formula = read(arguments.file, arguments.relaxed).formula
    prediction = predict(lineup, formula, arguments.seed or 0)
    if arguments.json:
        print_json(prediction)
        return 0
    for note in lineup.notes:
        print(f"Warning: {note}")
    print(f"P(satisfiable) = {prediction.probability:.2f}")
    if prediction.novel:
        print("The formula is unlike those that the model was trained on.")
    rows = [("solver", "median", "10%", "90%", f"within {duration(lineup.policy.cutoff)}")]
    for name, each in sorted(prediction.runtimes.items(), key=lambda item: item[1]):
        spread = duration(each.low), duration(each.high)
        rows.append((name, estimate_text(each), *spread, f"{each.chance:.0%}"))
    print_table(rows)
    print("Plan:", ", ".join(f"{name} {duration(seconds)}" for name, seconds in prediction.plan))
    return 0
