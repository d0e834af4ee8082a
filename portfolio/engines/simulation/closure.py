"""Finds a few variables, the inputs, from which all the others can be computed.

It knows no gate patterns. A clause is *ready* for its one unknown variable, and a variable becomes
known when its ready clauses always force it (Padoa's test), or when its other clauses all want the
same value, as under Plaisted and Greenbaum's encoding.
"""

from collections.abc import Iterable
from typing import NamedTuple

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import decode
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.cnf.occurrences import Occurrences

TEST_TICKS = cython.declare(cython.int, 20_000)  # for one variable; this bounds the recursion too
SHRINKING_TICKS = 10_000_000
MOST_CANDIDATES = 200
GOOD_ENOUGH = 22  # inputs, for which a sweep costs no more than the search for fewer


class Definition(NamedTuple):
    """`literal` is true just if a term is: a term is the negated rest of one of its clauses."""

    literal: int
    terms: list[list[int]]
    opposed: list[list[int]]  # the terms under which it must be false


@cython.final
@cython.cclass
class Closure:
    """The variables of a normalised formula that follow from those assumed so far."""

    formula: Formula
    occurrences: Occurrences
    known: vector[cython.char]
    unknowns: vector[cython.int]  # by clause: how many
    rest: vector[cython.int]  # by clause: the XOR of their codes
    waiting: vector[cython.int]  # by literal, the clauses that are not ready
    trail: vector[cython.int]  # for each known variable, the literal whose ready clauses set it
    queue: vector[cython.int]
    queued: vector[cython.char]
    ready: vector[cython.int]
    values: vector[cython.schar]
    ticks: int64_t

    def __init__(self, formula: Formula) -> None:
        self.formula, self.occurrences = formula, Occurrences(formula)
        self.known.resize(formula.variables + 1)
        self.queued.resize(formula.variables + 1)
        self.waiting.resize(2 * formula.variables + 2)
        self.values.resize(2 * formula.variables + 2)
        self.rest.resize(formula.count())
        for clause in range(formula.count()):
            self.unknowns.push_back(formula.size(clause))
            for code in formula.begin(clause)[: formula.size(clause)]:
                self.rest[clause] ^= code
                self.waiting[code] += formula.size(clause) > 1
        for variable in range(1, formula.variables + 1):
            self.enqueue(variable)
        self.close()

    def __len__(self) -> int:
        return self.trail.size()

    def __contains__(self, variable: cython.int) -> bool:
        return bool(self.known[variable])

    def assume(self, variables: Iterable[int], most: cython.int = 2**30) -> list[int]:
        """Make inputs, in turn, of those that are still unknown, up to `most`. Returns them."""
        inputs: list[int] = []
        variable: cython.int
        for variable in variables:
            if len(inputs) == most:
                break
            if not self.known[variable]:
                inputs.append(variable)
                self.learn(2 * variable)
                self.close()
        return inputs

    def backtrack(self, size: cython.size_t) -> None:
        while self.trail.size() > size:
            variable = self.trail.back() >> 1
            self.trail.pop_back()
            self.known[variable] = False
            for code in range(2 * variable, 2 * variable + 2):
                for clause in self.occurrences.begin(code)[: self.occurrences.size(code)]:
                    if self.unknowns[clause] == 1:
                        self.waiting[self.rest[clause]] += 1
                    self.waiting[code] += self.unknowns[clause] > 0
                    self.unknowns[clause] += 1
                    self.rest[clause] ^= code

    def likely_inputs(self) -> list[int]:
        """All variables: first those that are no AND gate's output, and the most used first."""
        outputs = vector[cython.char](self.formula.variables + 1)
        implied_by = vector[cython.int](2 * self.formula.variables + 2)
        for code in range(2, 2 * self.formula.variables + 2):
            for clause in self.occurrences.begin(code ^ 1)[: self.occurrences.size(code ^ 1)]:
                if self.formula.size(clause) == 2:
                    pair = self.formula.begin(clause)
                    implied_by[pair[0] ^ pair[1] ^ code ^ 1] = code
            implied_by[code ^ 1] = code
            for clause in self.occurrences.begin(code)[: self.occurrences.size(code)]:
                for other in self.formula.begin(clause)[: self.formula.size(clause)]:
                    if implied_by[other ^ 1] != code:
                        break
                else:
                    outputs[code >> 1] |= self.formula.size(clause) > 2
        starts = self.occurrences.starts.data()
        ranks = [
            outputs[v] * len(self.formula) - (starts[2 * v + 2] - starts[2 * v])
            for v in range(self.formula.variables + 1)
        ]
        return sorted(range(1, self.formula.variables + 1), key=ranks.__getitem__)

    def definitions(self) -> list[Definition]:
        """Of the known variables, in order. Each clause is in that of its last variable."""
        places = vector[cython.int](self.formula.variables + 1)
        found: list[Definition] = []
        for code in self.trail:
            places[code >> 1] = len(found)
            found.append(Definition(decode(code), [], []))
        for clause in range(self.formula.count()):
            codes, size = self.formula.begin(clause), self.formula.size(clause)
            last = codes[0]
            for code in codes[:size]:
                last = code if places[code >> 1] > places[last >> 1] else last
            term = [-decode(code) for code in codes[:size] if code != last]
            place = places[last >> 1]
            (found[place].terms if last == self.trail[place] else found[place].opposed).append(term)
        return found

    @cython.cfunc
    def enqueue(self, variable: cython.int) -> cython.int:
        if not self.queued[variable]:
            self.queued[variable] = True
            self.queue.push_back(variable)
        return 0

    @cython.cfunc
    def close(self) -> cython.int:
        head: cython.size_t = 0
        while head < self.queue.size():
            variable = self.queue[head]
            head += 1
            self.queued[variable] = False
            if not self.known[variable] and (code := self.defining_literal(variable)):
                self.learn(code)
        self.queue.clear()
        return 0

    @cython.cfunc
    def learn(self, defining: cython.int) -> cython.int:
        self.known[defining >> 1] = True
        self.trail.push_back(defining)
        for code in range(defining & ~1, (defining | 1) + 1):
            self.ticks += self.occurrences.size(code)
            for clause in self.occurrences.begin(code)[: self.occurrences.size(code)]:
                self.unknowns[clause] -= 1
                self.rest[clause] ^= code
                self.waiting[code] -= self.unknowns[clause] > 0
                if self.unknowns[clause] == 1:
                    self.waiting[self.rest[clause]] -= 1
                    self.enqueue(self.rest[clause] >> 1)
        return 0

    @cython.cfunc
    def defining_literal(self, variable: cython.int) -> cython.int:
        """The literal that may be false unless a ready clause forces it; 0 if neither may."""
        positive = 2 * variable
        trues = self.occurrences.size(positive) - self.waiting[positive]
        falses = self.occurrences.size(positive + 1) - self.waiting[positive + 1]
        fewer = positive + (falses < trues)
        if not self.waiting[fewer]:
            return fewer
        if trues and falses:
            self.ready.clear()
            for code in range(positive, positive + 2):
                self.ticks += self.occurrences.size(code)
                for clause in self.occurrences.begin(code)[: self.occurrences.size(code)]:
                    if self.unknowns[clause] == 1:
                        self.ready.push_back(clause)
            self.values[positive] = self.values[positive + 1] = -1
            forced = self.is_refutable(self.ticks + TEST_TICKS)
            self.values[positive] = self.values[positive + 1] = 0
            if forced:
                return fewer
        return 0 if self.waiting[fewer ^ 1] else fewer ^ 1

    @cython.cfunc
    @cython.exceptval(check=False)
    def is_refutable(self, limit: int64_t) -> cython.bint:
        """Whether a plain backtracking search refutes the ready clauses under `values`."""
        fewest: cython.int = 2**30
        branch: cython.int = 0
        for clause in self.ready:
            free: cython.int = 0
            choice: cython.int = 0
            self.ticks += self.formula.size(clause)
            for code in self.formula.begin(clause)[: self.formula.size(clause)]:
                if self.values[code] > 0:
                    break
                if not self.values[code]:
                    free, choice = free + 1, code
            else:
                if not free:
                    return True
                if free < fewest:
                    fewest, branch = free, choice
        if not branch or self.ticks > limit:
            return False
        self.values[branch], self.values[branch ^ 1] = 1, -1
        refuted = self.is_refutable(limit)
        if refuted and fewest > 1:
            self.values[branch], self.values[branch ^ 1] = -1, 1
            refuted = self.is_refutable(limit)
        self.values[branch] = self.values[branch ^ 1] = 0
        return refuted


def fewest_inputs(closure: Closure, most: int) -> list[int] | None:
    """The smallest set that is found, if it has at most `most`. It is then left assumed."""
    start, variables = len(closure), range(1, closure.formula.variables + 1)
    best = None
    for order in (variables, closure.likely_inputs(), variables[::-1]):
        inputs = closure.assume(order, MOST_CANDIDATES)
        complete = len(closure) == len(variables)
        closure.backtrack(start)
        if complete and len(inputs := _needed(closure, inputs, most)) <= most:
            best, most = inputs, len(inputs) - 1
            if len(best) <= GOOD_ENOUGH:
                break
    # A test that ran out of ticks may have left a variable unknown.
    return None if best is None else closure.assume([*best, *variables])


def _needed(closure: Closure, inputs: list[int], most: int) -> list[int]:
    """Those that must join the known variables. By halves, so that closures are shared.

    Once more than `most` are needed, the rest are kept unseen.
    """
    if len(inputs) <= 1 or closure.ticks > SHRINKING_TICKS:
        return [variable for variable in inputs if variable not in closure]
    start, middle = len(closure), len(inputs) // 2
    closure.assume(inputs[:middle])
    later = _needed(closure, inputs[middle:], most)
    closure.backtrack(start)
    if len(later) > most:
        return inputs[:middle] + later
    closure.assume(later)
    earlier = _needed(closure, inputs[:middle], most - len(later))
    closure.backtrack(start)
    return earlier + later
