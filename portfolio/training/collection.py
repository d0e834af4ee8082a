"""Fills the store with the features and runs that it lacks.

Every solver first gets a short run on every formula. Those that need longer then run again, each
up to a multiple of the best time so far; Kissat and the backup solver go on to the cutoff.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from random import Random

from tqdm import tqdm

from portfolio.cnf.dimacs import read
from portfolio.cnf.formula import Formula
from portfolio.errors import FormulaError, TrainingError
from portfolio.features.catalogue import GROUPS
from portfolio.solvers.backend import BackEnd
from portfolio.solvers.base import Solver
from portfolio.solvers.runs import Outcome, Run
from portfolio.training import timing
from portfolio.training.pool import Pool
from portfolio.training.sources import Source
from portfolio.training.store import Entry, Store

CAP_FLOOR = 0.5
CAP_FACTOR = 4
Loader = Callable[[], Formula]


def verdict_of(store: Store, entry: Entry, solvers: Sequence[Solver]) -> bool | None:
    """What the solvers and the probes found. They must agree."""
    runs = store.runs(entry.digest)
    said = {run.outcome.verdict: s.name for s in solvers if (run := runs.get(s.fingerprint))}
    for name, group in store.groups(entry.digest).items():
        said.setdefault(group.verdict, f"the {name} probe")
    if True in said and False in said:
        raise TrainingError(
            f"{entry.name}: {said[True]} found a model, but {said[False]} says UNSATISFIABLE"
        )
    return True if True in said else False if False in said else None


def usable(solvers: Mapping[str, Solver]) -> list[Solver]:
    enabled = [solver for solver in solvers.values() if solver.enabled]
    for solver in enabled:
        if obstacle := solver.obstacle():
            raise TrainingError(f"solver {solver.name!r} cannot run here: {obstacle}")
    if not enabled:
        raise TrainingError("no solver is enabled")
    return enabled


def collect(
    store: Store,
    sources: Sequence[Source],
    solvers: Sequence[Solver],
    cutoff: float,
    jobs: int | None = None,
    scheduler: str | None = None,
    backup: str | None = None,
) -> list[Entry]:
    """The readable formulas, each once. The backup is the best complete solver by default."""
    with Pool(jobs, scheduler) as pool:
        return Collector(store, pool, solvers, cutoff).collect(sources, backup)


class Collector:
    def __init__(self, store: Store, pool: Pool, solvers: Sequence[Solver], cutoff: float) -> None:
        self.store, self.pool, self.solvers, self.cutoff = store, pool, solvers, cutoff
        kissat = BackEnd("kissat404", {}).fingerprint
        self.uncapped = {solver.name for solver in solvers if solver.fingerprint == kissat}
        self.wins: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by group
        self.reference = cache(lambda: store.setting("calibration", pool.call(timing.calibration)))

    def collect(self, sources: Sequence[Source], backup: str | None = None) -> list[Entry]:
        # In a random order, the time left can be estimated from the time so far.
        shuffled = Random(0).sample(sources, len(sources))
        done = dict(self.pool.each(self._complete, shuffled, "Running"))
        distinct: dict[str, tuple[Source, Entry]] = {}
        for source in sources:
            if entry := done[source]:
                distinct.setdefault(entry.digest, (source, entry))
        if not distinct:
            raise TrainingError("no formula could be read")
        readable, entries = zip(*distinct.values(), strict=True)
        backup = backup or self._best_complete(entries)
        if backup and backup not in self.uncapped:
            self.uncapped.add(backup)
            list(self.pool.each(self._complete, readable, f"Running {backup} to the cutoff"))
        return list(entries)

    def _best_complete(self, entries: Sequence[Entry]) -> str | None:
        scores = {solver.name: 0.0 for solver in self.solvers if solver.complete}
        for entry in entries:
            for name, run in self._runs(entry).items():
                if name in scores:
                    scores[name] += 2 * self.cutoff if run.outcome.verdict is None else run.seconds
        return min(scores, key=scores.__getitem__, default=None)

    def _complete(self, source: Source) -> tuple[Source, Entry | None]:
        load = cache(lambda: read(source.path.absolute()).formula)
        try:
            entry = self._identify(source, load)
            self._measure(entry, load)
            self._race(entry, load)
        except FormulaError as error:
            tqdm.write(f"Skipped {error}", sys.stderr)
            return source, None
        return source, entry

    def _identify(self, source: Source, load: Loader) -> Entry:
        """A file whose bytes are known need not be parsed again."""
        checksum = source.checksum()
        if (known := self.store.file(checksum)) is None:
            known = load().digest(), load().literal_count
            self.store.add_file(checksum, *known)
        return Entry(*known, source.name, source.group)

    def _measure(self, entry: Entry, load: Loader) -> None:
        stored = self.store.groups(entry.digest)
        if missing := [name for name in GROUPS if name not in stored]:
            measured = self.pool.call(timing.timed_groups, missing, load(), self.reference())
            self.store.add_groups(entry.digest, measured)

    def _runs(self, entry: Entry) -> dict[str, Run]:
        runs = self.store.runs(entry.digest)
        return {s.name: runs[s.fingerprint] for s in self.solvers if s.fingerprint in runs}

    def _race(self, entry: Entry, load: Loader) -> None:
        runs = self._runs(entry)
        extend = partial(self._extend, entry, load, runs)
        wins = self.wins[entry.group]
        # The likely winners go first, so that the caps are low from the start.
        order = sorted(self.solvers, key=lambda s: (-wins[s.name], s.name not in self.uncapped))
        for solver in order:
            if solver.name not in self.uncapped:
                extend(solver, min(CAP_FLOOR, self.cutoff))
        for solver in order:
            solved = [run.seconds for run in runs.values() if run.outcome.verdict is not None]
            cap = CAP_FACTOR * min(solved, default=self.cutoff)
            if solver.name in self.uncapped:
                extend(solver, self.cutoff)
            elif verdict_of(self.store, entry, self.solvers) in (None, *solver.answers):
                extend(solver, min(cap, self.cutoff))
        verdict_of(self.store, entry, self.solvers)
        finishers = [name for name, run in runs.items() if run.outcome.verdict is not None]
        wins.update(sorted(finishers, key=lambda name: runs[name].seconds)[:1])

    def _extend(
        self, entry: Entry, load: Loader, runs: dict[str, Run], solver: Solver, cap: float
    ) -> None:
        run = runs.get(solver.name)
        if run is None or (run.outcome is Outcome.CENSORED and run.seconds < cap):
            run = self.pool.call(timing.timed_run, solver, load(), cap, self.reference())
            self.store.add_run(entry.digest, solver.fingerprint, run)
            runs[solver.name] = run
