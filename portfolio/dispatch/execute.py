"""Carries out the plan: starts, suspends, resumes and ends workers, and judges what they say."""

import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, give_up, satisfied_by
from portfolio.cnf.instance import Instance
from portfolio.dispatch.limits import Interrupted, disarm, memory_limit
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.plan import FEATURES, Situation, Slice, backup_of, plan
from portfolio.dispatch.policy import Policy
from portfolio.dispatch.request import READER, Event, Request
from portfolio.engines import Job
from portfolio.solvers import runs
from portfolio.solvers.base import Solver
from portfolio.solvers.config import pick
from portfolio.solvers.processes import Supervisor, Worker
from portfolio.solvers.runs import Outcome, Run
lazy from portfolio.dispatch.proofs import ProofTarget
lazy from portfolio.solvers.probes import start_features

WATCH_SECONDS = 0.1  # between looks at the memory
GLANCE_SIZE = 20_000  # literals and variables, up to which a fork would cost more than a look
Watcher = Callable[[float, Mapping[str, float]], None]  # seconds in all, and of what is running


class Task(NamedTuple):
    worker: Worker
    job: Job
    stage: int


class Dispatcher:
    """One solve. `run` may be interrupted anywhere; `close` then ends what is left."""

    def __init__(
        self, supervisor: Supervisor, lineup: Lineup, request: Request, watcher: Watcher | None
    ) -> None:
        self.supervisor, self.lineup, self.request = supervisor, lineup, request
        self.watcher = watcher
        self.started, self.cpu_started = time.monotonic(), time.process_time()
        self.solvers: Mapping[str, Solver] = lineup.solvers
        if alone := request.solver:
            self.solvers = {alone: pick(lineup.solvers, alone)}
        self.policy = Policy((alone,), (alone,)) if alone else lineup.policy
        self.now = Situation(0, {}, cores=request.jobs)
        self.proof = None
        if request.proof is not None:
            self.proof = ProofTarget(request.proof)
            unproving = frozenset(name for name, each in self.solvers.items() if not each.proves)
            self.now = self.now._replace(unproving=unproving)
        self.tasks: dict[str, Task] = {}
        self.evicted: set[str] = set()
        self.values: dict[str, float | None] = {}
        self.timeline: list[Event] = []
        self.winner: str | None = None
        self.memory = request.memory and request.memory << 20

    def run(self, instance: Instance) -> Answer:
        self.instance, formula = instance, instance.formula
        if not self.request.solver and (not len(formula) or not formula.lengths()[0]):
            self.winner = READER
            if len(formula) and self.proof:
                self.deliver(None)
            return UNSATISFIABLE if len(formula) else satisfied_by(bytes(formula.variables + 1))
        if answer := self.glance():
            return answer
        self.now = self.now._replace(literals=formula.literal_count)
        self.next_look = time.monotonic() + WATCH_SECONDS
        while slices := plan(self.policy, self.situation()) or self.revive():
            if (name := self.advance(slices)) and (answer := self.conclude(name)):
                return answer
        if self.now.refuted:
            return give_up("the formula was refuted, but by no solver that writes a proof")
        return give_up("every solver has ended")

    def glance(self) -> Answer | None:
        job = Job(self.instance.formula, self.request.seed)
        if self.proof or job.formula.literal_count + job.formula.variables > GLANCE_SIZE:
            return None
        for name in self.policy.members:
            started, solver = time.monotonic(), self.solvers[name]
            if answer := solver.glance(job):
                seconds = time.monotonic() - started
                run, model = runs.judge_answer(answer, seconds, solver.answers, job)
                if run.outcome.verdict is not None:
                    self.winner = name
                    self.timeline.append(Event(name, seconds, run.outcome.value))
                    return Answer(run.outcome.verdict, model)
        return None

    def close(self) -> None:
        for name, task in self.tasks.items():
            self.timeline.append(Event(name, task.worker.seconds, "stopped"))
        self.supervisor.end_all()
        self.tasks.clear()

    def situation(self) -> Situation:
        spent = {name: task.worker.seconds for name, task in self.tasks.items()}
        used = sum(spent.values()) + sum(event.seconds for event in self.timeline)
        self.cpu_left = self.request.cpu_timeout - used - (time.process_time() - self.cpu_started)
        if self.cpu_left <= 0:
            raise Interrupted("the CPU time is up")
        wall_left = self.started + self.request.timeout - time.monotonic()
        left = min(wall_left, self.cpu_left / self.request.jobs)
        self.now = self.now._replace(spent={**self.now.spent, **spent}, left=left)
        return self.now

    def advance(self, slices: list[Slice]) -> str | None:
        """Run until a slice is over, or a worker is done; that one's name is returned."""
        for name in self.tasks.keys() - {each.name for each in slices}:
            self.tasks[name].worker.suspend()
        names = {}
        for each in slices:
            if each.name not in self.tasks:
                self.start(each)
            self.tasks[each.name].worker.resume()
            names[self.tasks[each.name].worker] = each.name
        shortest = min(each.until - self.tasks[each.name].worker.seconds for each in slices)
        end = time.monotonic() + min(shortest, self.cpu_left / len(slices))
        while True:
            pause = min(end, self.next_look) - time.monotonic()
            if worker := self.supervisor.wait(list(names), pause):
                return names[worker]
            if time.monotonic() >= self.next_look:
                self.next_look = time.monotonic() + WATCH_SECONDS
                if self.watcher:
                    running = {name: worker.seconds for worker, name in names.items()}
                    self.watcher(time.monotonic() - self.started, running)
                if self.free_memory():
                    return None
            if time.monotonic() >= end:
                return None

    def start(self, piece: Slice) -> None:
        job = Job(self.instance.formula, self.request.seed)
        if piece.name == FEATURES:
            groups = self.policy.groups(piece.stage)[len(self.policy.groups(self.now.stage)) :]
            worker = start_features(self.supervisor, groups, job)
        else:
            if self.proof and self.solvers[piece.name].proves:
                job = job._replace(proof=self.proof.draft())
            worker = runs.start(self.supervisor, self.solvers[piece.name], job)
        self.tasks[piece.name] = Task(worker, job, piece.stage)

    def conclude(self, name: str) -> Answer | None:
        """Take in a finished worker's result. Returns the answer if it ends the solve."""
        worker, job, stage = self.tasks[name]
        credit, answers = name, frozenset((True, False))
        if name != FEATURES:
            answers = self.solvers[name].answers
        elif not worker.failure:
            values, group, worker.result = worker.result
            self.values |= values
            self.now = self.now._replace(stage=stage, odds=self.lineup.odds(stage, self.values))
            if group is None:
                self.retire(name, "measured", final=False)
                return None
            credit = f"{FEATURES}:{group}"
        run, model = runs.judge(worker, answers, job)
        if self.proof and run.outcome is not Outcome.SAT:
            run = self.take_proof(run, job)
        if run.outcome.verdict is None:
            self.retire(name, run.outcome.value, run.note)
            return None
        self.winner = credit
        self.timeline.append(Event(name, run.seconds, run.outcome.value))
        del self.tasks[name]
        return Answer(run.outcome.verdict, model)

    def take_proof(self, run: Run, job: Job) -> Run:
        assert self.proof is not None
        written = job.proof is not None and self.proof.check_draft(job.proof)
        if run.outcome is Outcome.UNSAT and written:
            self.deliver(job.proof)
        elif run.outcome is Outcome.UNSAT:
            self.now = self.now._replace(refuted=True)
            return Run(Outcome.GAVE_UP, run.seconds, "it says UNSAT, with no proof")
        return run

    def deliver(self, draft: str | None) -> None:
        """The verdict is in. No signal may now part it from its proof."""
        assert self.proof is not None
        disarm()
        self.proof.deliver(draft, self.instance.names)

    def retire(self, name: str, outcome: str, note: str = "", final: bool = True) -> None:
        worker = self.tasks.pop(name).worker
        self.timeline.append(Event(name, worker.seconds, outcome, note))
        self.supervisor.end(worker)
        was_backup = name == backup_of(self.policy, self.now)
        ended = self.now.ended | {name} if final else self.now.ended
        self.now = self.now._replace(spent={**self.now.spent, name: worker.seconds}, ended=ended)
        if was_backup:
            self.revive()

    def revive(self) -> list[Slice]:
        """Solvers that made room for others may start again once those are gone."""
        spent = {name: t for name, t in self.now.spent.items() if name not in self.evicted}
        self.now = self.now._replace(spent=spent, ended=self.now.ended - self.evicted)
        self.evicted.clear()
        return plan(self.policy, self.now)

    def free_memory(self) -> bool:
        """End solvers until the rest fit: the least promising first, and the backup last."""
        self.memory = limit = self.memory or memory_limit()
        sizes = {name: task.worker.memory() for name, task in self.tasks.items()}
        backup = backup_of(self.policy, self.now)

        def promise(name: str) -> tuple[bool, bool, bool, float]:
            worker = self.tasks[name].worker
            worth = -sizes[name] if worker.running else worker.seconds
            return sizes[name] <= limit, name == backup, worker.running, worth

        count = len(sizes)
        while sum(sizes.values()) > limit:
            name = min(sizes, key=promise)
            size = sizes.pop(name)
            note = f"it held {size >> 20} MB, and all solvers together may hold {limit >> 20} MB"
            self.retire(name, Outcome.OUT_OF_MEMORY.value, note)
            if size <= limit and not any(e.name == name for e in self.timeline[:-1]):
                self.evicted.add(name)
        return len(sizes) < count
