"""Fixes literals without loss of generality.

If symmetries map a literal to every literal of some clause, they turn any model into one where
that literal is true. So it can be fixed; and the simplified formula has symmetries of its own.
"""

import cython
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.engines.symmetry.partition import Partition
from cython.cimports.portfolio.engines.symmetry.subgroup import Subgroup
from cython.cimports.portfolio.search.propagator import Propagator

from portfolio.engines.symmetry.automorphisms import Automorphisms

MAX_CANDIDATES = 4  # clause classes tried per round
PURE_ROUNDS = 8


@cython.final
@cython.cclass
class Fixer:
    """`formula` is what the fixed literals leave, and `partition` its refined colouring."""

    propagator = cython.declare(Propagator, visibility="readonly")
    formula = cython.declare(Formula, visibility="readonly")
    partition = cython.declare(Partition, visibility="readonly")
    fixed = cython.declare(cython.int, visibility="readonly")
    ticks_left = cython.declare(cython.longlong, visibility="readonly")
    known: Subgroup
    first_colours: vector[cython.int]
    last_colour: cython.int
    seed: object

    def __init__(self, formula: Formula, seed: int, ticks: int) -> None:
        self.propagator = Propagator(formula)
        self.seed, self.ticks_left = seed, ticks
        self.known = Subgroup(2 * formula.variables + 2, seed)
        self.simplify()
        self.refine()
        self.first_colours = self.partition.cells
        self.last_colour = -1

    def fix_all(self) -> None:
        while self.may_go_on() and (code := self.searched_literal()):
            self.ticks_left -= self.partition.ticks + 4 * self.formula.literal_count
            self.fix(code)
            while self.may_go_on() and (code := self.known_literal()):
                self.fix(code)
            self.refine()

    def may_go_on(self) -> bool:
        return not self.propagator.refuted and self.ticks_left > 0

    def fix(self, code: cython.int) -> None:
        self.fixed += 1
        self.ticks_left -= self.formula.literal_count + 40 * self.formula.variables
        self.last_colour = self.first_colours[code]
        self.known.stabilise(code)
        self.propagator.assert_literal(code)
        self.simplify()

    def searched_literal(self) -> int:
        """One that may be fixed, or 0."""
        candidates = self.candidates(self.partition.cells.data())[:MAX_CANDIDATES]
        if not candidates:
            return 0
        search = Automorphisms(
            self.formula, self.partition, self.seed + self.fixed, self.ticks_left
        )
        root = self.partition.splits.size()
        self.known.elements.clear()
        for codes in candidates:
            if search.in_one_orbit(codes, self.known):
                return codes[0]
        self.partition.undo(root)
        return 0

    def known_literal(self) -> int:
        """One more of the same kind, by the symmetries that are known; or 0."""
        for code, *_ in self.candidates(self.known.orbits.data())[:1]:
            if self.first_colours[code] == self.last_colour:
                return code
        return 0

    @cython.cfunc
    def candidates(self, cells: cython.p_int) -> list[list[int]]:
        """One clause of each colour and length whose literals all have that colour.

        A kind of literal is finished, most constrained first, before another is begun with the
        longest clause: mixing kinds would spoil the symmetry of both.
        """
        ranked = {}
        seen = vector[cython.int](2 * self.formula.variables + 2)
        for clause in range(self.formula.count()):
            codes, size = self.formula.begin(clause), self.formula.size(clause)
            colour = cells[codes[0]]
            going_on: cython.bint = self.first_colours[codes[0]] == self.last_colour
            if seen[colour] == size or (size == 2 and not going_on):
                continue
            for code in codes[:size]:
                if cells[code] != colour:
                    break
            else:
                seen[colour] = size
                rank = not going_on, size if going_on else -size, colour
                ranked[rank] = [code for code in codes[:size]]  # noqa: C416
        return [ranked[rank] for rank in sorted(ranked)]

    def simplify(self) -> None:
        for _ in range(PURE_ROUNDS):
            self.formula = self.propagator.residual(0)
            if self.propagator.refuted or not self.assert_pure_literals():
                break
        else:
            self.formula = self.propagator.residual(0)

    def refine(self) -> None:
        self.formula = Formula() if self.propagator.refuted else self.formula.normalised()
        self.partition = Partition(self.formula)

    def assert_pure_literals(self) -> bool:
        """What a satisfied clause leaves behind would otherwise hide the next symmetry."""
        occurs = vector[cython.char](2 * self.formula.variables + 2)
        for code in self.formula.literals:
            occurs[code] = True
        before = self.propagator.assigned
        for code in range(2, 2 * self.formula.variables + 2):
            if occurs[code] and not occurs[code ^ 1]:
                self.propagator.assert_literal(code)
        return self.propagator.assigned > before
