"""Computes groups of features, and times each."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from typing import NamedTuple

from portfolio.cnf.answer import Answer
from portfolio.cnf.formula import Formula
from portfolio.errors import PortfolioError
from portfolio.features.catalogue import GROUPS, feature_names
from portfolio.features.subject import Subject


class Measured(NamedTuple):
    """One group. A value that could not be computed is None."""

    group: str
    values: dict[str, float | None]
    seconds: float
    answer: Answer | None  # if this group's probe solved the formula


class Features(NamedTuple):
    features: dict[str, float | None]
    costs: dict[str, float]  # seconds, by group


def extract(formula: Formula, groups: Sequence[str], seed: int = 0) -> Features:
    measured = list(measure(formula, groups, seed))
    values = {name: value for each in measured for name, value in each.values.items()}
    return Features(values, {each.group: each.seconds for each in measured})


def known_groups(names: Iterable[str] | None) -> list[str]:
    """The groups asked for, in the catalogue's order. `cheap` stands for the cheap ones."""
    wanted = set(GROUPS if names is None else names)
    if strangers := wanted - {"cheap", *GROUPS}:
        choices = ", ".join(["cheap", *GROUPS])
        raise PortfolioError(f"unknown feature group {min(strangers)!r}; choose from: {choices}")
    return [name for name in GROUPS if name in wanted or (GROUPS[name].cheap and "cheap" in wanted)]


def preload(groups: Iterable[str]) -> None:
    """Import the groups' code, which is no part of their cost."""
    for group in groups:
        _function(group)


def _function(group: str) -> Callable[[Subject], list[float]]:
    module, function = GROUPS[group].function.split(".")
    return getattr(import_module(f"portfolio.features.{module}"), function)


def measure(formula: Formula, groups: Sequence[str], seed: int = 0) -> Iterator[Measured]:
    """The first group's time includes normalising the formula."""
    preload(groups)
    started = time.perf_counter()
    subject = Subject(formula, seed)
    for group in groups:
        names = feature_names([group])
        subject.answer = None
        values = _function(group)(subject)
        finite = [float(value) if math.isfinite(value) else None for value in values]
        named = dict(zip(names, finite, strict=True)) if finite else dict.fromkeys(names)
        yield Measured(group, named, time.perf_counter() - started, subject.answer)
        started = time.perf_counter()
