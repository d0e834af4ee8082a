"""The `portfolio` command: arguments and printing, nothing else."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from portfolio import __version__
from portfolio.cli.arguments import Parser
from portfolio.errors import PortfolioError, as_ours

# Each is a module here, with `add_arguments` and `execute`. Only the one that runs is imported.
COMMANDS = {
    "solve": "solve a formula",
    "check": "check a solver's model against its formula",
    "solvers": "list the configured solvers",
    "features": "measure formulas",
    "predict": "predict satisfiability and runtimes, without solving",
    "batch": "solve many formulas into a table",
    "train": "train a model on your formulas",
    "evaluate": "try a model on formulas that it has not seen",
}


def main(words: Sequence[str]) -> int:
    if not words or words[0] not in COMMANDS:
        return _overview(words)
    command = import_module(f"{__name__}.{words[0]}")
    parser = Parser(f"portfolio {words[0]}", description=command.__doc__)
    command.add_arguments(parser)
    try:
        code = command.execute(parser.parse_args(words[1:]))
        sys.stdout.flush()
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (PortfolioError, OSError, MemoryError) as error:
        print(f"portfolio: error: {one_line(str(as_ours(error)))}", file=sys.stderr)
        return 1
    return code


def run(words: Sequence[str] | None = None) -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # a supervisor must have one thread
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    code = main(sys.argv[1:] if words is None else words)
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(code)  # Freeing every object would only take time.


def one_line(text: str) -> str:
    """A user's text, such as a path, must not start a line of its own."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def _overview(words: Sequence[str]) -> int:
    parser = Parser("portfolio", description="A SAT solver that picks the right solver for you.")
    parser.add_argument("--version", action="version", version=f"portfolio {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    parser.parse_args(words)
    return 1
