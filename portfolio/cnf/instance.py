"""A formula as a user gave it, with the user's numbers for its variables."""

from array import array
from collections.abc import Iterable, Sequence
from operator import index
from typing import NamedTuple

import cython
from cython.cimports.libc.limits import INT_MAX
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libcpp.algorithm import lower_bound, sort, unique
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.formula import Formula

from portfolio.errors import FormulaError

# Solvers allocate by the highest variable number. This far above the count of literals, the
# variables that occur are renumbered.
SPARSE_GAP = 2**20


class Instance(NamedTuple):
    """The formula's variable v is the user's `names[v]`."""

    formula: Formula
    names: Sequence[int]
    warnings: tuple[str, ...] = ()


def numbered(formula: Formula, variables: int, warnings: tuple[str, ...] = ()) -> Instance:
    """Take over a formula whose codes, read as unsigned, name variables up to `variables`."""
    codes = cython.cast(cython.p_uint, formula.literals.data())
    count: int64_t = formula.literals.size()
    if variables <= count + SPARSE_GAP and variables < 2**30 - 2:
        formula.variables = variables
        return Instance(formula, range(variables + 1), warnings)
    names = vector[cython.int](count + 1)
    for i in range(count):
        names[i] = codes[i] >> 1
    sort(names.begin(), names.end())
    names.erase(unique(names.begin(), names.end()), names.end())
    for i in range(count):
        name: cython.int = codes[i] >> 1
        variable: cython.int = lower_bound(names.begin(), names.end(), name) - names.begin()
        codes[i] = 2 * variable + (codes[i] & 1)
    formula.variables = names.size() - 1
    return Instance(formula, array("i", names), warnings)


def from_clauses(clauses: Iterable[Iterable[int]], variables: int = 0) -> Instance:
    """Check clauses that come from Python. Integers of any type will do; bools will not."""
    formula: Formula = Formula()
    highest: int64_t = variables
    literal: int64_t
    variable: int64_t
    for clause in clauses:
        try:
            if isinstance(clause, str | bytes):
                raise TypeError
            for item in clause:
                literal = 0 if isinstance(item, bool) else index(item)
                if not -INT_MAX <= literal <= INT_MAX or literal == 0:
                    raise TypeError
                variable = abs(literal)
                formula.literals.push_back(2 * variable + (literal < 0))
                highest = max(highest, variable)
        except (TypeError, OverflowError):  # fmt: skip # Cython needs the parentheses
            raise FormulaError(
                f"clause {len(formula) + 1} ({clause!r:.60}): "
                f"expected non-zero integers from -{INT_MAX} to {INT_MAX}"
            ) from None
        formula.starts.push_back(formula.literals.size())
    return numbered(formula, highest)


def named_model(model: bytes, names: Sequence[int]) -> list[int]:
    """A model as DIMACS literals. A variable that it leaves open is false."""
    return [names[v] if model[v] == 1 else -names[v] for v in range(1, len(names))]
