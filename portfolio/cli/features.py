"""Measure formulas. docs/features.md defines the features."""

import sys
from argparse import Namespace

from portfolio.cli import one_line
from portfolio.cli.arguments import Parser
from portfolio.cli.display import duration, print_json, print_table
from portfolio.cnf.dimacs import read
from portfolio.errors import FormulaError
from portfolio.features.catalogue import GROUPS, feature_names
from portfolio.features.extraction import extract, known_groups
from portfolio.training.spreadsheet import Writer


def add_arguments(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    choices = ", ".join(["cheap", *GROUPS])
    parser.add_argument("--groups", nargs="+", metavar="GROUP", help=f"{choices} (default: all)")
    parser.add_shared("seed", "relaxed")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object for each file")
    form.add_argument("--csv", action="store_true", help="print one row for each file")


def execute(arguments: Namespace) -> int:
    groups = known_groups(arguments.groups and ",".join(arguments.groups).split(","))
    table = Writer(sys.stdout)
    if arguments.csv:
        table.write(["file", *feature_names(groups), *(f"{group}_seconds" for group in groups)])
    code = 0
    for path in arguments.files:
        try:
            found = extract(read(path, arguments.relaxed).formula, groups, arguments.seed or 0)
        except FormulaError as error:
            print(f"portfolio: error: {one_line(str(error))}", file=sys.stderr)
            code = 1
            continue
        if arguments.json:
            print_json({"file": path, **found._asdict()})
        elif arguments.csv:
            table.write([path, *found.features.values(), *found.costs.values()])
        else:
            rows = [(path, "")]
            for group in groups:
                rows.append((f"  {group} ({duration(found.costs[group])})", ""))
                values = {name: found.features[name] for name in feature_names([group])}
                rows += [
                    (f"    {k}", "missing" if v is None else f"{v:.6g}") for k, v in values.items()
                ]
            print_table(rows)
    return code
