"""What every entry of solvers.yaml offers, whatever runs behind it."""

from abc import ABC, abstractmethod
from functools import cached_property
lazy from difflib import get_close_matches

from portfolio.cnf.answer import Answer
from portfolio.engines import Job


class Solver(ABC):
    """An entry. `solve` runs in a worker process, where it may crash or never return."""

    kind: str  # the key that selects this adapter
    target: str  # the back end, engine or program
    name = ""
    enabled = True
    answers = frozenset((True, False))  # the verdicts that count
    proves = False
    spawns = False
    gives_up = False  # on formulas that it does not suit

    @abstractmethod
    def solve(self, job: Job) -> Answer: ...

    def preload(self) -> None:  # noqa: B027
        """Runs in the supervisor, to import once what every worker would import again."""

    def glance(self, job: Job) -> Answer | None:
        """The first step of `solve`, if that is brief and safe enough to need no worker."""
        return None

    @abstractmethod
    def identity(self) -> str:
        """All that decides the solver's runtimes, its version included."""

    def obstacle(self) -> str:
        """Why it cannot run here; empty if it can."""
        return ""

    @property
    def complete(self) -> bool:
        """Whether it answers every formula, given time."""
        return len(self.answers) == 2 and not self.gives_up

    @property
    def verdicts(self) -> str:
        return "+".join("sat" if each else "unsat" for each in sorted(self.answers, reverse=True))

    @cached_property
    def fingerprint(self) -> str:
        """Stored runs and trained models apply to a solver only while this stays the same."""
        return f"{self.kind} {self.identity()} {self.verdicts}"


class EntryError(Exception):
    """A fault under one key of an entry. The loader adds the file and the entry's name."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(f"key '{key}': {cause}")


def unknown(what: str, name: object, known: list[str]) -> str:

    if close := get_close_matches(str(name), known, 1):
        return f"unknown {what} {name!r}; did you mean {close[0]!r}?"
    return f"unknown {what} {name!r}; choose from: {', '.join(known) or 'none'}"
