"""What training chooses, other than the hardness models."""

from collections.abc import Iterable
from typing import NamedTuple, Self

from portfolio.solvers.base import Solver

FIXED_PRESOLVE_SECONDS = 0.02


class Stage(NamedTuple):
    """Feature groups that are bought together. Its model sees the earlier stages' groups too."""

    groups: tuple[str, ...]
    base_seconds: float
    seconds_per_literal: float

    def cost(self, literals: int) -> float:
        return self.base_seconds + self.seconds_per_literal * literals


class Policy(NamedTuple):
    members: tuple[str, ...]
    backups: tuple[str, ...]  # the complete members, best first; the first that can run is backup
    presolvers: tuple[tuple[str, float], ...] = ()
    stages: tuple[Stage, ...] = ()
    cutoff: float = 0.0  # the models know nothing of longer runs
    # They gave up on most training formulas. Each keeps this share of the time where it does not.
    specialists: tuple[tuple[str, float], ...] = ()
    strangers: tuple[str, ...] = ()  # members that the models have never seen
    dropped: tuple[str, ...] = ()  # no members, but a last resort

    def groups(self, stages: int) -> tuple[str, ...]:
        """The feature groups of this many stages."""
        return tuple(group for stage in self.stages[:stages] for group in stage.groups)

    def without(self, name: str) -> Self:
        return self._replace(
            members=tuple(other for other in self.members if other != name),
            backups=tuple(other for other in self.backups if other != name),
            presolvers=tuple(step for step in self.presolvers if step[0] != name),
        )


def fixed_policy(solvers: Iterable[Solver]) -> Policy:
    """With no model, the first complete solver is the backup, and every other one presolves."""
    names = {solver.name: solver.complete for solver in solvers}
    backups = tuple(name for name, complete in names.items() if complete)
    presolvers = tuple((name, FIXED_PRESOLVE_SECONDS) for name in names)
    return Policy(tuple(names), backups, presolvers)
