"""A store's contents as CSV tables, and back, so that a model can be refitted with no run."""

from collections.abc import Sequence
from pathlib import Path

from portfolio.errors import TrainingError
from portfolio.features.catalogue import GROUPS, VERSIONS, feature_names
from portfolio.solvers.base import Solver
from portfolio.solvers.runs import Outcome, Run
from portfolio.training.spreadsheet import read_table, write_table
from portfolio.training.store import Entry, Store, StoredGroup

FORMULA_COLUMNS = ("digest", "literals_read", "path", "group")
VERDICTS = {True: "sat", False: "unsat", None: ""}


def export(store: Store, entries: Sequence[Entry], solvers: Sequence[Solver], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_table(
        folder / "solvers.csv",
        [("solver", "fingerprint"), *((s.name, s.fingerprint) for s in solvers)],
    )
    runs: list[Sequence[object]] = [("digest", "solver", "outcome", "seconds")]
    formulas: list[Sequence[object]] = [
        [*FORMULA_COLUMNS, *(c for g in GROUPS for c in _columns(g))]
    ]
    for entry in entries:
        stored, groups = store.runs(entry.digest), store.groups(entry.digest)
        for solver in solvers:
            if run := stored.get(solver.fingerprint):
                runs.append((entry.digest, solver.name, run.outcome.value, round(run.seconds, 5)))
        formulas.append([*entry, *(cell for g in GROUPS for cell in _cells(g, groups.get(g)))])
    write_table(folder / "runs.csv", runs)
    write_table(folder / "formulas.csv", formulas)


def restore(store: Store, folder: Path) -> list[Entry]:
    """Add what the store lacks, and give the tables' formulas."""
    try:
        fingerprints = {r["solver"]: r["fingerprint"] for r in read_table(folder / "solvers.csv")}
        for row in read_table(folder / "runs.csv"):
            if (fingerprint := fingerprints[row["solver"]]) not in store.runs(row["digest"]):
                run = Run(Outcome(row["outcome"]), float(row["seconds"]))
                store.add_run(row["digest"], fingerprint, run)
        entries = []
        for row in read_table(folder / "formulas.csv"):
            entries.append(
                Entry(row["digest"], int(row["literals_read"]), row["path"], row["group"])
            )
            lacking = GROUPS.keys() - store.groups(row["digest"]).keys()
            present = [
                group for group in GROUPS if group in lacking and row.get(_columns(group)[0])
            ]
            store.add_groups(row["digest"], {group: _group(group, row) for group in present})
    except (KeyError, ValueError) as error:
        raise TrainingError(f"{folder}: these are not exported tables ({error!r})") from None
    return entries


def _columns(group: str) -> list[str]:
    """The version is in the name, so that another version's values are not taken."""
    versioned = f"{group}_v{VERSIONS[group]}"
    return [f"{versioned}_seconds", f"{versioned}_answer", *feature_names([group])]


def _cells(group: str, stored: StoredGroup | None) -> list[object]:
    if stored is None:
        return [None] * len(_columns(group))
    values = [stored.values.get(name) for name in feature_names([group])]
    rounded = [None if value is None else float(f"{value:.7g}") for value in values]
    return [round(stored.seconds, 5), VERDICTS[stored.verdict], *rounded]


def _group(group: str, row: dict[str, str]) -> StoredGroup:
    seconds, answer, *names = _columns(group)
    values = {name: float(row[name]) if row[name] else None for name in names}
    verdict = {word: each for each, word in VERDICTS.items()}[row[answer]]
    return StoredGroup(values, float(row[seconds]), verdict)
