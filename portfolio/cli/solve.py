"""Solve a formula, and answer in the SAT Competition's format: exit code 10, 20 or 0."""

import sys
from argparse import Namespace
from collections.abc import Iterator, Mapping
lazy from shlex import quote

from portfolio.cli import one_line
from portfolio.cli.arguments import Parser, given
from portfolio.cli.display import duration, estimate_text, print_json
from portfolio.cnf.answer import EXIT_CODE, STATUS
from portfolio.cnf.instance import named_model
from portfolio.cnf.writer import value_lines
from portfolio.dispatch.limits import cpu_limit
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.request import READER, Request, Solution
from portfolio.dispatch.solving import solve
from portfolio.solvers.processes import Supervisor

PROGRESS_AFTER_SECONDS = 1.0
CLEAR_LINE = "\r\x1b[K"


def add_arguments(parser: Parser) -> None:
    parser.add_argument("file", metavar="FILE", help="DIMACS CNF, plain or compressed; - for stdin")
    parser.add_shared("timeout", "cpu_timeout", "solver", "config", "model", "seed", "jobs")
    parser.add_shared("memory", "relaxed", "json")
    parser.add_argument("--proof", metavar="PATH", help="write a DRAT proof here if it is UNSAT")
    parser.add_argument("--quiet", "-q", action="store_true", help="print no `c` lines")


def execute(arguments: Namespace) -> int:
    request = Request(**given(arguments, Request._fields))
    request = request._replace(cpu_timeout=min(request.cpu_timeout, cpu_limit()))
    lineup = Lineup(arguments.config, arguments.model)
    progress = _Progress() if sys.stderr.isatty() and not arguments.quiet else None
    with Supervisor() as supervisor:
        try:
            solution = solve(supervisor, lineup, arguments.file, request, progress)
        finally:
            if progress:
                progress.clear()
    satisfiable, model, _ = solution.answer
    if arguments.json:
        print_json(_as_json(solution))
        return EXIT_CODE[satisfiable]
    for line in () if arguments.quiet else _comments(solution, arguments):
        print("c", one_line(line))
    print("s", STATUS[satisfiable], flush=True)
    if satisfiable:
        sys.stdout.buffer.writelines(value_lines(model, solution.names))
    return EXIT_CODE[satisfiable]


def _comments(solution: Solution, arguments: Namespace) -> Iterator[str]:
    yield from (f"warning: {note}" for note in solution.notes)
    if solution.probability is not None:
        yield f"P(satisfiable) = {solution.probability:.2f}"
        ranked = sorted(solution.estimates.items(), key=lambda item: (item[1].median, item[1].low))
        yield "predicted: " + ", ".join(f"{name} {estimate_text(each)}" for name, each in ranked)
    for name, seconds, outcome, note in solution.timeline:
        yield f"{name:<10} {duration(seconds):>8}  {outcome}{note and ': '}{note}"
    if solution.solver is None:
        yield f"no answer after {duration(solution.seconds)}: {solution.answer.reason}"
        return
    yield f"answered by {solution.solver} after {duration(solution.seconds)}"
    if solution.solver != READER:
        words = ["--solver", solution.solver, "--seed", str(arguments.seed or 0)]
        if arguments.config:
            words += ["--config", quote(arguments.config)]
        yield f"to repeat it: {' '.join(words)}" + " --relaxed" * arguments.relaxed


def _as_json(solution: Solution) -> dict[str, object]:
    satisfiable, model, reason = solution.answer
    return {
        "status": STATUS[satisfiable],
        "satisfiable": satisfiable,
        "model": named_model(model, solution.names) if satisfiable else None,
        "solver": solution.solver,
        "seconds": solution.seconds,
        "reason": reason,
        "timeline": solution.timeline,
        "notes": solution.notes,
        "probability": solution.probability,
        "runtimes": solution.estimates,
    }


class _Progress:
    """One line on the terminal, drawn over and over."""

    def __init__(self) -> None:
        self.shown = False

    def __call__(self, seconds: float, running: Mapping[str, float]) -> None:
        if seconds >= PROGRESS_AFTER_SECONDS:
            self.shown = True
            solvers = ", ".join(f"{name} ({duration(spent)})" for name, spent in running.items())
            line = f"c {duration(seconds)}: running {solvers}"
            print(CLEAR_LINE + line[:79], end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.shown:
            print(CLEAR_LINE, end="", file=sys.stderr, flush=True)
