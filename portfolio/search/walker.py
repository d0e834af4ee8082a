"""The state of a local search: a full assignment, its unsatisfied clauses and break counts."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw, mix
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.cnf.occurrences import Occurrences


@cython.cclass
class Walker:
    """Subclasses say which literal to flip. The formula is normalised, with no empty clause.

    `support[c]` packs clause c into one word. The low half counts its true literals. The high
    half sums their variables, so it names the sole support when the count is 1; when the count
    is 0 it is the clause's place in `unsatisfied`. One addition updates both.
    """

    def __init__(self, formula: Formula, seed: uint64_t) -> None:
        self.formula = formula
        self.occurrences = Occurrences(formula)
        self.random = mix(seed)
        self.values = vector[cython.uchar](formula.variables + 1)
        self.break_count = vector[cython.int](formula.variables + 1)
        self.support = vector[uint64_t](formula.count())
        self.unsatisfied = vector[cython.int](formula.count() + 1)
        self.unsatisfied_count = 0
        self.flips = 0
        self.ticks = 0
        longest: cython.int = 0
        for code in range(2 * formula.variables + 2):
            longest = max(longest, self.occurrences.size(code))
        # After a flip: the clauses whose count rose to 1 or 2, rose to 1, and fell to 0 or 1.
        self.gained = vector[cython.int](longest + 1)
        self.made = vector[cython.int](longest + 1)
        self.lost = vector[cython.int](longest + 1)
        self.gained_count = 0
        self.lost_count = 0

    def restart(self, start: bytes | None = None) -> None:
        """Begin at the given model, or at a random one."""
        for variable in range(1, self.formula.variables + 1):
            if start is None:
                self.values[variable] = draw(cython.address(self.random)) >> 31
            else:
                self.values[variable] = start[variable]
        self.recount()

    def run(self, ticks: int64_t) -> bool:
        """Flip for about this many clause visits. True if every clause is satisfied."""
        limit = self.ticks + ticks
        while self.unsatisfied_count and self.ticks < limit:
            self.flip(self.pick())
        return self.unsatisfied_count == 0

    def model(self) -> bytes:
        return cython.cast(cython.p_char, self.values.data())[: self.values.size()]

    @cython.cfunc
    @cython.exceptval(check=False)
    def pick(self) -> cython.int:
        """A false literal to make true: here, the first of the first unsatisfied clause."""
        return self.formula.begin(self.unsatisfied[0])[0]

    @cython.cfunc
    @cython.exceptval(check=False)
    def recount(self) -> cython.void:
        self.break_count.assign(self.break_count.size(), 0)
        self.unsatisfied_count = 0
        for clause in range(self.formula.count()):
            word: uint64_t = 0
            for code in self.formula.begin(clause)[: self.formula.size(clause)]:
                word += (self.values[code >> 1] ^ (code & 1)) * stamp(code >> 1)
            if word == 0:
                word = cython.cast(uint64_t, self.unsatisfied_count) << 32
                self.unsatisfied[self.unsatisfied_count] = clause
                self.unsatisfied_count += 1
            elif cython.cast(cython.uint, word) == 1:
                self.break_count[word >> 32] += 1
            self.support[clause] = word

    @cython.cfunc
    @cython.exceptval(check=False)
    def flip(self, code: cython.int) -> cython.void:
        """Make a false literal true.

        Each list is swept without a branch, which only notes the few clauses whose count
        crosses 1 or 2: a test per clause would be mispredicted too often.
        """
        support = self.support.data()
        gained, made, lost = self.gained.data(), self.made.data(), self.lost.data()
        break_count, unsatisfied = self.break_count.data(), self.unsatisfied.data()
        count: uint64_t = self.unsatisfied_count
        variable = code >> 1
        delta = stamp(variable)
        self.values[variable] ^= 1

        gained_count: cython.int = 0
        for clause in self.occurrences.begin(code)[: self.occurrences.size(code)]:
            word = support[clause]
            support[clause] = word + delta
            gained[gained_count] = clause
            gained_count += cython.cast(cython.uint, word) < 2
        made_count: cython.int = 0
        for clause in gained[:gained_count]:
            word = support[clause] - delta
            sole: uint64_t = word & 1
            break_count[(word >> 32) * sole] -= sole
            made[made_count] = clause
            made_count += 1 - sole
        for clause in made[:made_count]:
            place = (support[clause] - delta) >> 32
            count -= 1
            last = unsatisfied[count]
            unsatisfied[place] = last
            support[last] += (place - count) << 32
            support[clause] = delta

        lost_count: cython.int = 0
        for clause in self.occurrences.begin(code ^ 1)[: self.occurrences.size(code ^ 1)]:
            word = support[clause] - delta
            support[clause] = word
            lost[lost_count] = clause
            lost_count += cython.cast(cython.uint, word) < 2
        for clause in lost[:lost_count]:
            word = support[clause]
            sole = word & 1
            break_count[word >> 32] += sole
            unsatisfied[count] = clause
            support[clause] = word + (count << 32) * (1 - sole)
            count += 1 - sole

        break_count[variable] = made_count
        self.gained_count, self.lost_count = gained_count, lost_count
        self.unsatisfied_count = count
        self.flips += 1
        self.ticks += 8 + self.occurrences.size(code) + self.occurrences.size(code ^ 1)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def stamp(variable: cython.int) -> uint64_t:
    """What one true literal of this variable adds to a clause's support."""
    return (cython.cast(uint64_t, variable) << 32) + 1
