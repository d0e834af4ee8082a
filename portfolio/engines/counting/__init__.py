"""Refutes formulas by counting: pigeonholes, matchings, tilings. It never finds a model."""

from typing import Annotated, NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, give_up
from portfolio.engines import Job, Traits

TRAITS = Traits(version=1, satisfies=False)

MAX_LITERALS = 5_000_000
MAX_PROBED_LITERALS = 100_000
MAX_ROWS = 30_000
MIN_SHARE = 0.6  # of the clauses, in cardinality constraints
TICKS_PER_LITERAL = 20


class Options(NamedTuple):
    iterations: Annotated[int, 0, 10**9] = 10_000


def solve(job: Job, options: Options) -> Answer:
    if job.formula.literal_count > MAX_LITERALS:
        return give_up("the formula is too large to search for cardinality constraints")
    from portfolio.engines.counting.cardinality import Cardinalities, with_implied_binaries

    formula = job.formula.normalised()
    ticks = 10**5 + TICKS_PER_LITERAL * formula.literal_count
    found = Cardinalities(formula, ticks)
    if found.covered_count < MIN_SHARE * len(formula) and ticks < 20 * MAX_PROBED_LITERALS:
        formula = with_implied_binaries(formula, ticks // 4)
        found = Cardinalities(formula, ticks + TICKS_PER_LITERAL * formula.literal_count)
    rows = len(formula) - found.covered_count + len(found.constraints)
    if not found.constraints or found.covered_count < MIN_SHARE * len(formula) or rows > MAX_ROWS:
        return give_up("few clauses encode cardinality constraints")

    from portfolio.engines.counting import refutation

    constraints = found.constraints + found.other_clauses()
    exact = refutation.equalities(constraints)
    if (
        refutation.is_farkas_certificate(constraints, [1] * len(constraints))  # spares the LP
        or refutation.refuted_by_divisibility(exact)
        or refutation.refuted_by_parity(exact)
        or refutation.refuted_by_relaxation(constraints, formula.variables, options.iterations)
    ):
        return UNSATISFIABLE
    return give_up("counting finds no contradiction")
