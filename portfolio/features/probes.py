"""The inner loops of the probes. The search itself is the engines'."""

import cython
from cython.cimports.libc.math import sqrt
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw, draw_below, mix
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.search.arena import NO_CLAUSE
from cython.cimports.portfolio.search.propagator import Propagator
from cython.cimports.portfolio.search.ranking import Ranked, keep_lowest
from cython.cimports.portfolio.search.walker import Walker

MAX_DIVES = cython.declare(cython.size_t, 2000)


def descend(walker: Walker, ticks: int64_t) -> tuple[float, ...]:
    """One run from a random assignment, measured as the catalogue lists.

    A local minimum is a count of unsatisfied clauses that the step before lowered and the step
    after does not.
    """
    walker.restart()
    limit = walker.ticks + ticks
    start = best = first_minimum = walker.unsatisfied_count
    step: int64_t = 0
    best_step: int64_t = 0
    first_step: int64_t = 0
    falling: cython.bint = True
    minima, total, squares = 0.0, 0.0, 0.0
    while walker.unsatisfied_count and walker.ticks < limit:
        before = walker.unsatisfied_count
        walker.flip(walker.pick())
        step += 1
        if falling and walker.unsatisfied_count >= before:
            minima += 1
            total += before
            squares += 1.0 * before * before
        falling = walker.unsatisfied_count < before
        if walker.unsatisfied_count < best:
            best, best_step = walker.unsatisfied_count, step
            if not minima:
                first_minimum, first_step = best, step
    gain: cython.double = start - best
    variation = sqrt(max(0.0, squares * minima - total * total)) / total if minima else 0.0
    share = (start - first_minimum) / gain if gain else 1.0
    return best, best_step, first_step, gain / max(best_step, 1), share, variation


def fixed_by_depth(units: Propagator, formula: Formula, depth: cython.int) -> list[int]:
    """How many variables are fixed after each decision, until both phases of one fail."""
    weights = vector[cython.double](2 * formula.variables + 2)
    for clause in range(formula.count()):
        for code in formula.begin(clause)[: formula.size(clause)]:
            weights[code] += 1.0 / (1 << 2 * min(formula.size(clause), 15))
    ranked = vector[Ranked]()
    for code in range(2, 2 * formula.variables + 2, 2):
        if weights[code] + weights[code + 1]:
            phase: cython.int = weights[code + 1] > weights[code]
            ranked.push_back(Ranked(-weights[code] - weights[code + 1], code + phase))
    keep_lowest(cython.address(ranked), 64 * depth)
    counts = []
    for i in range(ranked.size()):
        code = ranked[i].second
        if units.values[code]:
            continue
        if units.level() == depth or not (units.try_literal(code) or units.try_literal(code ^ 1)):
            break
        counts.append(units.assigned)
    units.backtrack(0)
    return counts


def dive_depths(
    units: Propagator, variables: list[int], seed: uint64_t, ticks: int64_t
) -> list[int]:
    """How many variables are fixed when each random dive meets a conflict, or ends."""
    order: vector[cython.int] = variables
    count: cython.int = order.size()
    depths = vector[cython.int]()
    random = mix(seed)
    limit = units.ticks + ticks
    while units.ticks < limit and depths.size() < MAX_DIVES:
        for i in range(count):
            other = i + draw_below(cython.address(random), count - i)
            order[i], order[other] = order[other], order[i]
            units.ticks += 1
            if not units.values[2 * order[i]]:
                units.assume(2 * order[i] + (draw(cython.address(random)) >> 31))
                if units.propagate() != NO_CLAUSE:
                    break
        depths.push_back(units.assigned)
        units.backtrack(0)
    return depths
