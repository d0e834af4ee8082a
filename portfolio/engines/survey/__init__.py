"""Survey-inspired decimation, for large random k-SAT near the threshold. It never refutes."""

from typing import Annotated, NamedTuple

from portfolio.cnf.answer import Answer, give_up, satisfied_by
from portfolio.engines import Job, Traits
lazy from portfolio.engines.survey.decimation import Decimator
lazy from portfolio.search.probsat import ProbSat

TRAITS = Traits(version=1, refutes=False)

WALK_TICKS_PER_LITERAL = 2_000


class Options(NamedTuple):
    fraction: Annotated[float, 0.0001, 1] = 0.01
    attempts: Annotated[int, 1, 100] = 4


def solve(job: Job, options: Options) -> Answer:

    shortest, longest = job.formula.lengths()
    if shortest < 3 or longest > shortest:
        return give_up("the formula is not random k-SAT")
    formula = job.formula.normalised()
    for attempt in range(options.attempts):
        # Each attempt is more careful than the last: smaller steps, and more of them undone.
        seed = job.seed * options.attempts + attempt
        decimator = Decimator(formula, seed)
        if not decimator.converge(1000):
            return give_up("survey propagation does not converge")
        if decimator.decimate(options.fraction / (1 + attempt), attempt / (attempt + 1)):
            rest = decimator.remainder()
            walker = ProbSat(rest, seed)
            walker.restart()
            if walker.run(WALK_TICKS_PER_LITERAL * rest.literal_count):
                return satisfied_by(decimator.model(walker.model()))
        elif decimator.refuted:
            break
    return give_up("every decimation led to a dead end")
