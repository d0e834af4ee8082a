"""Conflict-driven clause learning: when to decide, restart and reduce.

The search alternates between a focused mode, whose quick restarts suit refutations, and a stable
mode, which restarts seldom and steers towards the longest conflict-free trail (Biere and Fleury,
2020).
"""

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_unit, mix
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.activity import ActivityHeap
from cython.cimports.portfolio.search.arena import NO_CLAUSE
from cython.cimports.portfolio.search.learner import Learner
from cython.cimports.portfolio.search.proof import Proof
from cython.cimports.portfolio.search.propagator import Propagator

FIRST_MODE_CONFLICTS = cython.declare(cython.int, 1000)
REDUCE_INTERVAL = cython.declare(cython.int, 300)
STABLE_RESTART_UNIT = cython.declare(cython.int, 512)
FOCUSED_DECAY = cython.declare(cython.double, 0.92)
STABLE_DECAY = cython.declare(cython.double, 0.96)


@cython.cclass
class Cdcl(Learner):
    def __init__(self, formula: Formula, proof: Proof, seed: uint64_t) -> None:
        super().__init__(formula, proof)
        self.random = mix(seed)
        self.saved = vector[cython.uchar](self.variables + 1)  # phases, as the sign bit of a code
        self.saved.assign(self.variables + 1, 1)
        self.target = self.saved
        self.order = ActivityHeap(self.variables)
        for code in formula.literals:
            self.order.activity[code >> 1] += 1e-9
        for variable in range(1, self.variables + 1):
            if self.order.activity[variable]:
                self.order.bump(variable, 1e-9 * draw_unit(cython.address(self.random)))
                self.order.insert(variable)
        self.satisfied = self.stable = False
        self.conflicts = self.learned_literals = self.target_size = 0
        self.restart_at = self.reductions = self.switches = 0
        self.switch_at = self.mode_ticks = 0
        self.reduce_at = REDUCE_INTERVAL
        self.luby_index = self.luby = 1
        self.fast_glue = self.slow_glue = 0.0

    def search(self, ticks: int64_t = 2**62) -> bool | None:
        """Go on for about this many ticks. The verdict, if there is one yet."""
        limit = self.ticks + ticks
        while not (self.refuted or self.satisfied):
            if (conflict := self.propagate()) != NO_CLAUSE:
                self.learn(conflict)
            elif self.ticks > limit:
                return None
            elif self.switching():
                self.switch_mode()
            elif self.conflicts >= self.reduce_at:
                self.reduce()
            elif self.restarting():
                self.restart()
            else:
                self.decide()
        return self.satisfied

    @cython.cfunc
    def learn(self, conflict: cython.int) -> cython.int:
        """Learn a clause, jump back to where it is unit, and assign its literal."""
        if not self.level():
            self.refuted = True
            return 0
        glue = self.analyze(conflict)
        size: cython.int = self.learned.size()
        self.conflicts += 1
        self.learned_literals += size
        self.fast_glue += (glue - self.fast_glue) / min(self.conflicts, 33)
        self.slow_glue += (glue - self.slow_glue) / min(self.conflicts, 10000)
        for variable in self.analyzed:
            self.order.bump(variable, 1.0)
        self.order.decay(STABLE_DECAY if self.stable else FOCUSED_DECAY)
        if self.stable and self.decisions.back() > self.target_size:
            self.remember_target()

        reason: cython.int = NO_CLAUSE
        self.backtrack(self.levels[self.learned[1] >> 1] if size > 1 else 0)
        if size > 1:
            reason = self.allocate(self.learned.data(), size, glue)
            self.watch(reason)
            self.clause(reason).used = glue <= 6
        self.assign(self.learned[0], reason)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def remember_target(self) -> cython.void:
        self.target_size = self.decisions.back()
        for code in self.trail.data()[: self.target_size]:
            self.target[code >> 1] = code & 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def backtrack(self, level: cython.int) -> cython.void:
        if self.level() > level:
            for place in range(self.decisions[level], self.assigned):
                code = self.trail[place]
                self.saved[code >> 1] = code & 1
                if not self.order.places[code >> 1]:
                    self.order.insert(code >> 1)
            Propagator.backtrack(self, level)

    @cython.cfunc
    @cython.exceptval(check=False)
    def restarting(self) -> cython.bint:
        return self.conflicts > self.restart_at and (
            self.stable or self.fast_glue > 1.1 * self.slow_glue
        )

    @cython.cfunc
    def restart(self) -> cython.int:
        self.backtrack(0)
        self.restart_at = self.conflicts + 4
        if self.stable:  # the Luby sequence, by Knuth's reluctant doubling
            self.restart_at = self.conflicts + STABLE_RESTART_UNIT * self.luby
            if self.luby_index & -self.luby_index == self.luby:
                self.luby_index, self.luby = self.luby_index + 1, 1
            else:
                self.luby *= 2
        return 0

    @cython.cfunc
    def reduce(self) -> cython.int:
        self.backtrack(0)
        self.reduce_clauses()
        self.reductions += 1
        # A reduction sweeps the whole arena, so a large formula gets fewer of them.
        interval = REDUCE_INTERVAL * sqrt(self.reductions) + self.arena.size() / 2000.0
        self.reduce_at = self.conflicts + cython.cast(int64_t, interval)
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def switching(self) -> cython.bint:
        if self.switches:
            return self.ticks > self.switch_at
        return self.conflicts >= FIRST_MODE_CONFLICTS

    @cython.cfunc
    def switch_mode(self) -> cython.int:
        """Both modes get equal ticks, in turns that grow; the first turn sets the unit."""
        if not self.switches:
            self.mode_ticks = self.ticks
        self.switches += 1
        self.stable = not self.stable
        turn = self.switches // 2 + 1
        self.switch_at = self.ticks + self.mode_ticks * turn * turn
        self.luby_index = self.luby = 1
        self.restart()
        self.target, self.target_size = self.saved, 0
        return 0

    @cython.cfunc
    def decide(self) -> cython.int:
        variable = self.order.pop()
        while variable and self.values[2 * variable]:
            variable = self.order.pop()
        if not variable:
            self.satisfied = True
            return 0
        phase = self.target[variable] if self.stable else self.saved[variable]
        return self.assume(2 * variable + phase)
