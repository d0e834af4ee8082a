"""The decisions that VARSAT takes from surveys."""

from typing import Any

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.cdcl import Cdcl
from cython.cimports.portfolio.search.proof import Proof
from cython.cimports.portfolio.search.ranking import Ranked, keep_lowest
from cython.cimports.portfolio.search.surveyor import Surveyor

from portfolio.search.vivification import vivify

TOLERANCE = cython.declare(cython.double, 0.02)
MAX_SWEEPS = cython.declare(cython.int, 10)
VIVIFY_SHARE = cython.declare(cython.double, 0.3)
ROUND_CONFLICTS = cython.declare(cython.int, 500)
ADVANCE_TICKS = cython.declare(int64_t, 300_000)  # what surveys may spend before any search


@cython.final
@cython.cclass
class Varsat(Cdcl):
    """A round starts at level 0 and follows surveys until their best gap is under the threshold.

    Activities decide from there. The round keeps its decisions for some conflicts, and the next
    starts when surveys are back within their share of the ticks.
    """

    def __init__(self, formula: Formula, proof: Proof, seed: uint64_t, options: Any) -> None:
        super().__init__(formula, proof, seed)
        self.options = options
        self.share = options.share if options.surveys else 0
        self.surveyor: Surveyor = None
        self.surveyed_reductions = self.survey_ticks = self.vivified_at = 0
        self.surveying = False
        self.round_end = -1
        self.block = vector[Ranked]()  # (minus the rank, literal), best first
        self.block_taken = 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def restarting(self) -> cython.bint:
        return self.conflicts > self.round_end and (self.surveys_due() or Cdcl.restarting(self))

    @cython.cfunc
    @cython.exceptval(check=False)
    def surveys_due(self) -> cython.bint:
        """Whether the share has room for one more survey, with some to spare for a round."""
        cost = self.survey_ticks + 10 * self.arena.size()
        return self.share > 0 and cost < self.share * self.ticks + ADVANCE_TICKS

    @cython.cfunc
    def restart(self) -> cython.int:
        Cdcl.restart(self)
        self.surveying = False
        if self.surveys_due():
            self.start_round()
        return 0

    @cython.cfunc
    def reduce(self) -> cython.int:
        self.backtrack(0)
        vivify(self, int(VIVIFY_SHARE * (self.ticks - self.vivified_at)))
        self.vivified_at = self.ticks
        return 0 if self.refuted else Cdcl.reduce(self)

    @cython.cfunc
    def start_round(self) -> cython.int:
        outdated = self.options.learned_glue and self.surveyed_reductions != self.reductions
        if self.surveyor is None or outdated:
            clauses = self.residual(self.options.learned_glue)
            self.surveyor = Surveyor(clauses, self.options.rule, draw(cython.address(self.random)))
            self.surveyed_reductions = self.reductions
        self.surveyor.randomise()
        self.surveying = True
        self.block.clear()
        self.round_end = self.conflicts + ROUND_CONFLICTS
        return 0

    @cython.cfunc
    def decide(self) -> cython.int:
        while self.surveying:
            if self.block_taken >= self.block.size():
                self.choose_block()
                continue
            code = self.block[self.block_taken].second
            self.block_taken += 1
            if not self.values[code]:
                return self.assume(code)
        return Cdcl.decide(self)

    @cython.cfunc
    def choose_block(self) -> cython.int:
        """Survey, and queue the most biased literals. With none left, stop surveying."""
        before = self.surveyor.ticks
        self.surveyor.survey(self.values.data(), TOLERANCE, MAX_SWEEPS)
        self.survey_ticks += self.surveyor.ticks - before
        self.ticks += self.surveyor.ticks - before

        threshold: cython.double = self.options.threshold
        by_gap: cython.bint = self.options.selection == "gap"
        by_bias: cython.bint = self.options.selection == "bias"
        biases = self.surveyor.biases.data()
        self.block.clear()
        self.block_taken = 0
        for variable in self.surveyor.free:
            code: cython.int = 2 * variable + (biases[2 * variable + 1] > biases[2 * variable])
            stronger, weaker = biases[code], biases[code ^ 1]
            if stronger - weaker >= threshold:
                rank = stronger - weaker if by_gap else stronger if by_bias else stronger / weaker
                self.block.push_back(Ranked(-rank, code))
        keep_lowest(cython.address(self.block), self.options.block)
        for i in range(self.block.size()):
            self.block[i].second ^= self.fails_first()

        overdrawn = self.survey_ticks > self.share * self.ticks + 10 * ADVANCE_TICKS
        self.surveying = not self.block.empty() and not overdrawn
        if not self.surveying and self.options.seed_phases:
            for variable in self.surveyor.free:
                phase: cython.bint = biases[2 * variable + 1] > biases[2 * variable]
                self.saved[variable] = self.target[variable] = phase
            self.target_size = 0
        return 0

    @cython.cfunc
    def fails_first(self) -> cython.bint:
        if self.options.branching == "mixed":
            return draw(cython.address(self.random)) >> 31
        return self.options.branching == "fail-first"
