"""The counts behind the cheap groups, from one pass over the clauses."""

import cython
from cython.cimports.portfolio.cnf.bits import prefetch
from cython.cimports.portfolio.cnf.formula import Formula

LOOK_AHEAD = cython.declare(cython.int, 32)  # literals between a prefetch and its use


def tally(formula: Formula) -> tuple[bytearray, bytearray]:
    """Two tables of int32: by clause, its length and positive literals; by variable, its
    positive, negative and Horn occurrences.
    """
    clause_table = bytearray(8 * len(formula))
    variable_table = bytearray(12 * (formula.variables + 1))
    by_clause = cython.cast(cython.p_int, cython.cast(cython.p_char, clause_table))
    by_variable = cython.cast(cython.p_int, cython.cast(cython.p_char, variable_table))
    last = formula.literals.data() + formula.literals.size() - 1
    for clause in range(formula.count()):
        codes, size = formula.begin(clause), formula.size(clause)
        positive = size
        for i in range(size):
            positive -= codes[i] & 1
            ahead = codes + min(i + LOOK_AHEAD, last - codes)
            prefetch(by_variable + 3 * cython.cast(cython.size_t, ahead[0] >> 1))
        for code in codes[:size]:
            row = by_variable + 3 * cython.cast(cython.size_t, code >> 1)
            row[code & 1] += 1
            row[2] += positive <= 1
        by_clause[2 * cython.cast(cython.size_t, clause)] = size
        by_clause[2 * cython.cast(cython.size_t, clause) + 1] = positive
    return clause_table, variable_table
