"""Streams a proof in binary DRAT, whose numbering of literals is that of our codes."""

from typing import Self

import cython
from cython.cimports.libc.stdint import int64_t
from cython.cimports.libcpp.vector import vector

BUFFER_BYTES = cython.declare(cython.int, 1 << 18)


@cython.final
@cython.cclass
class Proof:
    """With no path, it writes nothing."""

    def __init__(self, path: str | None = None) -> None:
        self.file = None if path is None else open(path, "wb")  # noqa: SIM115
        self.buffer = vector[cython.uchar]()
        self.filled = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.file is not None:
            with self.file:
                self.flush()

    def conclude(self) -> None:
        """Add the empty clause."""
        self.add(cython.NULL, 0)

    def flush(self) -> None:
        if self.file is not None and self.filled:
            self.file.write(cython.cast(cython.p_char, self.buffer.data())[: self.filled])
        self.filled = 0

    @cython.cfunc
    def add(self, codes: cython.p_int, size: cython.int) -> cython.int:
        return 0 if self.file is None else self.record(ord("a"), codes, size)

    @cython.cfunc
    def delete(self, codes: cython.p_int, size: cython.int) -> cython.int:
        return 0 if self.file is None else self.record(ord("d"), codes, size)

    @cython.cfunc
    def record(self, tag: cython.char, codes: cython.p_int, size: cython.int) -> cython.int:
        room: cython.size_t = BUFFER_BYTES + 5 * cython.cast(int64_t, size) + 2
        if self.buffer.size() < room:
            self.buffer.resize(room)
        out = self.buffer.data()
        at = self.filled
        out[at] = tag
        at += 1
        for code in codes[:size]:
            while code > 127:
                out[at] = code & 127 | 128
                code >>= 7
                at += 1
            out[at] = code
            at += 1
        out[at] = 0
        self.filled = at + 1
        if self.filled >= BUFFER_BYTES:
            self.flush()
        return 0
