"""Reads solvers.yaml."""

import json
import os
import re
from typing import Any

lazy import yaml

from portfolio.errors import ConfigError
from portfolio.solvers.base import EntryError, Solver, unknown
from portfolio.solvers.builtin import Engine, engine_module
lazy from portfolio.solvers.backend import BackEnd
lazy from portfolio.solvers.external import External
lazy from portfolio.solvers.probes import Probe

PACKAGE = os.path.dirname(os.path.dirname(__file__))
SHIPPED = os.path.join(PACKAGE, "solvers.yaml")
PARSED = os.path.join(PACKAGE, "solvers.json")
KINDS = {"pysat": ["options"], "engine": ["options", "then"], "command": []}
COMMON_KEYS = ["answers", "enabled"]
VERDICTS = {"sat": True, "unsat": False}
# Stages that are not solvers appear in timelines under these names.
RESERVED = ("features", "reader")


def load_solvers(path: str | os.PathLike[str] | None = None) -> dict[str, Solver]:
    """Every entry by name, in the file's order. The default is PORTFOLIO_CONFIG, else ours."""
    path = os.fspath(path or os.environ.get("PORTFOLIO_CONFIG") or SHIPPED)
    try:
        entries = _entries(_document(path))
        return _Builder(entries, os.path.dirname(os.path.abspath(path))).build_all()
    except ConfigError as error:
        raise ConfigError(f"{path}: {error}") from None


def pick(solvers: dict[str, Solver], name: str) -> Solver:
    """The entry that a user asked for by name, enabled or not."""
    if name.startswith("features:"):
        return Probe(name.removeprefix("features:"))
    if name not in solvers:
        raise ConfigError(unknown("solver", name, list(solvers)))
    if obstacle := solvers[name].obstacle():
        raise ConfigError(f"solver {name!r} cannot run here: {obstacle}")
    return solvers[name]


def _document(path: str) -> Any:
    """Importing yaml would be a third of a small solve, so the build parses the shipped text."""
    try:
        with open(path, "rb") as file, open(PARSED, "rb") as parsed:
            text, (shipped, document) = file.read(), json.load(parsed)
    except OSError as error:
        raise ConfigError(error.strerror) from None
    return document if text == shipped.encode() else _parsed(text)


def _parsed(text: bytes) -> Any:

    class Loader(yaml.CSafeLoader):
        """YAML would let the last of two equal keys win in silence."""

        def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
            keys = [key.value for key, _ in node.value]
            for index, (key, _) in enumerate(node.value):
                if key.value in keys[:index]:
                    raise ConfigError(f"line {key.start_mark.line + 1}: {key.value!r} stands twice")
            return super().construct_mapping(node, deep)

    try:
        return yaml.load(text, Loader)
    except yaml.YAMLError as error:
        message = str(error).replace(' in "<byte string>",', " at")
        raise ConfigError(" ".join(message.split())) from None


def _entries(document: Any) -> dict[Any, Any]:
    if not isinstance(document, dict):
        raise ConfigError("expected the key 'solvers' at the top")
    for key in document:
        if key != "solvers":
            raise ConfigError(unknown("key", key, ["solvers"]))
    if not isinstance(document.get("solvers"), dict) or not document["solvers"]:
        raise ConfigError("key 'solvers': expected one or more named entries")
    return document["solvers"]


class _Builder:
    def __init__(self, entries: dict[Any, Any], folder: str) -> None:
        self.entries = entries
        self.folder = folder

    def build_all(self) -> dict[str, Solver]:
        return {name: self.build(name, ()) for name in self.entries}

    def build(self, name: Any, chain: tuple[str, ...]) -> Solver:
        """`chain` holds the entries whose `then` led here."""
        if not isinstance(name, str) or not re.fullmatch(r"\w[\w.+-]*", name) or name in RESERVED:
            raise ConfigError(
                f"entry {name!r}: a name is text of letters, digits and '_.+-', "
                f"other than {' and '.join(RESERVED)}"
            )
        entry = self.entries[name]
        try:
            solver = self.adapter(_kind(name, entry), entry, (*chain, name))
            solver.name = name
            solver.enabled = entry.get("enabled", True)
            if not isinstance(solver.enabled, bool):
                raise EntryError("enabled", f"expected true or false, found {solver.enabled!r}")
            if "answers" in entry:
                solver.answers = _answers(entry["answers"], solver)
        except EntryError as error:
            raise ConfigError(f"entry {name!r}, {error}") from None
        return solver

    def adapter(self, kind: str, entry: dict[str, Any], chain: tuple[str, ...]) -> Solver:
        options = entry.get("options", {})
        if not isinstance(options, dict) or not all(isinstance(key, str) for key in options):
            raise EntryError("options", "expected a mapping such as {name: value}")
        if kind == "pysat":
            return _back_end(entry[kind], options)
        if kind == "command":
            return External(entry[kind], self.folder)
        return Engine(entry[kind], options, self.successor(entry, chain))

    def successor(self, entry: dict[str, Any], chain: tuple[str, ...]) -> Solver | None:
        if not engine_module(entry["engine"]).TRAITS.transforms:
            if "then" in entry:
                raise EntryError("then", f"engine {entry['engine']} hands nothing on")
            return None
        if "then" not in entry:
            return _back_end("kissat404", {})
        if entry["then"] in chain:
            raise EntryError("then", f"a cycle: {' -> '.join([*chain, entry['then']])}")
        if entry["then"] not in list(self.entries):
            raise EntryError("then", unknown("entry", entry["then"], list(map(str, self.entries))))
        return self.build(entry["then"], chain)


def _back_end(name: object, options: dict[str, Any]) -> Solver:
    """Imported late: a submission of our own engines has no python-sat."""

    return BackEnd(name, options)


def _kind(name: str, entry: object) -> str:
    keys = list(entry) if isinstance(entry, dict) else []
    kinds = [key for key in keys if key in KINDS]
    allowed = [*kinds, *KINDS[kinds[0]]] if len(kinds) == 1 else [*KINDS, "options", "then"]
    for key in keys:
        if key not in allowed + COMMON_KEYS:
            raise EntryError(key, unknown("key", key, allowed + COMMON_KEYS))
    if len(kinds) != 1:
        raise ConfigError(f"entry {name!r}: expected exactly one of the keys {', '.join(KINDS)}")
    return kinds[0]


def _answers(words: object, solver: Solver) -> frozenset[bool]:
    if not isinstance(words, list) or not words or any(w not in list(VERDICTS) for w in words):
        raise EntryError("answers", f"expected [sat], [unsat] or [sat, unsat], found {words!r}")
    answers = frozenset(VERDICTS[word] for word in words)
    if not answers <= solver.answers:
        raise EntryError("answers", f"{solver.target} can only answer {solver.verdicts}")
    return answers
