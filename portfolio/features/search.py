"""Probes that simplify, propagate, learn and survey."""

import numpy as np

from portfolio.cnf.answer import UNSATISFIABLE, satisfied_by
from portfolio.features.probes import dive_depths, fixed_by_depth
from portfolio.features.statistics import ratio, with_quantiles
from portfolio.features.subject import Subject
from portfolio.search.cdcl import Cdcl
from portfolio.search.elimination import Eliminator
from portfolio.search.proof import Proof
from portfolio.search.propagator import Propagator
from portfolio.search.surveyor import Surveyor

DEPTHS = (1, 4, 16, 64, 256)
INTERVALS = 10


def simplification(subject: Subject) -> list[float]:
    eliminator = Eliminator(subject.formula, Proof())
    left = Subject(eliminator.simplify(subject.ticks(2 * 10**6, 3)), subject.seed)
    if eliminator.refuted:
        subject.answer = UNSATISFIABLE
    elif not left.m:
        subject.answer = satisfied_by(eliminator.reconstruct(bytes(subject.formula.variables + 1)))
    reductions = 1 - ratio(left.n, subject.n), 1 - ratio(left.m, subject.m)
    return [left.n, left.m, *reductions, ratio(left.n, left.m)]


def unit_probe(subject: Subject) -> list[float]:
    if not len(subject.residual):
        return []
    counts = [subject.units.assigned, *fixed_by_depth(subject.units, subject.residual, DEPTHS[-1])]
    return [counts[min(depth, len(counts) - 1)] / subject.n for depth in DEPTHS]


def lobjois(subject: Subject) -> list[float]:
    if not len(subject.residual):
        return []
    ticks = subject.ticks(300_000, 0.2)
    # Watches that another probe has moved would change where a dive meets its conflict.
    units = Propagator(subject.formula)
    depths = np.array(dive_depths(units, subject.used.tolist(), subject.seed, ticks))
    log_nodes = np.logaddexp2.reduce(depths.astype(float)) - np.log2(len(depths))
    return [depths.mean() / subject.n, log_nodes / subject.n]


def clause_learning(subject: Subject) -> list[float]:
    if not len(subject.residual):
        return []
    solver = Cdcl(subject.residual, Proof(), subject.seed)
    totals = [(0, 0)]
    verdict = None
    while verdict is None and len(totals) <= INTERVALS:
        verdict = solver.search(subject.ticks(80_000, 0.1))
        totals.append((solver.conflicts, solver.learned_literals))
    if verdict:
        subject.found_model(solver.model())
    elif verdict is not None:
        subject.answer = UNSATISFIABLE
    clauses, literals = np.diff(totals, axis=0).T
    lengths = literals[clauses > 0] / clauses[clauses > 0]
    return [*with_quantiles(clauses), *with_quantiles(lengths)]


def survey(subject: Subject) -> list[float]:
    surveyor = Surveyor(subject.formula, "emsp-g", subject.seed)
    surveyor.converge(max_sweeps=min(50, 4 + 5 * 10**6 // subject.ticks(1, 1)))
    biases = np.frombuffer(surveyor.buffer()).reshape(-1, 2)[subject.used]
    confidence = 1 - biases.min(axis=1) / biases.max(axis=1)
    return [*with_quantiles(confidence), *with_quantiles((1 - biases.sum(axis=1)).clip(min=0))]
