"""The options that commands share."""

import argparse
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn
lazy from pathlib import Path

from portfolio.dispatch.request import RANGES, checked
from portfolio.errors import PortfolioError

HELP = {
    "timeout": ("S", "wall seconds after which the answer is UNKNOWN (default: no limit)"),
    "cpu_timeout": ("S", "the same for the CPU time of all solvers (default: ulimit -t)"),
    "cutoff": ("S", "the longest run of a solver (default: 60 to train, the model's to evaluate)"),
    "seed": ("N", "for every solver and probe (default: 0)"),
    "jobs": ("N", "cores to use (default: 1)"),
    "memory": ("MB", "for all solvers together (default: 90%% of the machine or container)"),
    "solver": ("NAME", "run this solver alone"),
    "config": ("YAML", "the solvers (default: PORTFOLIO_CONFIG, else the shipped solvers.yaml)"),
    "model": ("PATH", "the trained model (default: PORTFOLIO_MODEL, else the shipped one)"),
    "scheduler": ("ADDRESS", "spread the work over this Dask cluster"),
    "root": ("DIR", "where a list's paths start (default: the list's own folder)"),
    "relaxed": (None, "accept a file with fewer clauses than its header declares"),
    "json": (None, "print JSON"),
}


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None = None, **keywords: Any) -> None:
        # With no width given, argparse imports shutil and all its codecs to ask the terminal.
        width = 100
        with suppress(OSError):
            width = min(os.get_terminal_size().columns or width, width)
        formatter = partial(argparse.HelpFormatter, width=width)
        super().__init__(prog, None, description, formatter_class=formatter, **keywords)

    def add_shared(self, *names: str) -> None:
        for name in names:
            flag, (metavar, text) = "--" + name.replace("_", "-"), HELP[name]
            if metavar is None:
                self.add_argument(flag, action="store_true", help=text)
            else:
                kind = _number(name) if name in RANGES else _folder if name == "root" else str
                self.add_argument(flag, type=kind, metavar=metavar, help=text)

    def error(self, message: str) -> NoReturn:
        self.exit(1, f"{self.prog}: error: {message} (see {self.prog} --help)\n")


def given(arguments: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: v for name in names if (v := getattr(arguments, name, None)) is not None}


def _folder(text: str) -> object:

    return Path(text)


def _number(name: str) -> Callable[[str], Any]:
    def convert(text: str) -> Any:
        value: object = text
        with suppress(ValueError):
            value = RANGES[name][0](text)
        try:
            return checked(name, value)
        except PortfolioError as error:
            raise argparse.ArgumentTypeError(str(error).removeprefix(f"{name}: ")) from None

    return convert
