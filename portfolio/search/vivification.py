"""Shortens learned clauses by propagating their negation (Piette, Hamadi and Saïs, 2008)."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.utility import pair
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.search.arena import HEADER_WORDS, NO_CLAUSE
from cython.cimports.portfolio.search.learner import Learner
from cython.cimports.portfolio.search.propagator import Propagator

MAX_GLUE = cython.declare(cython.int, 6)


def vivify(solver: Learner, ticks: int64_t) -> None:
    """From level 0 and back to it. Each clause of low glue is tried once.

    Frequent literals are decided first, and clauses that start alike follow each other, so that
    they share decisions.
    """
    limit = solver.ticks + ticks
    counts = vector[cython.int](2 * solver.variables + 2)
    candidates = vector[pair[uint64_t, cython.int]]()
    reference: cython.size_t = 0
    while reference < solver.arena.size():
        clause = solver.clause(reference)
        if 0 < clause.glue <= MAX_GLUE and clause.size > 2 and not clause.vivified:
            candidates.push_back(pair[uint64_t, cython.int](0, reference))
            for code in clause.literals[: clause.size]:
                counts[code] += 1
        reference += HEADER_WORDS + clause.size

    order = vector[pair[cython.int, cython.int]]()
    for i in range(candidates.size()):
        by_frequency(solver, candidates[i].second, counts.data(), cython.address(order))
        tier: uint64_t = solver.clause(candidates[i].second).glue > 2
        candidates[i].first = (((tier << 31) + order[0].second) << 32) + order[1].second
    sort(candidates.begin(), candidates.end())
    for candidate in candidates:
        if solver.ticks > limit or solver.refuted:
            break
        solver.clause(candidate.second).vivified = True
        by_frequency(solver, candidate.second, counts.data(), cython.address(order))
        if (reason := negate(solver, cython.address(order))) != NO_CLAUSE:
            collect_decisions(solver, reason)
            if solver.learned.size() < order.size():
                replace(solver, candidate.second)
            elif solver.level():
                Propagator.backtrack(solver, solver.level() - 1)
    Propagator.backtrack(solver, 0)


@cython.cfunc
def by_frequency(
    solver: Learner,
    reference: cython.int,
    counts: cython.p_int,
    order: cython.pointer[vector[pair[cython.int, cython.int]]],
) -> cython.int:
    clause = solver.clause(reference)
    order.clear()
    for code in clause.literals[: clause.size]:
        order.push_back(pair[cython.int, cython.int](-counts[code], code))
    sort(order.begin(), order.end())
    return 0


@cython.cfunc
def negate(
    solver: Learner, order: cython.pointer[vector[pair[cython.int, cython.int]]]
) -> cython.int:
    """Falsify the literals in turn. Return the conflict, or the reason of one that became true.

    That true literal is left in `learned`. A clause that is true at level 0 gives NO_CLAUSE.
    """
    solver.learned.clear()
    level: cython.int = 0
    for i in range(order.size()):
        code = order.at(i).second
        if level < solver.level():
            if solver.trail[solver.decisions[level]] == code ^ 1:
                level += 1
                continue
            if solver.values[code] < 0 and solver.levels[code >> 1] <= level:
                continue
            Propagator.backtrack(solver, level)
        if solver.values[code] > 0:
            solver.learned.push_back(code)
            return solver.reasons[code >> 1] if solver.levels[code >> 1] else NO_CLAUSE
        if not solver.values[code]:
            solver.assume(code ^ 1)
            level += 1
            if (conflict := solver.propagate()) != NO_CLAUSE:
                return conflict
    return NO_CLAUSE


@cython.cfunc
def collect_decisions(solver: Learner, reason: cython.int) -> cython.int:
    """Add to `learned` the negations of the decisions that falsify this clause's literals."""
    solver.analyzed.clear()
    follow(solver, reason)
    done: cython.size_t = 0
    while done < solver.analyzed.size():
        code = solver.analyzed[done]
        done += 1
        if solver.reasons[code >> 1] == NO_CLAUSE:
            solver.learned.push_back(code)
        else:
            follow(solver, solver.reasons[code >> 1])
    for code in solver.analyzed:
        solver.marks[code >> 1] = 0
    solver.ticks += done
    return 0


@cython.cfunc
@cython.inline
def follow(solver: Learner, reason: cython.int) -> cython.int:
    clause = solver.clause(reason)
    for code in clause.literals[: clause.size]:
        if solver.values[code] < 0 and solver.levels[code >> 1] and not solver.marks[code >> 1]:
            solver.marks[code >> 1] = 1
            solver.analyzed.push_back(code)
    return 0


@cython.cfunc
def replace(solver: Learner, reference: cython.int) -> cython.int:
    """Put `learned` in the clause's place. None of its literals is assigned at level 0."""
    size: cython.int = solver.learned.size()
    Propagator.backtrack(solver, 0)
    solver.proof.add(solver.learned.data(), size)
    solver.clause(reference).garbage = True
    if size == 1:
        solver.assert_literal(solver.learned[0])
        return 0
    glue: cython.int = solver.clause(reference).glue
    shorter = solver.allocate(solver.learned.data(), size, min(glue, size - 1))
    solver.clause(shorter).used = solver.clause(reference).used
    solver.clause(shorter).vivified = True
    return solver.watch(shorter)
