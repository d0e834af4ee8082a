"""Matches the configured solvers with what a model knows of them."""

import os
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import Self

lazy import numpy as np

from portfolio.dispatch import modelfile
from portfolio.dispatch.policy import Policy, fixed_policy
from portfolio.errors import ConfigError
from portfolio.solvers.config import PACKAGE, load_solvers
lazy from portfolio.dispatch.odds import Odds
lazy from portfolio.features.catalogue import VERSIONS, feature_names

SHIPPED = os.path.join(PACKAGE, "models", "default.model")
TRAIN = "portfolio train DIR --out MODEL"
PathLike = str | os.PathLike[str]


def model_path(path: PathLike | None) -> str:
    return os.fspath(path or os.environ.get("PORTFOLIO_MODEL") or SHIPPED)


class Lineup:
    """`notes` tell a user where the model and the configuration differ."""

    def __init__(self, config: PathLike | None = None, model: PathLike | None = None) -> None:
        self.solvers = load_solvers(config)
        self.path = model_path(model)
        self.notes: list[str] = []

    @cached_property
    def model(self) -> modelfile.Model | None:
        return modelfile.load(self.path) if os.path.lexists(self.path) else None

    @cached_property
    def known(self) -> dict[str, str]:
        """Today's name for each of the model's solvers that is still configured."""
        names: dict[str, str] = {}
        for then, fingerprint in self.model.fingerprints.items() if self.model else ():
            twins = [s for s in self.solvers.values() if s.fingerprint == fingerprint]
            free = [twin for twin in twins if twin.name not in names.values()]
            if free:
                names[then] = max(free, key=lambda twin: (twin.enabled, twin.name == then)).name
        return names

    @cached_property
    def policy(self) -> Policy:
        usable = {}
        for name, solver in self.solvers.items():
            if solver.enabled and (obstacle := solver.obstacle()):
                self.notes.append(f"{name} cannot run here: {obstacle}")
            elif solver.enabled:
                usable[name] = solver
        if not usable:
            raise ConfigError("; ".join(["no enabled solver can run", *self.notes]))
        fixed = fixed_policy(usable.values())
        if reason := self.why_unusable(fixed.members):
            self.notes.append(f"solving on a fixed schedule: {reason}; to train one: {TRAIN}")
            return fixed
        assert self.model is not None
        trained = self.model.policy
        today = {then: name for then, name in self.known.items() if name in usable}
        strangers = tuple(name for name in usable if name not in today.values())
        if strangers:
            self.notes.append(
                f"the model has never seen {', '.join(strangers)} as configured, so a fixed share "
                f"of the time goes there; to train it: {TRAIN} --config YAML"
            )
        members = (*(today[name] for name in trained.members if name in today), *strangers)
        backups = [today[name] for name in trained.backups if name in today]
        return trained._replace(
            members=members,
            backups=(*backups, *(name for name in strangers if usable[name].complete)),
            presolvers=tuple((today[name], t) for name, t in trained.presolvers if name in today),
            specialists=tuple((today[n], share) for n, share in trained.specialists if n in today),
            strangers=strangers,
            dropped=tuple(name for name in usable if name not in members),
        )

    def loaded(self) -> Self:
        """With every file read, so that it can travel to another process."""
        with suppress(ConfigError):  # a disabled solver can still run by name
            _ = self.model, self.policy
        return self

    def why_unusable(self, enabled: tuple[str, ...]) -> str:
        if self.model is None:
            return f"there is no model at {self.path}"
        if not set(enabled) & set(self.known.values()):
            return f"the model was trained for other solvers ({', '.join(self.model.fingerprints)})"

        stale = [name for name, v in self.model.versions.items() if VERSIONS.get(name) != v]
        return f"the model was trained on other features ({', '.join(stale)})" if stale else ""

    def odds(self, stage: int, values: Mapping[str, float | None]) -> Odds:

        assert self.model is not None
        groups = self.policy.groups(stage)
        features = np.array([values.get(name) for name in feature_names(groups)], dtype=float)
        # A solver that is gone keeps a name that no entry can have.
        names = [self.known.get(name, f"({name})") for name in self.model.fingerprints]
        return Odds(self.model.hierarchy(stage), features, names, self.policy.cutoff)
