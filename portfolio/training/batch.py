"""Solves many formulas into a table. A row is written as soon as it is known, and is kept."""

import os
import zlib
from collections.abc import Sequence
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import NamedTuple

from portfolio.cnf.answer import STATUS
from portfolio.cnf.dimacs import read
from portfolio.cnf.writer import value_lines
from portfolio.dispatch.files import replacing
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.request import Request, Solution
from portfolio.dispatch.solving import solve
from portfolio.errors import FormulaError, PortfolioError
from portfolio.solvers.host import Shared
from portfolio.training.pool import Pool
from portfolio.training.sources import Source
from portfolio.training.spreadsheet import Writer, open_table, read_table, write_table

ERROR = "ERROR"


class Row(NamedTuple):
    file: str
    status: str
    seconds: str = ""
    solver: str = ""
    note: str = ""
    model: str = ""  # where it is kept, like the proof
    proof: str = ""
    timeout: str = ""
    checksum: str = ""


class Batch:
    def __init__(
        self, lineup: Lineup, request: Request, models: Path | None, proofs: Path | None
    ) -> None:
        self.lineup, self.request = Shared(lineup.loaded()), request
        self.models, self.proofs = models, proofs
        for folder in filter(None, (models, proofs)):
            folder.mkdir(parents=True, exist_ok=True)

    def run(self, sources: Sequence[Source], table: Path, pool: Pool) -> list[Row]:
        """The rows of `sources`. The table also keeps the rows that it had of other files."""
        rows = _read_rows(table)
        todo = [source for source in sources if not self._stands(rows.get(source.name), source)]
        for source in todo:
            rows.pop(source.name, None)
        write_table(table, [Row._fields, *rows.values()])
        with open_table(table, "a") as file:
            writer = Writer(file)
            for row in pool.each(lambda source: self._solve(source, pool), todo, "Solving"):
                rows[row.file] = row
                writer.write(row)
                file.flush()
        ours = [rows.pop(source.name) for source in sources]
        write_table(table, [Row._fields, *rows.values(), *ours])
        return ours

    def _stands(self, row: Row | None, source: Source) -> bool:
        """Whether an earlier row is for the same bytes, and gives all that is asked for now."""
        if row is None or row.status == ERROR or row.checksum != _checksum(source):
            return False
        if row.status == STATUS[None]:
            with suppress(ValueError):
                return float(row.timeout or inf) >= self.request.timeout
            return False
        wanted, kept = (
            (self.models, row.model) if row.status == STATUS[True] else (self.proofs, row.proof)
        )
        return wanted is None or (Path(kept).parent == wanted and os.path.exists(kept))

    def _solve(self, source: Source, pool: Pool) -> Row:
        # Files of one name may come from different folders.
        stem = f"{source.path.name[:100]}-{zlib.crc32(os.fsencode(source.name)):08x}"
        proof = self.proofs and self.proofs / f"{stem}.drat"
        request = self.request._replace(proof=str(proof.absolute()) if proof else None)
        checksum, path = _checksum(source), str(source.path.absolute())
        try:
            formula = read(path, request.relaxed) if pool.is_remote else path
            found: Solution = pool.call(solve, self.lineup, formula, request)
        except FormulaError as error:
            return Row(source.name, ERROR, note=str(error).removeprefix(f"{path}: "))
        satisfiable, values, reason = found.answer
        model = self.models / f"{stem}.out" if self.models and satisfiable else None
        if model:
            with replacing(model) as file:
                file.writelines([b"s SATISFIABLE\n", *value_lines(values, found.names)])
        return Row(
            source.name,
            STATUS[satisfiable],
            f"{found.seconds:.4f}",
            found.solver or "",
            "; ".join(filter(None, (reason, *found.notes))),
            str(model or ""),
            str(proof) if proof and satisfiable is False else "",
            "" if request.timeout == inf else f"{request.timeout:g}",
            checksum,
        )


def _checksum(source: Source) -> str:
    try:
        return source.checksum()
    except FormulaError:
        return ""


def _read_rows(table: Path) -> dict[str, Row]:
    """A row that a kill cut short is dropped."""
    if not table.exists():
        return {}
    with open_table(table, "r") as file:
        header = file.readline().strip()
    if not table.is_file() or header not in ("", ",".join(Row._fields)):
        raise PortfolioError(f"{table}: not a table of `portfolio batch`; choose another --out")
    whole = (record for record in read_table(table) if len(record) == len(Row._fields))
    return {record["file"]: Row(**record) for record in whole}
