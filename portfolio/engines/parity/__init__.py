"""Reasons with the XOR constraints that hide in the clauses."""

from typing import Annotated, NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, give_up, satisfied_by
from portfolio.engines import Handoff, Job, Traits
lazy from portfolio.cnf.encodings import xor
lazy from portfolio.engines.parity.gauss import GaussJordan
lazy from portfolio.engines.parity.xors import Xors, sampled_share
lazy from portfolio.search.gf2 import Echelon, Xor

TRAITS = Traits(version=2, transforms=True)

MAX_LITERALS = 5_000_000
MIN_SHARE = 0.05  # of the clauses, in XORs of three or more variables
# Word operations for elimination: a formula gets more the more of it is XORs.
LEAST_TICKS, MOST_TICKS = 2 * 10**7, 4 * 10**10
SHORT = 3  # derived XORs of up to this length become clauses
DENSE = 8  # a mean row length from which the clauses alone would propagate badly
MAX_SEARCH_BITS = 100_000


class Options(NamedTuple):
    search_ticks: Annotated[int, 0, 2**60] = 500_000_000
    # Of the variables. With fewer settled, the next solver would only repeat the backup's work.
    settled: Annotated[float, 0, 1] = 0.4


def solve(job: Job, options: Options) -> Answer | Handoff:
    if job.formula.literal_count > MAX_LITERALS:
        return give_up("the formula is too large to search for XORs")

    if sampled_share(job.formula) < MIN_SHARE:
        return give_up("few clauses encode XORs")
    formula = job.formula.normalised()
    xors = Xors(formula)
    share = xors.long_clauses / max(len(formula), 1)

    # With the inner variables first, the last rows say all that the other clauses need to know.
    inner, shared = xors.variables()
    equations = xors.equations()
    system = Echelon(inner + shared)
    if not system.absorb(equations, max(LEAST_TICKS, int(MOST_TICKS * share**16))):
        return give_up("the XORs are too many to eliminate")
    if system.inconsistent:
        return UNSATISFIABLE
    rest = xors.other_clauses()
    if not len(rest):
        return satisfied_by(system.complete(bytes(formula.variables + 1)))
    system.reduce(len(inner))
    derived = list(system.equations(len(inner)))
    short = [equation for equation in derived if len(equation[0]) <= SHORT]
    long = [equation for equation in derived if len(equation[0]) > SHORT]
    clauses = [clause for equation in short for clause in xor(*equation)]
    rest.extend(clauses)

    columns = {variable for variables, _ in long for variable in variables}
    dense = sum(len(variables) for variables, _ in long) >= DENSE * len(long)
    if long and dense and len(long) * len(columns) <= MAX_SEARCH_BITS:
        solver = GaussJordan(rest.normalised(), long, job.seed)
        verdict = solver.search(options.search_ticks)
        if verdict is not None:
            return satisfied_by(system.complete(solver.model())) if verdict else UNSATISFIABLE

    settled = len(inner) + _trivial(derived) - _trivial(equations)
    if settled < options.settled * formula.variables:
        return give_up("elimination settles few variables")
    if not long:
        return Handoff(rest, system.complete)
    extended = formula.copy()
    extended.extend(clauses)
    if len(extended.normalised()) == len(formula):
        return give_up("elimination derives nothing new")
    return Handoff(extended.normalised(), bytes)


def _trivial(equations: list[Xor]) -> int:
    """How many are units or equivalences."""
    return sum(len(variables) <= 2 for variables, _ in equations)
