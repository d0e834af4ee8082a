"""Three ways to refute cardinality constraints. Each ends in integer arithmetic."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import gcd

lazy import numpy as np

from portfolio.engines.counting.cardinality import AtLeast
from portfolio.search.gf2 import Echelon, Xor
lazy from portfolio.search.linear import Relaxation

ELIMINATION_TICKS = 10**8
RAY_SCALE = 2**40


def equalities(constraints: Sequence[AtLeast]) -> list[AtLeast]:
    """The constraints that hold exactly, since another bounds their negated literals."""
    bounds = {frozenset(literals): bound for literals, bound in constraints}
    return [
        AtLeast(literals, bound)
        for literals, bound in constraints
        if bounds.get(frozenset(-literal for literal in literals), 0) >= len(literals) - bound
    ]


def _linear(constraint: AtLeast) -> tuple[list[tuple[int, int]], int]:
    """As Σ coefficient·variable ≥ constant, with ¬x written 1 − x."""
    terms = [(1 if literal > 0 else -1, abs(literal)) for literal in constraint.literals]
    return terms, constraint.bound - sum(literal < 0 for literal in constraint.literals)


def refuted_by_parity(exact: Sequence[AtLeast]) -> bool:
    xors: list[Xor] = [
        ([variable for _, variable in terms], constant % 2)
        for terms, constant in map(_linear, exact)
    ]
    system = Echelon(sorted({variable for variables, _ in xors for variable in variables}))
    system.absorb(xors, ELIMINATION_TICKS)
    return system.inconsistent


def refuted_by_divisibility(exact: Sequence[AtLeast]) -> bool:
    """Add up the exactly-one constraints, as for a set that splits into no equal parts."""
    coefficients: Counter[int] = Counter()
    total = 0
    for terms, constant in (_linear(each) for each in exact if each.bound == 1):
        total += constant
        for coefficient, variable in terms:
            coefficients[variable] += coefficient
    divisor = gcd(*coefficients.values())
    return total % divisor != 0 if divisor else total != 0


def is_farkas_certificate(constraints: Sequence[AtLeast], multipliers: Sequence[int]) -> bool:
    """Whether the constraints, weighted so, add up to one that no 0/1 point meets."""
    coefficients: defaultdict[int, int] = defaultdict(int)
    needed = 0
    for constraint, multiplier in zip(constraints, multipliers, strict=True):
        if multiplier > 0:
            terms, constant = _linear(constraint)
            needed += multiplier * constant
            for coefficient, variable in terms:
                coefficients[variable] += multiplier * coefficient
    return sum(value for value in coefficients.values() if value > 0) < needed


def refuted_by_relaxation(constraints: Sequence[AtLeast], variables: int, iterations: int) -> bool:
    """HiGHS only proposes the multipliers. The variables' bounds absorb their rounding."""

    relaxation = Relaxation(variables, constraints, iterations)
    ray = relaxation.infeasibility_ray()
    if ray is None or not np.isfinite(ray).all() or not ray.any():
        return False
    multipliers = np.rint(np.abs(ray) / np.abs(ray).max() * RAY_SCALE)
    return is_farkas_certificate(constraints, [int(value) for value in multipliers])
