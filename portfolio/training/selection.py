"""SATzilla's procedure. Each choice is made by replaying the planner on held-out formulas."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls

from portfolio.dispatch.modelfile import Model, pack
from portfolio.dispatch.policy import Policy, Stage
from portfolio.features.catalogue import GROUPS, VERSIONS
from portfolio.hardness.fitting import EXPERTS, fit_hierarchy, fit_scaler
from portfolio.hardness.forest import importances
from portfolio.hardness.model import Array
from portfolio.training.dataset import Dataset
from portfolio.training.presolving import losses, ranked_backups, schedules, specialists
from portfolio.training.replay import replay
from portfolio.training.validation import CrossValidation

MOST_REPLAYED = 700  # formulas, for one choice
GROUPS_TRIED = 4
# In standard errors of the gain. A dropped solver is lost for other families too.
MARGIN, DROPPING_MARGIN, STAGE_MARGIN = 1.0, 2.0, 2.0


class Trained(NamedTuple):
    model: Model
    experts: str
    portfolio: Policy  # the best one found, which is not the model's if one solver beat it
    seconds: Array  # its cross-validated time on each formula
    satisfiable: Array  # held-out predictions, like the next
    log_times: Array
    without: dict[str, float]  # the relative change in loss, were a solver left out
    importance: dict[str, float]  # by feature


def train(data: Dataset) -> Trained:
    importance = _importance(data)
    search = _Search(data, _promising_stages(data, importance))
    search.choose_stages()
    search.choose_presolvers()
    without = search.choose_members()

    policy = portfolio = search.policy
    validation = search.validation
    seconds = replay(data, policy, validation.forecast, range(len(data.entries))).seconds
    alone = data.par(data.answer_times()).mean(axis=0)
    if data.par(seconds).mean() >= alone.min():
        policy = _single(policy, data.names[alone.argmin()])
    groups = policy.groups(len(policy.stages))
    hierarchies = [
        fit_hierarchy(data.features(policy.groups(stage)), data.observations(), validation.experts)
        for stage in range(1, len(policy.stages) + 1)
    ]
    model = pack(
        policy,
        {member.name: member.fingerprint for member in data.members},
        {group: VERSIONS[group] for group in groups},
        hierarchies,
        [entry.digest for entry in data.entries],
    )
    predictions = validation.predictions(groups)
    return Trained(model, validation.experts, portfolio, seconds, *predictions, without, importance)


class _Search:
    def __init__(self, data: Dataset, stages: tuple[Stage, ...]) -> None:
        self.data = data
        count = len(data.entries)
        self.rows = np.sort(np.random.default_rng(0).permutation(count)[:MOST_REPLAYED])
        self.policy = Policy(
            tuple(data.names), ranked_backups(data), (), stages, data.cutoff, specialists(data)
        )
        kinds = [CrossValidation(data, experts) for experts in EXPERTS]
        trials = [(replay(data, self.policy, each.forecast, self.rows), each) for each in kinds]
        self.replayed, self.validation = min(
            trials, key=lambda trial: losses(data, trial[0].seconds).mean()
        )

    def attempt(self, policy: Policy, margin: float = MARGIN) -> float:
        """Adopt the policy if it gains more than the margin. Returns its relative extra loss."""
        replayed = replay(self.data, policy, self.validation.forecast, self.rows)
        before, after = (losses(self.data, each.seconds) for each in (self.replayed, replayed))
        changes = (after - before) / before.mean()
        if changes.mean() < -margin * changes.std() / np.sqrt(len(changes)):
            self.policy, self.replayed = policy, replayed
        return float(changes.mean())

    def choose_presolvers(self) -> None:
        for schedule in schedules(self.data.rows(self.rows), self.replayed):
            backups = ranked_backups(self.data, schedule)
            self.attempt(self.policy._replace(presolvers=schedule), margin=0)
            if backups[:1] != self.policy.backups[:1]:
                self.attempt(self.policy._replace(backups=backups))

    def choose_stages(self) -> None:
        """Backward. A stage stays only if it clearly pays, since every hard formula buys it."""
        for stage in reversed(self.policy.stages[1:]):
            stages = tuple(other for other in self.policy.stages if other != stage)
            self.attempt(self.policy._replace(stages=stages), -STAGE_MARGIN)

    def choose_members(self) -> dict[str, float]:
        """Backward elimination, in one pass from the solver that wins least. The backup stays."""
        wins = np.bincount(self.replayed.winners + 1, minlength=len(self.data.names) + 1)[1:]
        changes = {}
        for name in (self.data.names[column] for column in wins.argsort(kind="stable")):
            if len(self.policy.members) > 1 and name not in self.policy.backups[:1]:
                changes[name] = self.attempt(self.policy.without(name), DROPPING_MARGIN)
        return changes


def _promising_stages(data: Dataset, importance: dict[str, float]) -> tuple[Stage, ...]:
    """The cheap groups together, then the most telling others for their cost."""

    def worth(group: str) -> float:
        block = data.blocks[group]
        cost = block.seconds.mean() + 0.002 * data.cutoff
        return (sum(importance[name] for name in block.names) + block.solved.mean() / 4) / cost

    cheap = [name for name, group in GROUPS.items() if group.cheap]
    dear = sorted((group for group in data.blocks if group not in cheap), key=worth, reverse=True)
    return _stage(data, cheap), *(_stage(data, [group]) for group in dear[:GROUPS_TRIED])


def _stage(data: Dataset, groups: Iterable[str]) -> Stage:
    """Its cost is a line in the literal count, fitted to relative errors."""
    groups = tuple(groups)
    seconds = sum((data.blocks[group].seconds for group in groups), np.zeros(len(data.entries)))
    terms = np.array([(1, entry.literals / 1e6) for entry in data.entries])
    weights = 1 / (seconds + 0.01)
    (base, per_million), _ = nnls(terms * weights[:, None], seconds * weights)
    return Stage(groups, float(base), max(float(per_million), 0.02) / 1e6)


def _importance(data: Dataset) -> dict[str, float]:
    features = data.features(data.blocks)
    shares = importances(fit_scaler(features).transform(features), data.observations())
    names = [name for block in data.blocks.values() for name in block.names]
    return dict(zip(names, shares.tolist(), strict=True))


def _single(policy: Policy, best: str) -> Policy:
    """If the best solver cannot answer everything, the backup takes over at the cutoff."""
    if best in policy.backups:
        return policy._replace(members=(best,), backups=(best,), presolvers=())
    backup = policy.backups[:1]
    return policy._replace(
        members=(best, *backup), backups=backup, presolvers=((best, policy.cutoff),)
    )
