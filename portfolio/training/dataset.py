"""Recorded features and runs, as arrays."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from portfolio.errors import TrainingError
from portfolio.features.catalogue import GROUPS, feature_names
from portfolio.hardness.model import Array
from portfolio.hardness.observations import Observations
from portfolio.solvers.base import Solver
from portfolio.solvers.runs import Outcome
from portfolio.training.collection import verdict_of
from portfolio.training.store import Entry, Store

SHORTEST_SECONDS = 0.001


class Member(NamedTuple):
    name: str
    fingerprint: str = ""
    complete: bool = True
    answers: frozenset[bool] = frozenset((True, False))


class Block(NamedTuple):
    """One group of features, over all formulas."""

    names: Sequence[str]
    values: Array
    seconds: Array
    solved: Array  # by its probe


class Dataset(NamedTuple):
    """N formulas by S solvers. A run that neither solved nor quit was cut off at its `seconds`."""

    entries: Sequence[Entry]
    members: Sequence[Member]
    seconds: Array
    solved: Array
    quit: Array
    satisfiable: Array
    blocks: Mapping[str, Block]
    cutoff: float
    penalty: float = 2  # cutoffs, for a formula with no answer
    resumes: bool = True  # whether a solver can go on after a slice

    @property
    def names(self) -> list[str]:
        return [member.name for member in self.members]

    @property
    def groups(self) -> Array:
        return np.array([entry.group for entry in self.entries])

    def par(self, seconds: Array) -> Array:
        return np.where(seconds <= self.cutoff, seconds, self.penalty * self.cutoff)

    def answer_times(self) -> Array:
        return np.where(self.solved, self.seconds, np.inf)

    def features(self, groups: Iterable[str]) -> Array:
        return np.hstack([self.blocks[group].values for group in groups])

    def observations(self) -> Observations:
        never = np.array(
            [~np.isin(self.satisfiable, list(member.answers)) for member in self.members]
        ).T
        return Observations(
            times=np.log10(self.seconds.clip(min=SHORTEST_SECONDS)),
            censored=~self.solved & ~self.quit,
            quit=self.quit,
            never=never & ~np.isnan(self.satisfiable)[:, None] & ~self.quit,
            satisfiable=self.satisfiable,
            groups=self.groups,
            selecting=True,
        )

    def rows(self, index: Array) -> Self:
        return self._replace(
            entries=[self.entries[row] for row in index],
            seconds=self.seconds[index],
            solved=self.solved[index],
            quit=self.quit[index],
            satisfiable=self.satisfiable[index],
            blocks={
                group: Block(names, *(array[index] for array in arrays))
                for group, (names, *arrays) in self.blocks.items()
            },
        )


def from_store(
    store: Store, entries: Sequence[Entry], solvers: Sequence[Solver], cutoff: float
) -> Dataset:
    stored = [store.runs(entry.digest) for entry in entries]
    for solver in solvers:
        if not stored or any(solver.fingerprint not in each for each in stored):
            raise TrainingError(f"runs of {solver.name!r} are missing; name the formulas' files")
    runs = [[each[solver.fingerprint] for solver in solvers] for each in stored]
    seconds = np.array([[run.seconds for run in row] for row in runs], dtype=float)
    answered = np.array([[run.outcome.verdict is not None for run in row] for row in runs])
    ended = np.array([[run.outcome is not Outcome.CENSORED for run in row] for row in runs])
    ended &= seconds <= cutoff

    measured = [store.groups(entry.digest) for entry in entries]
    blocks = {}
    for group in GROUPS:
        names = feature_names([group])
        found = [each.get(group) for each in measured]
        blocks[group] = Block(
            names,
            np.array([[each and each.values.get(n) for n in names] for each in found], dtype=float),
            np.array([each.seconds if each else 0.0 for each in found]),
            np.array([bool(each and each.verdict is not None) for each in found]),
        )
    return Dataset(
        entries,
        [Member(each.name, each.fingerprint, each.complete, each.answers) for each in solvers],
        seconds.clip(max=cutoff),
        ended & answered,
        ended & ~answered,
        np.array([verdict_of(store, entry, solvers) for entry in entries], dtype=float),
        blocks,
        cutoff,
    )
