"""CSV in which users' text stays text: a spreadsheet would run a cell that starts with `=`."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TextIO

from portfolio.dispatch.files import replacing

GUARD = "'"
GUARDED = ("=", "+", "-", "@", "\t", "\r", "\n", GUARD)


class Writer:
    def __init__(self, file: TextIO) -> None:
        self._writer = csv.writer(file)

    def write(self, row: Iterable[object]) -> None:
        self._writer.writerow(
            GUARD + cell if isinstance(cell, str) and cell.startswith(GUARDED) else cell
            for cell in row
        )


def open_table(path: Path, mode: str) -> TextIO:
    encoding = "utf-8-sig" if mode == "r" else "utf-8"
    return open(path, mode, encoding=encoding, errors="surrogateescape", newline="")  # type: ignore[return-value]


def write_table(path: Path, rows: Iterable[Iterable[object]]) -> None:
    writer = Writer(text := io.StringIO())
    for row in rows:
        writer.write(row)
    with replacing(path) as file:
        file.write(text.getvalue().encode(errors="surrogateescape"))


def read_table(path: Path) -> Iterator[dict[str, str]]:
    with open_table(path, "r") as file:
        rows = ([cell.removeprefix(GUARD) for cell in row] for row in csv.reader(file))
        header = next(rows, [])
        yield from (dict(zip(header, row, strict=False)) for row in rows if row)
