"""Starts a solver on a formula and judges how the run ended."""

from enum import StrEnum
from typing import NamedTuple

from portfolio.cnf.answer import Answer
from portfolio.engines import Job
from portfolio.solvers.base import Solver
from portfolio.solvers.processes import OUT_OF_MEMORY, Supervisor, Worker, scratch_path


class Outcome(StrEnum):
    SAT = "sat"
    UNSAT = "unsat"
    CENSORED = "censored"  # stopped with no answer yet
    GAVE_UP = "gave up"
    CRASHED = "crashed"
    OUT_OF_MEMORY = "out of memory"

    @property
    def verdict(self) -> bool | None:
        return {Outcome.SAT: True, Outcome.UNSAT: False}.get(self)


class Run(NamedTuple):
    outcome: Outcome
    seconds: float
    note: str = ""


def start(supervisor: Supervisor, solver: Solver, job: Job) -> Worker:
    solver.preload()
    job = job._replace(scratch=scratch_path())
    litter = [job.scratch, job.proof] if job.proof else [job.scratch]
    return supervisor.start(lambda: tuple(solver.solve(job)), solver.spawns, litter)


def judge(worker: Worker, answers: frozenset[bool], job: Job) -> tuple[Run, bytes]:
    """How a worker's run ended, and its model, which is checked here against the formula."""
    if not worker.done:
        return Run(Outcome.CENSORED, worker.seconds), b""
    if worker.failure == OUT_OF_MEMORY:
        return Run(Outcome.OUT_OF_MEMORY, worker.seconds), b""
    if worker.failure:
        return Run(Outcome.CRASHED, worker.seconds, " ".join(worker.failure.split())), b""
    return judge_answer(Answer(*worker.result), worker.seconds, answers, job)


def judge_answer(
    answer: Answer, seconds: float, answers: frozenset[bool], job: Job
) -> tuple[Run, bytes]:
    if answer.satisfiable is None:
        return Run(Outcome.GAVE_UP, seconds, answer.reason), b""
    outcome = Outcome.SAT if answer.satisfiable else Outcome.UNSAT
    if answer.satisfiable not in answers:
        return Run(Outcome.GAVE_UP, seconds, f"its {outcome.name} does not count"), b""
    if answer.satisfiable and (clause := job.formula.falsified(answer.model)) is not None:
        wrong = f"its model is wrong: clause {clause + 1} is not satisfied"
        return Run(Outcome.CRASHED, seconds, wrong), b""
    return Run(outcome, seconds), answer.model[: job.formula.variables + 1]


def run_alone(supervisor: Supervisor, solver: Solver, job: Job, cap: float) -> Run:
    worker = start(supervisor, solver, job)
    try:
        supervisor.wait([worker], cap)
        run, _ = judge(worker, solver.answers, job)
        return run._replace(seconds=min(run.seconds, cap))
    finally:
        supervisor.end(worker)
