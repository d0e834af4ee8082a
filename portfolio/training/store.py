"""The SQLite store of features and runs. Each is committed alone, so a kill loses none."""

import json
import sqlite3
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from portfolio.errors import TrainingError
from portfolio.solvers.runs import Outcome, Run

FORMAT_VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE runs (
    formula TEXT, solver TEXT, outcome TEXT NOT NULL, seconds REAL NOT NULL, note TEXT NOT NULL,
    PRIMARY KEY (formula, solver)
) WITHOUT ROWID;
CREATE TABLE features (
    formula TEXT, name TEXT, version INTEGER, features TEXT NOT NULL, seconds REAL NOT NULL,
    verdict INTEGER, PRIMARY KEY (formula, name, version)
);
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class StoredGroup(NamedTuple):
    values: Mapping[str, float | None]
    seconds: float
    verdict: bool | None  # what a probe found, if it solved the formula


class Store:
    """Keys are a formula's digest, and a solver's fingerprint or a group's name and version."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        try:
            self._connection = sqlite3.connect(
                path, timeout=60, isolation_level=None, check_same_thread=False
            )
        except sqlite3.Error as error:
            raise TrainingError(f"{path}: {error}") from None
        try:
            self._check_format()
        except TrainingError:
            self._connection.close()
            raise

    def _check_format(self) -> None:
        [(version,)] = self._query("PRAGMA user_version")
        if version == 0 and not self._query("SELECT 1 FROM sqlite_master"):
            self._connection.executescript(SCHEMA)
        elif version != FORMAT_VERSION:
            raise TrainingError(f"{self._path}: not a run store of format {FORMAT_VERSION}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._connection.close()

    def _query(self, statement: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(statement, values).fetchall()
        except sqlite3.Error as error:
            raise TrainingError(f"{self._path}: {error}") from None

    def runs(self, digest: str) -> dict[str, Run]:
        """By fingerprint."""
        select = "SELECT solver, outcome, seconds, note FROM runs WHERE formula = ?"
        return {key: Run(Outcome(o), *rest) for key, o, *rest in self._query(select, digest)}

    def add_run(self, digest: str, fingerprint: str, run: Run) -> None:
        insert = "INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?)"
        self._query(insert, digest, fingerprint, run.outcome.value, run.seconds, run.note)

    def group(self, digest: str, name: str, version: int) -> StoredGroup | None:
        select = (
            "SELECT features, seconds, verdict FROM features "
            "WHERE formula = ? AND name = ? AND version = ?"
        )
        for values, seconds, verdict in self._query(select, digest, name, version):
            return StoredGroup(json.loads(values), seconds, None if verdict is None else bool(verdict))
        return None

    def add_group(self, digest: str, name: str, version: int, group: StoredGroup) -> None:
        insert = "INSERT OR REPLACE INTO features VALUES (?, ?, ?, ?, ?, ?)"
        values = json.dumps(group.values, separators=(",", ":"))
        self._query(insert, digest, name, version, values, group.seconds, group.verdict)

    def setting(self, name: str, first: float) -> float:
        """A value that is fixed the first time it is asked for."""
        self._query("INSERT OR IGNORE INTO settings VALUES (?, ?)", name, first)
        return self._query("SELECT value FROM settings WHERE name = ?", name)[0][0]
