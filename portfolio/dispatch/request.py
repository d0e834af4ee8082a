"""What a solve is asked, and what it reports."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, NamedTuple

from portfolio.cnf.answer import Answer
from portfolio.errors import PortfolioError

if TYPE_CHECKING:
    from portfolio.dispatch.odds import Estimate

READER = "reader"
RANGES: dict[str, tuple[type, float, float]] = {
    "timeout": (float, 0, inf),
    "cpu_timeout": (float, 0, inf),
    "cutoff": (float, 0.01, 10**7),
    "seed": (int, 0, 2**31 - 1),
    "jobs": (int, 1, 4096),
    "memory": (int, 1, 2**40),
}


def checked(name: str, value: Any) -> Any:
    """A numeric option as a plain int or float. Any type of number will do."""
    kind, low, high = RANGES[name]
    is_number = hasattr(value, "__index__" if kind is int else "__float__")
    if not is_number or isinstance(value, bool) or not low <= value <= high:
        expected = "an integer" if kind is int else "a number"
        span = f"of at least {low}" if high == inf else f"from {low} to {high}"
        raise PortfolioError(f"{name}: expected {expected} {span}, found {value!r}")
    return kind(value)


class Request(NamedTuple):
    timeout: float = inf
    cpu_timeout: float = inf
    solver: str | None = None
    seed: int = 0
    jobs: int = 1
    memory: int | None = None  # MB
    proof: str | None = None
    relaxed: bool = False


class Event(NamedTuple):
    """A solver's whole run, or a feature stage's."""

    name: str
    seconds: float
    outcome: str  # sat, unsat, gave up, crashed, out of memory, stopped or measured
    note: str = ""


class Solution(NamedTuple):
    answer: Answer
    names: Sequence[int]  # the user's numbers for the model's variables
    solver: str | None
    seconds: float
    timeline: tuple[Event, ...]
    notes: tuple[str, ...]
    probability: float | None  # of satisfiability, if it came to a prediction
    estimates: Mapping[str, Estimate]
