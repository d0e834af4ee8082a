"""A CNF formula in two flat arrays."""

from collections.abc import Iterable, Iterator
from typing import Self

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memcmp, memcpy
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import decode, encode, hash_codes, mix, prefetch


@cython.final
@cython.cclass
class Formula:
    """Clause c is `literals[starts[c]:starts[c + 1]]`, over the variables 1 to `variables`.

    Kernels see literal codes: 2v for v and 2v + 1 for its negation, so `code ^ 1` negates.
    Python sees DIMACS literals. A model is a `bytes` whose item v is variable v's value.
    """

    def __init__(self, clauses: Iterable[Iterable[int]] = (), variables: int = 0) -> None:
        self.variables = variables
        self.literals = vector[cython.int]()
        self.starts = vector[int64_t](1)
        self.extend(clauses)

    def extend(self, clauses: Iterable[Iterable[int]]) -> None:
        """Add clauses of DIMACS literals, and any new variables that they name."""
        literal: cython.int
        self.normal: Formula | None = None
        for clause in clauses:
            for literal in clause:
                self.literals.push_back(encode(literal))
                self.variables = max(self.variables, abs(literal))
            self.starts.push_back(self.literals.size())

    @cython.cfunc
    def append(self, codes: cython.p_int, size: int64_t) -> object:
        for i in range(size):
            self.literals.push_back(codes[i])
        self.starts.push_back(self.literals.size())
        return None

    def copy(self) -> Self:
        twin: Formula = Formula((), self.variables)
        twin.literals = self.literals
        twin.starts = self.starts
        return twin  # type: ignore[return-value]

    def __len__(self) -> int:
        return self.starts.size() - 1

    def __iter__(self) -> Iterator[list[int]]:
        for clause in range(len(self)):
            yield self.clause(clause)

    def clause(self, index: cython.int) -> list[int]:
        codes = range(self.starts.at(index), self.starts.at(index + 1))
        return [decode(self.literals[i]) for i in codes]

    @property
    def literal_count(self) -> int:
        return self.literals.size()

    def buffers(self) -> tuple[bytes, bytes]:
        """Copies of the literal codes (int32) and the clause starts (int64)."""
        codes = cython.cast(cython.p_char, self.literals.data())
        starts = cython.cast(cython.p_char, self.starts.data())
        return codes[: 4 * self.literals.size()], starts[: 8 * self.starts.size()]

    def digest(self) -> str:
        """Names the clauses in a run store, whatever file they came from."""
        from hashlib import blake2b

        codes, starts = self.buffers()
        digest = blake2b(f"{self.variables} {len(self)} ".encode(), digest_size=12)
        digest.update(codes)
        digest.update(starts)
        return digest.hexdigest()

    def __reduce__(self) -> tuple[object, ...]:
        return from_buffers, (self.variables, *self.buffers())

    def lengths(self) -> tuple[int, int]:
        """The shortest and the longest clause's length; (0, 0) with no clauses."""
        shortest: int64_t = self.literals.size()
        longest: int64_t = 0
        for clause in range(len(self)):
            size = self.starts[clause + 1] - self.starts[clause]
            shortest, longest = min(shortest, size), max(longest, size)
        return shortest, longest

    def falsified(self, model: bytes) -> int | None:
        """The index of the first clause with no true literal. A value above 1 is unassigned."""
        if len(model) <= self.variables:
            raise ValueError("the model is shorter than the formula's variables")
        values: cython.p_const_uchar = model
        for clause in range(len(self)):
            satisfied: cython.bint = False
            for i in range(self.starts[clause], self.starts[clause + 1]):
                code = self.literals[i]
                satisfied |= values[code >> 1] == (code & 1) ^ 1
            if not satisfied:
                return clause
        return None

    def normalised(self) -> Self:
        """The same formula with sorted clauses and no repeated literal, tautology or clause."""
        if self.normal is None:
            self.normal = _with_sorted_clauses(self)
            _drop_repeated_clauses(self.normal)
        return self.normal  # type: ignore[return-value]


def from_buffers(variables: int, codes: bytes, starts: bytes) -> Formula:
    """The inverse of `Formula.buffers`."""
    formula: Formula = Formula((), variables)
    formula.literals.resize(len(codes) // 4)
    formula.starts.resize(len(starts) // 8)
    memcpy(formula.literals.data(), cython.cast(cython.p_char, codes), len(codes))
    memcpy(formula.starts.data(), cython.cast(cython.p_char, starts), len(starts))
    return formula


@cython.cfunc
def _with_sorted_clauses(formula: Formula) -> Formula:
    result: Formula = formula.copy()
    codes = result.literals.data()
    end: int64_t = 0
    kept: int64_t = 0
    for clause in range(len(formula)):
        first, last = formula.starts[clause], formula.starts[clause + 1]
        _sort_clause(codes + first, last - first)
        previous: cython.int = 0
        for i in range(first, last):
            if codes[i] == previous ^ 1:
                end = result.starts[kept]
                break
            if codes[i] != previous:
                previous = codes[i]
                codes[end] = previous
                end += 1
        else:
            kept += 1
            result.starts[kept] = end
    result.literals.resize(end)
    result.starts.resize(kept + 1)
    return result


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _sort_clause(codes: cython.p_int, size: int64_t) -> cython.void:
    """A short clause is bubbled with no branch that depends on its literals."""
    if size > 8:
        sort(codes, codes + size)
        return
    for end in range(size - 1, 0, -1):
        for i in range(end):
            codes[i], codes[i + 1] = min(codes[i], codes[i + 1]), max(codes[i], codes[i + 1])


@cython.cfunc
def _drop_repeated_clauses(formula: Formula) -> object:
    """Keep each clause's first copy, in place, through an open-addressed table of clauses."""
    count: int64_t = len(formula)
    mask: uint64_t = (1 << (2 * len(formula) + 1).bit_length()) - 1
    codes, starts = formula.literals.data(), formula.starts.data()
    hashes = vector[cython.uint](count + 16)
    for clause in range(count):
        hashes[clause] = hash_codes(formula.begin(clause), formula.size(clause))

    # A slot holds a clause's number plus one, and above that as much of a second hash as fits,
    # so that few misses touch a clause.
    number_mask: cython.uint = (1 << len(formula).bit_length()) - 1
    table = vector[cython.uint](mask + 1)
    kept: int64_t = 0
    first: int64_t = 0
    for clause in range(count):
        prefetch(table.data() + (hashes[clause + 16] & mask))
        size = starts[clause + 1] - first
        slot: uint64_t = hashes[clause] & mask
        tag: cython.uint = mix(hashes[clause]) & ~number_mask
        while table[slot]:
            other: int64_t = (table[slot] & number_mask) - 1
            if (
                table[slot] & ~number_mask == tag
                and starts[other + 1] - starts[other] == size
                and memcmp(codes + starts[other], codes + first, 4 * size) == 0
            ):
                break
            slot = (slot + 1) & mask
        else:
            for i in range(size):
                codes[starts[kept] + i] = codes[first + i]
            kept += 1
            starts[kept] = starts[kept - 1] + size
            table[slot] = tag + kept
        first += size
    formula.literals.resize(starts[kept])
    formula.starts.resize(kept + 1)
    return None
