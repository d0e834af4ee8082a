#!/usr/bin/env python3
"""The hierarchical hardness models paper's experiments, with our solvers. It resumes.

Runs go into the store; the paper's Tables 1 to 3 and its confidence plots go into the folder.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from tqdm import trange

from portfolio import HierarchicalHardnessModel
from portfolio.cnf.formula import Formula
from portfolio.cnf.generators import quasigroup_completion, random_ksat, small_world_colouring
from portfolio.features.catalogue import GROUPS, feature_names
from portfolio.hardness.classifier import fit_logistic
from portfolio.hardness.fitting import EXPERTS
from portfolio.hardness.model import Array, Hierarchy
from portfolio.solvers.config import load_solvers
from portfolio.solvers.processes import Supervisor
from portfolio.training import charts, timing
from portfolio.training.dataset import Dataset, from_store
from portfolio.training.spreadsheet import write_table
from portfolio.training.store import Entry, Store

CUTOFF = 10.0
RANDOM = {"lookahead": CUTOFF, "walk": 0.1}
STRUCTURED = dict.fromkeys(("kissat", "cadical", "varsat"), CUTOFF)
Maker = Callable[[Random, int], Formula]
DISTRIBUTIONS: dict[str, tuple[Maker, dict[str, float]]] = {
    "rand3-var": (lambda r, i: random_ksat(3, 250, round(250 * r.uniform(3.26, 5.26)), i), RANDOM),
    "rand3-fix": (lambda _, i: random_ksat(3, 250, 1065, i + 10**6), RANDOM),
    "QCP": (
        lambda r, i: quasigroup_completion(r.randint(10, 30), r.uniform(0.42, 0.58), i),
        STRUCTURED,
    ),
    "SW-GCP": (
        lambda r, i: small_world_colouring(r.randint(100, 250), 8, 0.1 ** r.uniform(1, 2.6), 5, i),
        STRUCTURED,
    ),
}


class Split(NamedTuple):
    features: Array
    times: Array  # log10 seconds; as in the paper, a run that is cut off counts as its cap
    satisfiable: Array
    probed: Array  # solved by a probe


def collect(store: Store, name: str, count: int) -> Dataset:
    make, caps = DISTRIBUTIONS[name]
    solvers = [solver for solver in load_solvers().values() if solver.name in caps]
    entries = []
    with Supervisor() as supervisor:
        speed = store.setting("calibration", timing.calibration(supervisor))
        for seed in trange(count, desc=name, disable=None):
            formula = make(Random(f"{name} {seed}"), seed)
            entries.append(Entry(key := formula.digest(), formula.literal_count, str(seed), name))
            if missing := [group for group in GROUPS if group not in store.groups(key)]:
                store.add_groups(key, timing.timed_groups(supervisor, missing, formula, speed))
            for solver in (each for each in solvers if each.fingerprint not in store.runs(key)):
                run = timing.timed_run(supervisor, solver, formula, caps[solver.name], speed)
                store.add_run(key, solver.fingerprint, run)
    return from_store(store, entries, solvers, CUTOFF)


def splits(data: Dataset) -> list[Split]:
    """Training, validation and test: 70:15:15."""
    probed = np.any([block.solved for block in data.blocks.values()], axis=0)
    whole = data.features(GROUPS), data.observations().times, data.satisfiable, probed
    rows = np.flatnonzero(~np.isnan(data.satisfiable))
    parts = np.split(rows, [int(share * len(rows)) for share in (0.7, 0.85)])
    return [Split(*(array[part] for array in whole)) for part in parts]


def fitted(train: Split, experts: str, conditional: bool = True) -> Hierarchy:
    labels = train.satisfiable if conditional else None
    return HierarchicalHardnessModel(experts).fit(train.features, train.times, labels).hierarchy_


def rmse(predicted: Array, part: Split) -> Array:
    return np.sqrt(np.mean((predicted - part.times) ** 2, axis=0))


def errors(models: dict[str, Hierarchy], train: Split, valid: Split, test: Split) -> list[Array]:
    """Tables 1 and 3. The best model is the one with the least error on the validation split."""
    ridge = models["ridge"]
    both = ridge.experts.by_class(ridge.inputs(test.features))  # type: ignore[union-attr]
    nearer = np.abs(both - test.times[..., None]).argmin(axis=-1)
    oracular = np.where(nearer, both[..., 1], both[..., 0])
    flat = fitted(train, "ridge", conditional=False).predict(test.features)
    best = min(models.values(), key=lambda model: rmse(model.predict(valid.features), valid).mean())
    hierarchical = ridge.predict(test.features), best.predict(test.features)
    return [
        rmse(each, test) for each in (both[..., 1], both[..., 0], flat, oracular, *hierarchical)
    ]


def five_features(model: Hierarchy, train: Split, valid: Split, test: Split) -> tuple[str, float]:
    """Table 2, by backward selection from the classifier's 20 largest weights."""

    def margins(columns: list[int], part: Split) -> Array:
        classifier = fit_logistic(scaled[id(train)][:, columns], train.satisfiable, strength=1)
        return classifier.logits(scaled[id(part)][:, columns]) * (2 * part.satisfiable - 1)

    def loss_without(column: int) -> float:
        return np.logaddexp(0, -margins([each for each in kept if each != column], valid)).sum()

    scaled = {id(part): model.scaler.transform(part.features) for part in (train, valid, test)}
    kept = np.argsort(-np.abs(model.classifier.weights[:-1]))[:20].tolist()
    while len(kept) > 5:
        kept.remove(min(kept, key=loss_without))
    names = [feature_names(GROUPS)[each] for each in sorted(kept, key=loss_without, reverse=True)]
    return " ".join(names), float(np.mean(margins(kept, test) > 0))


def confidence(model: Hierarchy, test: Split) -> Iterator[tuple[float, float, float, float]]:
    """By the classifier's output: its accuracy, the share of formulas and the runtime's RMSE."""
    output = model.satisfiable(test.features)
    squares = ((model.predict(test.features) - test.times) ** 2).mean(axis=1)
    bins = (output * 10).astype(int).clip(max=9)
    for number in np.unique(bins):
        rows = bins == number
        accuracy = np.mean(test.satisfiable[rows] == (number >= 5))
        yield (number + 0.5) / 10, accuracy, rows.mean(), np.sqrt(squares[rows].mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=2000, help="formulas of each distribution")
    arguments = parser.parse_args()
    models_header = "distribution solver sat unsat unconditional oracular hierarchical best"
    classifier_header = (
        "distribution satisfiable accuracy five_accuracy five_features "
        "tested unprobed unprobed_satisfiable unprobed_right"
    )
    runtimes: list[list[object]] = [[*models_header.split()]]
    classes: list[list[object]] = [[*classifier_header.split()]]
    figure, panels = charts.panels(3, columns=3, size=(3.4, 2.9))
    for name in DISTRIBUTIONS:
        with Store(arguments.store) as store:
            data = collect(store, name, arguments.count)
        train, valid, test = splits(data)
        models = {kind: fitted(train, kind) for kind in EXPERTS}
        table = np.transpose(errors(models, train, valid, test)).round(3).tolist()
        runtimes += [[name, solver, *row] for solver, row in zip(data.names, table, strict=True)]
        right = (models["ridge"].satisfiable(test.features) > 0.5) == test.satisfiable
        five, accuracy = five_features(models["ridge"], train, valid, test)
        left = ~test.probed
        shares = [np.nanmean(data.satisfiable), right.mean(), accuracy]
        unprobed = [left.sum(), test.satisfiable[left].sum(dtype=int), right[left].sum()]
        classes.append([name, *(round(each, 3) for each in shares), five, len(left), *unprobed])
        output, *curves = zip(*confidence(models["ridge"], test), strict=True)
        for axes, curve in zip(panels, curves, strict=True):
            axes.plot(output, curve, ".-", label=name)
    for axes, label in zip(panels, ("accuracy", "share of formulas", "RMSE"), strict=True):
        axes.set(xlabel="classifier output", ylabel=label)
    panels[1].legend(frameon=False)
    arguments.folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(arguments.folder / "paper-confidence.png")
    write_table(arguments.folder / "paper-runtimes.csv", runtimes)
    write_table(arguments.folder / "paper-classifier.csv", classes)


if __name__ == "__main__":
    main()
