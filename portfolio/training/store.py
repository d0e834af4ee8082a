"""The SQLite store of features and runs. Each is committed alone, so a kill loses none."""

import json
import sqlite3
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from portfolio.errors import TrainingError
from portfolio.features.catalogue import GROUPS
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
CREATE TABLE files (checksum TEXT PRIMARY KEY, formula TEXT NOT NULL, literals INTEGER NOT NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Entry(NamedTuple):
    """A training formula."""

    digest: str
    literals: int
    name: str
    group: str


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
        # With a log, a commit survives a killed process and need not wait for the disk.
        self._query("PRAGMA journal_mode = WAL")
        self._query("PRAGMA synchronous = NORMAL")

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

    def groups(self, digest: str) -> dict[str, StoredGroup]:
        """Those of today's versions, by name."""
        select = "SELECT name, version, features, seconds, verdict FROM features WHERE formula = ?"
        return {
            name: StoredGroup(json.loads(values), seconds, {1: True, 0: False}.get(verdict))
            for name, version, values, seconds, verdict in self._query(select, digest)
            if name in GROUPS and GROUPS[name].version == version
        }

    def add_groups(self, digest: str, groups: Mapping[str, StoredGroup]) -> None:
        insert = "INSERT OR REPLACE INTO features VALUES (?, ?, ?, ?, ?, ?)"
        for name, (values, *rest) in groups.items():
            text = json.dumps(values, separators=(",", ":"))
            self._query(insert, digest, name, GROUPS[name].version, text, *rest)

    def file(self, checksum: str) -> tuple[str, int] | None:
        """The digest and literal count of the formula in a file with these bytes."""
        rows = self._query("SELECT formula, literals FROM files WHERE checksum = ?", checksum)
        return rows[0] if rows else None

    def add_file(self, checksum: str, digest: str, literals: int) -> None:
        self._query("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", checksum, digest, literals)

    def setting(self, name: str, first: float) -> float:
        """A value that is fixed the first time it is asked for."""
        self._query("INSERT OR IGNORE INTO settings VALUES (?, ?)", name, first)
        return self._query("SELECT value FROM settings WHERE name = ?", name)[0][0]
