"""Reads DIMACS files, plain or compressed."""

import io
import os
import sys
from codecs import BOM_UTF8
from collections.abc import Iterator
from importlib import import_module
lazy import lzma
lazy import zlib

from portfolio.cnf.instance import Instance, numbered
from portfolio.cnf.scanner import Scanner
from portfolio.errors import FormulaError

CHUNK_BYTES = 1 << 18
# An archive that unpacks to more than both of these is refused. Real formulas stay far below.
MAX_EXPANSION, FREE_MEGABYTES = 250, 128
DECOMPRESSORS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma", b"\x5d\x00\x00": "lzma"}
BARE_RETURNS = "the lines end in a bare CR, which ends no comment; save the file with LF or CRLF"


def read(path: str | os.PathLike[str], relaxed: bool = False) -> Instance:
    """Read a file, or standard input for `-`. With `relaxed`, missing clauses are no error."""
    label = "standard input" if path == "-" else os.fspath(path)
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            return parse(file, relaxed)
    except FormulaError as error:
        raise FormulaError(f"{label}: {error}") from None
    except OSError as error:
        raise FormulaError(f"{label}: {error.strerror}") from None
    except MemoryError:
        raise FormulaError(f"{label}: the formula does not fit in memory") from None


def parse(stream: io.BufferedIOBase, relaxed: bool = False) -> Instance:
    scanner, returns = Scanner(), False
    for index, chunk in enumerate(_text_chunks(stream)):
        scanner.feed(chunk if index else chunk.removeprefix(BOM_UTF8))
        returns = returns or b"\r" in chunk
    last_line = scanner.line
    scanner.feed(b"\n")
    try:
        warnings = tuple(_reconcile_with_header(scanner, relaxed))
    except FormulaError as error:
        cause = BARE_RETURNS if returns and last_line == 1 else error
        raise FormulaError(f"line {last_line}: {cause}") from None
    return numbered(scanner.formula, max(scanner.declared_variables, scanner.highest), warnings)


def _reconcile_with_header(scanner: Scanner, relaxed: bool) -> Iterator[str]:
    """Close the last clause and yield warnings. Refuse what may be a truncated file."""
    declared = scanner.declared_clauses
    if declared < 0:
        raise FormulaError("the file ends with no 'p cnf' header")
    if unclosed := scanner.clause_is_open():
        scanner.close_clause()
        yield "the last clause has no closing 0"
    found = len(scanner.formula)
    if found != declared:
        mismatch = f"the header declares {declared} clauses but the file has {found}"
        if (found < declared or unclosed) and not relaxed:
            raise FormulaError(f"{mismatch}; it may be cut short (--relaxed takes it as it is)")
        yield mismatch
    if scanner.highest > scanner.declared_variables:
        yield (
            f"the header declares {scanner.declared_variables} variables "
            f"but the file uses variable {scanner.highest}"
        )


def _text_chunks(stream: io.BufferedIOBase) -> Iterator[bytes]:
    head = stream.read(CHUNK_BYTES)
    for magic, module in DECOMPRESSORS.items():
        if head.startswith(magic):
            yield from _decompressed(_Rewound(head, stream), module)
            return
    yield head
    while chunk := stream.read(CHUNK_BYTES):
        yield chunk


def _decompressed(stream: _Rewound, module: str) -> Iterator[bytes]:

    try:
        with import_module(module).open(stream) as text:
            while chunk := text.read(CHUNK_BYTES):
                if text.tell() > max(FREE_MEGABYTES << 20, MAX_EXPANSION * stream.taken):
                    raise FormulaError(
                        f"the archive passes the limit of {FREE_MEGABYTES} MB and {MAX_EXPANSION} "
                        "times its own size; if it is a real formula, unpack it first"
                    )
                yield chunk
    except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
        raise FormulaError(f"the {module} stream is cut off or damaged ({error})") from None


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot seek."""

    def __init__(self, head: bytes, tail: io.BufferedIOBase) -> None:
        self._head = io.BytesIO(head)
        self._tail = tail
        self.taken = 0

    def read(self, size: int = -1) -> bytes:
        data = self._head.read(size) or self._tail.read(size)
        self.taken += len(data)
        return data
