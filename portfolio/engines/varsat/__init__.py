"""VARSAT: clause learning whose first decisions follow surveys of the solution space."""

from typing import Annotated, Literal, NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, satisfied_by
from portfolio.engines import Job, Traits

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
FIRST_TICKS_PER_LITERAL = 2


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


def solve(job: Job, options: Options) -> Answer:
    from portfolio.engines.varsat.solver import Varsat
    from portfolio.search.cdcl import Cdcl
    from portfolio.search.elimination import Eliminator
    from portfolio.search.proof import Proof

    if options.threshold is None:
        options = options._replace(threshold=THRESHOLDS[options.rule])
    formula = job.formula.normalised()
    with Proof(job.proof) as proof:
        solver = Cdcl(formula, proof, job.seed)
        if solver.search(FIRST_TICKS_PER_LITERAL * formula.literal_count):
            return satisfied_by(solver.model())
        if not solver.refuted:
            del solver
            eliminator = Eliminator(formula, proof)
            if options.eliminate:
                formula = eliminator.simplify(10**7 + 40 * formula.literal_count)
            solver = Varsat(formula, proof, job.seed, options)
            if solver.search():
                return satisfied_by(eliminator.reconstruct(solver.model()))
        proof.conclude()
    return UNSATISFIABLE
