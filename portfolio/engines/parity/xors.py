"""Recovers XOR constraints from their clauses."""

from typing import NamedTuple

import cython
from cython.cimports.libc.stdint import uint64_t
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import hash_codes
from cython.cimports.portfolio.cnf.formula import Formula

from portfolio.cnf.sampling import sample_in_context
from portfolio.search.gf2 import Xor

MAX_LENGTH = cython.declare(cython.int, 16)


@cython.final
@cython.cclass
class Xors:
    """The XORs of a normalised formula, units and equivalences among them.

    An XOR of k variables is the 2^(k-1) clauses over them whose negations have one parity. No
    clause stands twice, so to count them is enough.
    """

    formula: Formula
    leaders: vector[cython.int]  # one clause of each XOR
    covered: vector[cython.char]
    long_clauses = cython.declare(cython.int, visibility="readonly")  # in XORs of 3 or more

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.covered.resize(formula.count())
        keys = vector[cython.uint](formula.count())
        # Most clauses are in no XOR. Counting by hash drops them before the sort.
        mask: cython.uint = (1 << len(formula).bit_length() + 1) - 1
        counts = vector[cython.ushort](mask + 1)
        for clause in range(formula.count()):
            keys[clause] = key(formula, clause)
            counts[keys[clause] & mask] += counts[keys[clause] & mask] < 65535
        grouped = vector[uint64_t]()
        for clause in range(formula.count()):
            size = formula.size(clause)
            if 0 < size <= MAX_LENGTH and counts[keys[clause] & mask] >= 1 << (size - 1):
                grouped.push_back((cython.cast(uint64_t, keys[clause]) << 32) + clause)
        sort(grouped.begin(), grouped.end())
        first: cython.size_t = 0
        for last in range(1, grouped.size() + 1):
            if last == grouped.size() or grouped[last] >> 32 != grouped[first] >> 32:
                self.take(grouped.data() + first, last - first)
                first = last

    @cython.cfunc
    def take(self, entries: cython.pointer[uint64_t], count: cython.int) -> cython.int:
        """Record the XORs among clauses with one key, which different XORs may share."""
        while count:
            leader = cython.cast(cython.uint, entries[0])
            others: cython.int = 0
            for i in range(count):
                if not same_xor(self.formula, leader, cython.cast(cython.uint, entries[i])):
                    entries[others], entries[i] = entries[i], entries[others]
                    others += 1
            if count - others == 1 << (self.formula.size(leader) - 1):
                self.leaders.push_back(leader)
                self.long_clauses += count - others if count - others > 2 else 0
                for entry in entries[others:count]:
                    self.covered[cython.cast(cython.uint, entry)] = True
            count = others
        return 0

    def __len__(self) -> int:
        return self.leaders.size()

    def equations(self) -> list[Xor]:
        """A clause forbids the assignment that makes just its negated variables true."""
        found: list[Xor] = []
        for leader in self.leaders:
            variables = [
                code >> 1 for code in self.formula.begin(leader)[: self.formula.size(leader)]
            ]
            found.append((variables, 1 ^ negations(self.formula, leader)))
        return found

    def other_clauses(self) -> Formula:
        rest: Formula = Formula((), self.formula.variables)
        for clause in range(self.formula.count()):
            if not self.covered[clause]:
                rest.append(self.formula.begin(clause), self.formula.size(clause))
        return rest

    def variables(self) -> Variables:
        uses = vector[cython.char](self.formula.variables + 1)
        for clause in range(self.formula.count()):
            for code in self.formula.begin(clause)[: self.formula.size(clause)]:
                uses[code >> 1] |= 1 if self.covered[clause] else 2
        inner: list[int] = []
        shared: list[int] = []
        for variable in range(1, self.formula.variables + 1):
            if uses[variable] & 1:
                (shared if uses[variable] & 2 else inner).append(variable)
        return Variables(inner, shared)


def sampled_share(formula: Formula) -> float:
    """An estimate of the share of clauses in XORs of three or more variables."""
    sample, count = sample_in_context(formula, 500)
    found: Xors = Xors(sample)
    long = [found.covered[clause] and found.formula.size(clause) > 2 for clause in range(count)]
    return sum(long) / max(count, 1)


class Variables(NamedTuple):
    inner: list[int]  # in XORs alone
    shared: list[int]  # in other clauses too


@cython.cfunc
@cython.exceptval(check=False)
def negations(formula: Formula, clause: cython.int) -> cython.int:
    total: cython.int = 0
    for code in formula.begin(clause)[: formula.size(clause)]:
        total ^= code
    return total & 1


@cython.cfunc
@cython.exceptval(check=False)
def key(formula: Formula, clause: cython.int) -> cython.uint:
    variables = cython.declare(cython.int[16])
    size = min(formula.size(clause), MAX_LENGTH)
    for i in range(size):
        variables[i] = formula.begin(clause)[i] >> 1
    return hash_codes(variables, size) ^ negations(formula, clause)


@cython.cfunc
@cython.exceptval(check=False)
def same_xor(formula: Formula, one: cython.int, other: cython.int) -> cython.bint:
    if formula.size(one) != formula.size(other):
        return False
    for i in range(formula.size(one)):
        if formula.begin(one)[i] >> 1 != formula.begin(other)[i] >> 1:
            return False
    return negations(formula, one) == negations(formula, other)
