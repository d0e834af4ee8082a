"""Refutes formulas by counting: pigeonholes, matchings, tilings. It never finds a model."""

from typing import Annotated, NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, give_up
from portfolio.engines import Job, Traits
lazy from portfolio.engines.counting import cardinality, refutation

TRAITS = Traits(version=1, satisfies=False)

MAX_LITERALS = 5_000_000
MAX_PROBED_LITERALS = 40_000
MAX_ROWS = 30_000
MIN_SHARE = 0.6  # of the clauses, in cardinality constraints
MIN_DEMAND_SHARE = 0.4
TICKS_PER_LITERAL = 20
NO_CONTRADICTION = "counting finds no contradiction"


class Options(NamedTuple):
    iterations: Annotated[int, 0, 10**9] = 10_000


def solve(job: Job, options: Options) -> Answer:
    if job.formula.literal_count > MAX_LITERALS:
        return give_up("the formula is too large to search for cardinality constraints")

    direct = cardinality.sampled_share(job.formula) >= MIN_SHARE
    if not direct and job.formula.literal_count > MAX_PROBED_LITERALS:
        return give_up("few clauses encode cardinality constraints")
    formula = job.formula.normalised()
    if not direct:
        formula = cardinality.with_implied_binaries(formula, 25_000 + 5 * formula.literal_count)
        if cardinality.sampled_share(formula) < MIN_SHARE:
            return give_up("few clauses encode cardinality constraints")
    found = cardinality.Cardinalities(formula, 10**5 + TICKS_PER_LITERAL * formula.literal_count)
    if found.demand_share() < MIN_DEMAND_SHARE:
        return give_up("the other clauses demand little of the cardinality constraints")
    if len(formula) - found.covered_count + len(found.constraints) > MAX_ROWS:
        return give_up("the linear relaxation is too large")

    constraints = found.constraints + found.other_clauses()
    exact = refutation.equalities(constraints)
    if (
        refutation.is_farkas_certificate(constraints, [1] * len(constraints))  # spares the LP
        or refutation.refuted_by_divisibility(exact)
        or refutation.refuted_by_parity(exact)
        or refutation.refuted_by_relaxation(constraints, formula.variables, options.iterations)
    ):
        return UNSATISFIABLE
    return give_up(NO_CONTRADICTION)
