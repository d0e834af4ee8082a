"""Writes formulas and models as DIMACS text."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import cython
from cython.cimports.libcpp.string import string
from cython.cimports.portfolio.cnf.bits import decode
from cython.cimports.portfolio.cnf.formula import Formula

CHUNK_BYTES = cython.declare(cython.size_t, 1 << 18)
LINE_WIDTH = cython.declare(cython.size_t, 78)


def write_dimacs(formula: Formula, file: BinaryIO) -> None:
    """Write a file that the strictest reader takes: a true header, then a clause a line."""
    file.write(f"p cnf {formula.variables} {formula.count()}\n".encode())
    text = string()
    for clause in range(formula.count()):
        for code in formula.begin(clause)[: formula.size(clause)]:
            append_literal(cython.address(text), decode(code))
            text.push_back(ord(" "))
        text.append(b"0\n")
        if text.size() > CHUNK_BYTES:
            file.write(text)
            text.clear()
    file.write(text)


def value_lines(model: bytes, names: Sequence[int]) -> Iterator[bytes]:
    """The competition's `v` lines for a model, in chunks."""
    renumbered: cython.bint = not isinstance(names, range)
    text: string = b"v"
    line_start: cython.size_t = 0
    for variable in range(1, len(names)):
        name: cython.int = variable
        if renumbered:
            name = names[variable]
        text.push_back(ord(" "))
        append_literal(cython.address(text), name if model[variable] == 1 else -name)
        if text.size() - line_start > LINE_WIDTH - 12:
            text.push_back(ord("\n"))
            if text.size() > CHUNK_BYTES:
                yield text
                text.clear()
            line_start = text.size()
            text.push_back(ord("v"))
    text.append(b" 0\n")
    yield text


@cython.cfunc
def append_literal(text: cython.pointer[string], literal: cython.int) -> cython.int:
    digits = cython.declare(cython.char[12])
    first: cython.int = 12
    rest: cython.uint = abs(literal)
    while rest:
        first -= 1
        digits[first] = ord("0") + rest % 10
        rest //= 10
    digits[first - 1] = ord("-")
    first -= literal < 0
    text.append(cython.address(digits[first]), cython.cast(cython.size_t, 12 - first))
    return 0
