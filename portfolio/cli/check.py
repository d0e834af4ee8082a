"""Check the model in a solver's output against its formula. Exits with 0 if it holds, else 1."""

import sys
from argparse import Namespace

from portfolio.cli.arguments import Parser
from portfolio.cnf.answer import STATUS
from portfolio.cnf.dimacs import read
from portfolio.cnf.output import check_model, parse_output
from portfolio.errors import OutputError


def add_arguments(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help="the formula")
    parser.add_argument("output", metavar="OUTPUT", help="the `s` and `v` lines; - for stdin")
    parser.add_shared("relaxed")


def execute(arguments: Namespace) -> int:
    instance = read(arguments.file, arguments.relaxed)
    try:
        with sys.stdin.buffer if arguments.output == "-" else open(arguments.output, "rb") as file:
            answer = parse_output(file, instance.names)
        if not answer.satisfiable:
            raise OutputError(f"it says {STATUS[answer.satisfiable]}, so it has no model to check")
        check_model(instance, answer.model)
    except OutputError as error:
        raise OutputError(f"{arguments.output}: {error}") from None
    print(f"c the model satisfies all {len(instance.formula)} clauses")
    return 0
