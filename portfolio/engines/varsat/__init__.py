"""VARSAT: clause learning whose first decisions follow surveys of the solution space."""

from typing import Annotated, Literal, NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, satisfied_by
from portfolio.engines import Job, Traits
lazy from portfolio.cnf.formula import Formula
lazy from portfolio.engines.varsat.solver import Varsat
lazy from portfolio.search.cdcl import Cdcl
lazy from portfolio.search.elimination import Eliminator
lazy from portfolio.search.proof import Proof

TRAITS = Traits(version=1, proves=True, gives_up=False)

Rule = Literal["bp", "sp", "embp-l", "emsp-l", "embp-g", "emsp-g", "count"]

# The rules' gaps lie on different scales, so each has a deactivation threshold of its own.
THRESHOLDS = {
    "bp": 0.9,
    "sp": 0.02,
    "embp-l": 0.06,
    "emsp-l": 0.02,
    "embp-g": 0.5,
    "emsp-g": 0.6,
    "count": 0.6,
}
# Before any simplification, so that a formula that needs little search pays for none.
FIRST_TICKS, FIRST_TICKS_PER_LITERAL = 30_000, 2


class Options(NamedTuple):
    surveys: bool = True
    rule: Rule = "emsp-g"
    block: Annotated[int, 1, 1_000_000] = 1
    branching: Literal["succeed-first", "fail-first", "mixed"] = "succeed-first"
    selection: Literal["gap", "bias", "ratio"] = "gap"
    threshold: Annotated[float | None, 0, 1] = None
    learned_glue: Annotated[int, 0, 255] = 0
    share: Annotated[float, 0, 1] = 0.2
    seed_phases: bool = True
    eliminate: bool = True


def glance(job: Job) -> Answer | None:

    return _first_try(job.formula.normalised(), Proof(), job.seed)


def solve(job: Job, options: Options) -> Answer:

    formula = job.formula.normalised()
    with Proof(job.proof) as proof:
        answer = _first_try(formula, proof, job.seed) or _search(formula, proof, job.seed, options)
        if not answer.satisfiable:
            proof.conclude()
    return answer


def _first_try(formula: Formula, proof: Proof, seed: int) -> Answer | None:

    solver = Cdcl(formula, proof, seed)
    if solver.search(FIRST_TICKS + FIRST_TICKS_PER_LITERAL * formula.literal_count):
        return satisfied_by(solver.model())
    return UNSATISFIABLE if solver.refuted else None


def _search(formula: Formula, proof: Proof, seed: int, options: Options) -> Answer:

    if options.threshold is None:
        options = options._replace(threshold=THRESHOLDS[options.rule])
    eliminator = Eliminator(formula, proof)
    if options.eliminate:
        formula = eliminator.simplify(10**7 + 40 * formula.literal_count)
    solver = Varsat(formula, proof, seed, options)
    return (
        satisfied_by(eliminator.reconstruct(solver.model())) if solver.search() else UNSATISFIABLE
    )
