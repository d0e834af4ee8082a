"""What the models expect of a formula, without solving it."""

from typing import NamedTuple

from portfolio.cnf.formula import Formula
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.odds import Estimate
from portfolio.dispatch.plan import Situation, outline
from portfolio.errors import ModelError
from portfolio.features.extraction import extract

SHOWN_SLICES = 8


class Prediction(NamedTuple):
    probability: float  # that the formula is satisfiable
    runtimes: dict[str, Estimate]
    plan: tuple[tuple[str, float], ...]  # the first slices in seconds, while none answers
    novel: bool  # unlike the training formulas


def predict(lineup: Lineup, formula: Formula, seed: int = 0) -> Prediction:
    policy = lineup.policy
    if reason := lineup.why_unusable(policy.members + policy.dropped):
        raise ModelError(reason)
    groups = policy.groups(len(policy.stages))
    values = extract(formula, groups, seed).features
    odds = lineup.odds(len(policy.stages), values)
    steps: list[tuple[str, float]] = []
    spent: dict[str, float] = {}
    now = Situation(formula.literal_count, {}, odds.quitters(), left=policy.cutoff, odds=odds)
    for name, until, _ in outline(policy, now):
        earlier = steps.pop()[1] if steps and steps[-1][0] == name else 0
        steps.append((name, earlier + until - spent.get(name, 0)))
        spent[name] = until
    runtimes = {name: each for name, each in odds.estimates().items() if name in lineup.solvers}
    return Prediction(odds.satisfiable, runtimes, tuple(steps[:SHOWN_SLICES]), odds.novel)
