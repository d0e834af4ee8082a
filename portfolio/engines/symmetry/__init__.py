"""Removes symmetric copies of the search space, and hands on what is left."""

from typing import NamedTuple

from portfolio.cnf.answer import UNSATISFIABLE, Answer, give_up
from portfolio.engines import Handoff, Job, Traits
lazy from portfolio.engines.symmetry.automorphisms import Automorphisms
lazy from portfolio.engines.symmetry.breaking import breaking_clauses
lazy from portfolio.engines.symmetry.colours import Colours
lazy from portfolio.engines.symmetry.fixing import Fixer

TRAITS = Traits(version=2, transforms=True)

MAX_LITERALS = 2_000_000
MIN_SHARE = 0.5  # of the literals, that refinement cannot tell from another
FIXING_TICKS = 400_000_000
GROUP_TICKS, GROUP_TICKS_PER_LITERAL = 3_000_000, 100


class Options(NamedTuple):
    fix: bool = True


def solve(job: Job, options: Options) -> Answer | Handoff:
    if job.formula.literal_count > MAX_LITERALS:
        return give_up("the formula is too large to search for symmetries")

    formula = job.formula.normalised()
    colours = Colours(formula, MIN_SHARE)
    if not colours.stable or colours.shared_share < MIN_SHARE:
        return give_up("the formula has little or no symmetry")

    fixer = Fixer(formula, job.seed, FIXING_TICKS if options.fix else 0)
    fixer.fix_all()
    if fixer.propagator.refuted:
        return UNSATISFIABLE
    rest = fixer.formula
    ticks = fixer.partition.ticks + GROUP_TICKS + GROUP_TICKS_PER_LITERAL * rest.literal_count
    group = Automorphisms(rest, fixer.partition, job.seed, ticks).group()
    if len(rest) and not fixer.fixed and not group.generators:
        return give_up("no symmetry was found")
    broken = rest.copy()
    broken.extend(breaking_clauses(group, rest.variables))
    return Handoff(broken, lambda model: fixer.propagator.model(model[: formula.variables + 1]))
