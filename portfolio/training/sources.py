"""Finds the formulas that folders and lists name."""

import csv
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from portfolio.errors import FormulaError, PortfolioError

FORMULA_NAME = re.compile(r"[^.].*\.(cnf|dimacs)(\.(gz|bz2|xz|lzma))?", re.IGNORECASE | re.DOTALL)


class Source(NamedTuple):
    path: Path
    name: str  # the path as the user wrote it
    group: str

    def checksum(self) -> str:
        try:
            with self.path.open("rb") as file:
                return "blake2-" + hashlib.file_digest(file, "blake2b").hexdigest()[:24]
        except OSError as error:
            raise FormulaError(f"{self.path}: {error.strerror}") from None


def find(places: Iterable[Path], root: Path | None = None) -> list[Source]:
    """Each formula once. A list's paths count from `root`, or else from the list's own folder."""
    found: dict[Path, Source] = {}
    for place in places:
        sources = list(_in_place(place, root))
        if not sources:
            raise PortfolioError(f"{place}: no formula here (*.cnf or *.dimacs, or compressed)")
        for source in sources:
            found.setdefault(source.path.absolute(), source)
    return list(found.values())


def _in_place(place: Path, root: Path | None) -> Iterator[Source]:
    if place.is_dir():
        yield from _in_folder(place)
    elif place.suffix.lower() in (".csv", ".txt"):
        for name, group in _listed(place):
            yield Source((root or place.parent) / name, name, group or str(Path(name).parent))
    else:
        yield Source(place, str(place), str(place.parent))


def _in_folder(top: Path) -> Iterator[Source]:
    seen = set()
    for folder, below, names in os.walk(top, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            below.clear()
            continue
        seen.add(real)
        below.sort()
        for name in filter(FORMULA_NAME.fullmatch, sorted(names)):
            yield Source(Path(folder, name), os.path.join(folder, name), folder)


def _listed(path: Path) -> list[tuple[str, str]]:
    """A .txt list has a path on each line; a .csv list has the columns path and group."""
    with path.open(encoding="utf-8-sig", errors="surrogateescape", newline="") as file:
        if path.suffix.lower() == ".txt":
            return [(line.strip(), "") for line in file if line.strip()]
        try:
            header, *rows = [[cell.strip() for cell in row] for row in csv.reader(file)] or [[]]
        except csv.Error as error:
            raise PortfolioError(f"{path}: {error}") from None
    columns = [cell.lower() for cell in header]
    if "path" not in columns:
        raise PortfolioError(
            f"{path}: expected the header 'path,group', found {','.join(header)!r}"
        )
    records = [dict(zip(columns, row, strict=False)) for row in rows]
    return [(record["path"], record.get("group", "")) for record in records if record.get("path")]
