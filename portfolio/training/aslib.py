"""ASlib scenarios (Bischl et al., 2016): reads one, writes one, and cross-validates on one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import arff
import numpy as np
import yaml
from tqdm import tqdm

from portfolio.dispatch.caution import FAMILIAR, Caution
from portfolio.dispatch.odds import Odds
from portfolio.dispatch.policy import Policy, Stage
from portfolio.errors import TrainingError
from portfolio.hardness.fitting import fit_hierarchy
from portfolio.hardness.model import Array
from portfolio.hardness.observations import folds
from portfolio.training.dataset import Block, Dataset, Member
from portfolio.training.presolving import ranked_backups, schedules
from portfolio.training.replay import Replayed, replay
from portfolio.training.store import Entry

MISSING = -512  # SATzilla's extractor writes this
STEPS = "steps"
CHEAP_SHARE = 0.005  # of the cutoff, that a feature step may cost on average
TREES = 300  # more than in a saved model, which must load in a few milliseconds
RUN_STATUS = ["ok", "timeout", "memout", "not_applicable", "crash", "other"]
STEP_STATUS = ["ok", "timeout", "memout", "presolved", "crash", "other", "unknown"]
Record = dict[str, Any]


class Scenario(NamedTuple):
    data: Dataset  # with a block for each feature step
    needs: Mapping[str, Sequence[str]]  # each step, and all that it requires
    fold_of: Array


def cross_validate(scenario: Scenario, cautions: Sequence[Caution] = (FAMILIAR,)) -> Array:
    """By caution and formula: the seconds of a portfolio that was fitted without its fold."""
    seconds = np.zeros((len(cautions), len(scenario.fold_of)))
    for fold in tqdm(np.unique(scenario.fold_of), "Folds", disable=None):
        held = scenario.fold_of == fold
        data = scenario.data._replace(blocks={STEPS: _cheap_steps(scenario, ~held)})
        known, unknown = (data.rows(np.flatnonzero(rows)) for rows in (~held, held))
        seconds[:, held] = _fit_and_replay(known, unknown, cautions)
    return seconds


def _cheap_steps(scenario: Scenario, known: Array) -> Block:
    """As one group: the steps that are cheap on the known formulas, or else the cheapest."""
    data = scenario.data
    costs = {
        step: block.seconds[known].mean()
        for step, block in data.blocks.items()
        if not np.isnan(block.values).all()
    }
    limit = max(CHEAP_SHARE * data.cutoff, min(costs.values()))
    bought = {need for step in costs if costs[step] <= limit for need in scenario.needs[step]}
    names, values, seconds, solved = zip(*map(data.blocks.__getitem__, sorted(bought)), strict=True)
    return Block([*chain(*names)], np.hstack(values), np.sum(seconds, 0), np.any(solved, 0))


def _fit_and_replay(known: Dataset, held: Dataset, cautions: Sequence[Caution]) -> list[Array]:
    """One configuration for every scenario: tree experts, all solvers, one feature stage."""
    backups = ranked_backups(known)
    alone = known.answer_times()[:, known.names.index(backups[0])] + known.blocks[STEPS].seconds
    *_, presolvers = (), *schedules(known, Replayed(alone, np.full(len(alone), -1)))
    stages = (Stage((STEPS,), 0, 0),)
    policy = Policy(tuple(known.names), backups, presolvers, stages, known.cutoff)
    hierarchy = fit_hierarchy(known.features([STEPS]), known.observations(), "forest", trees=TREES)

    def forecast(caution: Caution, row: int, _: object) -> Odds:
        return Odds(hierarchy, held.blocks[STEPS].values[row], known.names, known.cutoff, caution)

    rows = range(len(held.entries))
    return [replay(held, policy, partial(forecast, each), rows).seconds for each in cautions]


def read_scenario(folder: Path) -> Scenario:
    try:
        return _read(folder, yaml.safe_load((folder / "description.txt").read_bytes()))
    except (KeyError, TypeError, ValueError, yaml.YAMLError) as error:
        raise TrainingError(f"{folder}: not an ASlib runtime scenario ({error!r})") from None


def _read(folder: Path, description: Record) -> Scenario:
    if _listed(description["performance_type"])[0] != "runtime":
        raise TrainingError(f"{folder}: the scenario does not measure runtime")
    cutoff = float(description["algorithm_cutoff_time"])
    measure = _listed(description["performance_measures"])[0]
    runs: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
    for run in _records(folder / "algorithm_runs.arff"):
        finished = run["runstatus"] == "ok" and run[measure] is not None
        runs[run["instance_id"], run["algorithm"]].append(run[measure] if finished else np.inf)
    instances, algorithms = (sorted(set(keys)) for keys in zip(*runs, strict=True))
    times = np.array([[np.median(runs[i, a] or np.inf) for a in algorithms] for i in instances])

    @cache
    def joined(name: str) -> list[Record]:
        """Each instance's first repetition."""
        records = _records(path) if (path := folder / f"{name}.arff").exists() else []
        records.sort(key=lambda record: -record.get("repetition", 1))
        by_id = {record["instance_id"]: record for record in records}
        return [by_id.get(each, {}) for each in instances]

    def table(name: str, columns: Sequence[str]) -> list[list[Any]]:
        """An absent file or cell gives None."""
        return [[record.get(column) for column in columns] for record in joined(name)]

    steps, blocks = description["feature_steps"], {}
    for step in steps:
        names = _listed(steps[step]["provides"])
        values = np.array(table("feature_values", names), dtype=float)
        values[(values == MISSING) | np.isinf(values)] = np.nan
        costs = np.nan_to_num(np.array(table("feature_costs", [step]), dtype=float)).clip(min=0)
        presolved = np.array([row == ["presolved"] for row in table("feature_runstatus", [step])])
        blocks[step] = Block(names, values, costs[:, 0], presolved)
    if all(np.isnan(block.values).all() for block in blocks.values()):
        raise TrainingError(f"{folder}: feature_values.arff has no value of any feature step")
    labels = [{"SAT": 1, "UNSAT": 0}.get(s, np.nan) for (s,) in table("ground_truth", ["satunsat"])]
    data = Dataset(
        [Entry("", 0, name, "") for name in instances],
        [Member(name) for name in algorithms],
        times.clip(max=cutoff),
        times <= cutoff,
        np.zeros(times.shape, bool),
        np.array(labels, dtype=float),
        blocks,
        cutoff,
        penalty=10,
        resumes=False,
    )
    fold_of = np.array(table("cv", ["fold"]), dtype=float)[:, 0]
    fold_of = _fold_numbers(data) if np.isnan(fold_of).all() else np.nan_to_num(fold_of)
    return Scenario(data, {step: _with_requirements(step, steps) for step in steps}, fold_of)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _with_requirements(wanted: str, steps: Record) -> list[str]:
    found = [wanted]
    for step in found:
        found += [each for each in _listed(steps[step].get("requires")) if each not in found]
    return found


def _records(path: Path) -> list[Record]:
    try:
        content = arff.loads(path.read_text(encoding="utf-8-sig", errors="replace"))
    except arff.ArffException as error:
        raise TrainingError(f"{path}: {error}") from None
    names = [name for name, _ in content["attributes"]]
    return [dict(zip(names, row, strict=True)) for row in content["data"]]


def _fold_numbers(data: Dataset) -> Array:
    numbers = np.zeros(len(data.entries), int)
    for number, (_, held) in enumerate(folds(data.groups), 1):
        numbers[held] = number
    return numbers


def write_scenario(data: Dataset, folder: Path) -> None:
    """A run that was capped below the cutoff, gave up or crashed has the status `other`."""
    folder.mkdir(parents=True, exist_ok=True)
    ids = [entry.name for entry in data.entries]
    if len(set(ids)) < len(ids):
        ids = [f"{entry.name} {entry.digest}" for entry in data.entries]

    def write(name: str, columns: list[tuple[str, Any]], rows: Iterable[Iterable[Any]]) -> None:
        attributes = [("instance_id", "STRING"), ("repetition", "NUMERIC"), *columns]
        lines = [[instance, 1, *rest] for instance, *rest in rows]
        text = arff.dumps({"relation": name, "attributes": attributes, "data": lines})
        (folder / f"{name}.arff").write_text(text, encoding="utf-8", errors="backslashreplace")

    def by_instance(name: str, columns: Iterable[str], kind: Any, cells: Array) -> None:
        rows = ([instance, *row] for instance, row in zip(ids, cells.tolist(), strict=True))
        write(name, [(column, kind) for column in columns], rows)

    blocks = data.blocks.values()
    names = [name for block in blocks for name in block.names]
    status = np.select([data.solved, data.seconds >= data.cutoff], ["ok", "timeout"], "other")
    write(
        "algorithm_runs",
        [("algorithm", "STRING"), ("runtime", "NUMERIC"), ("runstatus", RUN_STATUS)],
        (
            (ids[row], data.names[column], float(seconds), str(status[row, column]))
            for (row, column), seconds in np.ndenumerate(data.seconds)
        ),
    )
    by_instance("feature_values", names, "NUMERIC", data.features(data.blocks))
    by_instance("feature_costs", data.blocks, "NUMERIC", np.array([b.seconds for b in blocks]).T)
    solved = np.array([block.solved for block in blocks]).T
    by_instance("feature_runstatus", data.blocks, STEP_STATUS, np.where(solved, "presolved", "ok"))
    truth = np.array([[{1: "SAT", 0: "UNSAT"}.get(label)] for label in data.satisfiable])
    by_instance("ground_truth", ["satunsat"], ["SAT", "UNSAT"], truth)
    by_instance("cv", ["fold"], "NUMERIC", _fold_numbers(data)[:, None])
    description = {
        "scenario_id": folder.resolve().name,
        "performance_measures": ["runtime"],
        "performance_type": ["runtime"],
        "maximize": [False],
        "algorithm_cutoff_time": data.cutoff,
        "algorithm_cutoff_memory": "?",
        "features_cutoff_time": "?",
        "features_cutoff_memory": "?",
        "features_deterministic": names,
        "features_stochastic": [],
        "metainfo_algorithms": {
            member.name: {"configuration": member.fingerprint, "deterministic": True}
            for member in data.members
        },
        "number_of_feature_steps": len(blocks),
        "feature_steps": {group: {"provides": list(b.names)} for group, b in data.blocks.items()},
        "default_steps": list(data.blocks),
    }
    (folder / "description.txt").write_text(yaml.safe_dump(description), encoding="utf-8")
