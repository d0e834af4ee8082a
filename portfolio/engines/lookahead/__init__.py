"""Lookahead search, for small hard formulas and unsatisfiable random ones above all."""

from typing import NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, give_up, satisfied_by
from portfolio.engines import Job, Traits
lazy from portfolio.engines.lookahead.tree import Tree
lazy from portfolio.search.proof import Proof

TRAITS = Traits(version=1, proves=True)

# Every node sweeps the clauses that are left, so past these sizes another solver does better.
MAX_VARIABLES = 2_000
MAX_LITERALS = 200_000


class Options(NamedTuple):
    pass


def solve(job: Job, options: Options) -> Answer:
    if job.formula.variables > MAX_VARIABLES or job.formula.literal_count > MAX_LITERALS:
        return give_up("the formula is too large for lookahead")

    with Proof(job.proof) as proof:
        tree = Tree(job.formula.normalised(), proof, job.seed)
        return satisfied_by(tree.model()) if tree.search() else UNSATISFIABLE
