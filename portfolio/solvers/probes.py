"""The feature stage as a worker. A probe that happens to solve the formula gives the answer."""

from collections.abc import Sequence

from portfolio.cnf.answer import Answer, give_up
from portfolio.engines import Job
from portfolio.features.extraction import known_groups, measure, preload
from portfolio.solvers.base import Solver
from portfolio.solvers.processes import Supervisor, Worker


def start_features(supervisor: Supervisor, groups: Sequence[str], job: Job) -> Worker:
    """Its result is the values, then the group that answered and its answer, or None twice."""

    def task() -> object:
        values: dict[str, float | None] = {}
        for found in measure(job.formula, groups, job.seed):
            values |= found.values
            if found.answer:
                return values, found.group, tuple(found.answer)
        return values, None, None

    preload(groups)
    return supervisor.start(task)


class Probe(Solver):
    """One group alone, as `--solver features:GROUP`, to repeat an answer that it gave."""

    kind = "features"

    def __init__(self, group: str) -> None:
        self.groups = known_groups([group])

    def identity(self) -> str:
        return str(self.groups)

    def solve(self, job: Job) -> Answer:
        answers = (found.answer for found in measure(job.formula, self.groups, job.seed))
        return next(filter(None, answers), give_up("the probe found no answer"))
