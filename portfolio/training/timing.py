"""Timed work in a host. Seconds are the store's: scaled by this machine's calibration run."""

from functools import cache

from portfolio.cnf.formula import Formula
from portfolio.cnf.generators import random_ksat
from portfolio.engines import Job
from portfolio.features.extraction import measure, preload
from portfolio.solvers.backend import BackEnd
from portfolio.solvers.base import Solver
from portfolio.solvers.processes import Supervisor
from portfolio.solvers.runs import Run, run_alone
from portfolio.training.store import StoredGroup

SAME_SPEED = 0.1  # a smaller difference in calibration time is noise


@cache
def calibration(supervisor: Supervisor) -> float:
    """The seconds that this machine takes for one fixed run, at best of three.

    The run is long enough that the cost of starting a process does not count.
    """
    solver, job = BackEnd("cadical300", {}), Job(random_ksat(3, 190, 836, seed=0))
    return min(run_alone(supervisor, solver, job, 600).seconds for _ in range(3))


def slowness(supervisor: Supervisor, reference: float) -> float:
    ratio = calibration(supervisor) / reference
    return 1.0 if abs(ratio - 1) < SAME_SPEED else ratio


def timed_run(
    supervisor: Supervisor, solver: Solver, formula: Formula, cap: float, reference: float
) -> Run:
    factor = slowness(supervisor, reference)
    run = run_alone(supervisor, solver, Job(formula), cap * factor)
    return run._replace(seconds=cap if run.seconds >= cap * factor else run.seconds / factor)


def timed_groups(
    supervisor: Supervisor, groups: list[str], formula: Formula, reference: float
) -> dict[str, StoredGroup]:
    """Nothing, if the feature stage crashes."""
    factor = slowness(supervisor, reference)
    preload(groups)

    def task() -> object:
        return [
            (found.group, found.values, found.seconds, found.answer and found.answer.satisfiable)
            for found in measure(formula, groups)
        ]

    worker = supervisor.start(task)
    try:
        supervisor.wait([worker], None)
    finally:
        supervisor.end(worker)
    return {
        group: StoredGroup(values, seconds / factor, verdict)
        for group, values, seconds, verdict in worker.result or ()
    }
