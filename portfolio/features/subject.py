"""A formula under measurement, with the views that groups share."""

from functools import cached_property

import numpy as np

from portfolio.cnf.answer import UNSATISFIABLE, Answer, satisfied_by
from portfolio.cnf.formula import Formula
from portfolio.features.tally import tally
from portfolio.search.propagator import Propagator

MOST_PAID_LITERALS = 4_000_000  # a larger formula earns no larger budget


class Subject:
    """n counts the variables that occur in the normalised formula, and m its clauses."""

    def __init__(self, formula: Formula, seed: int) -> None:
        self.formula = formula.normalised()
        self.seed = seed
        self.answer: Answer | None = None  # set by a probe that happens to solve the formula
        by_clause, by_variable = tally(self.formula)
        self.lengths, self.positives = np.frombuffer(by_clause, np.int32).reshape(-1, 2).T
        counts = np.frombuffer(by_variable, np.int32).reshape(-1, 3).T
        self.used = np.flatnonzero(counts[0] + counts[1])
        self.positive_counts, self.negative_counts, self.horn_counts = counts[:, self.used]
        self.n, self.m = len(self.used), len(self.formula)

    @cached_property
    def units(self) -> Propagator:
        """At level 0; a probe that assigns more must take it back."""
        return Propagator(self.formula)

    @cached_property
    def residual(self) -> Formula:
        """What unit propagation leaves to the probes: no clause if it decides the formula."""
        if self.m and self.lengths.min() > 1:
            return self.formula
        if self.units.refuted:
            self.answer = UNSATISFIABLE
            return Formula()
        residual = self.units.residual(0)
        if not len(residual):
            self.answer = satisfied_by(self.units.model())
        return residual

    def found_model(self, model: bytes) -> None:
        """Take a model of the residual formula."""
        complete = model if self.residual is self.formula else self.units.model(model)
        self.answer = satisfied_by(complete)

    def ticks(self, base: int, per_literal: float) -> int:
        return base + int(per_literal * min(self.formula.literal_count, MOST_PAID_LITERALS))
