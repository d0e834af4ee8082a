"""Local search: probSAT for random formulas, clause weighting for structured ones."""

from itertools import cycle
from typing import Literal, NamedTuple

from portfolio.cnf.answer import Answer, give_up, satisfied_by
from portfolio.cnf.formula import Formula
from portfolio.engines import Job, Traits
lazy from portfolio.search.probsat import ProbSat
lazy from portfolio.search.propagator import Propagator
lazy from portfolio.search.weighting import Paws

TRAITS = Traits(version=1, refutes=False)

# No one period of weight decay suits every family, so they take turns that grow.
DECAY_PERIODS = (10, 4)
FIRST_TURN_TICKS = 2_000_000


class Options(NamedTuple):
    scheme: Literal["auto", "probsat", "paws"] = "auto"


def solve(job: Job, options: Options) -> Answer:
    shortest, longest = job.formula.lengths()
    uniform = shortest == longest > 2
    formula = job.formula.normalised()
    search = {"probsat": _probsat, "paws": _paws, "auto": _probsat if uniform else _paws}
    if shortest > 2:
        return satisfied_by(search[options.scheme](formula, job.seed))

    units = Propagator(formula)
    if units.refuted:
        return give_up("propagation leaves an empty clause")
    return satisfied_by(units.model(search[options.scheme](units.residual(0), job.seed)))


def _probsat(formula: Formula, seed: int) -> bytes:

    walker = ProbSat(formula, seed)
    walker.restart()
    while not walker.run(_patience(formula)):
        walker.restart()
    return walker.model()


def _paws(formula: Formula, seed: int) -> bytes:

    walker = Paws(formula, seed)
    walker.restart()
    periods = cycle(DECAY_PERIODS)
    walker.period = next(periods)
    patience = _patience(formula)
    while not walker.run(turn := min(FIRST_TURN_TICKS + walker.ticks // 2, patience)):
        walker.period = next(periods)
        if turn == patience:
            walker.restart()
    return walker.model()


def _patience(formula: Formula) -> int:
    """Ticks between restarts. A tiny formula can trap either scheme; a large one needs none."""
    return min(formula.literal_count * formula.variables**2, 2**61)
