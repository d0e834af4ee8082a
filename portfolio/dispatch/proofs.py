"""Brings the winner's proof, and no other, to the path that the user named."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import BinaryIO

from portfolio.dispatch.files import replacing
from portfolio.errors import ProofError
from portfolio.solvers.processes import scratch_path

EMPTY_CLAUSE = b"0\n"
CHUNK_BYTES = 1 << 20


class ProofTarget:
    """Each solver streams to a draft beside the path, so that the winner's is only renamed."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.is_stream = os.path.exists(path) and not os.path.isfile(path)
        self.folder = None if self.is_stream else os.path.dirname(os.path.realpath(path))
        if os.path.isdir(path) or path.endswith(os.sep):
            raise ProofError(f"{path}: the proof's path is a folder")
        with self._errors(), open(draft := self.draft(), "xb"):
            os.unlink(draft)

    def draft(self) -> str:
        return scratch_path(self.folder)

    def check_draft(self, draft: str) -> bool:
        """Whether it holds anything. If it cannot grow, its solver may have lost steps unseen."""
        with self._errors(), open(draft, "ab") as file:
            size = file.tell()
            file.write(bytes(1 << 13))
            file.truncate(size)
        return size > 0

    def deliver(self, draft: str | None, names: Sequence[int]) -> None:
        """With no draft, the formula holds the empty clause."""
        with self._errors():
            if draft and isinstance(names, range) and not self.is_stream:
                os.replace(draft, os.path.realpath(self.path))
                return
            with open(self.path, "wb") if self.is_stream else replacing(self.path) as target:
                if draft is None:
                    target.write(EMPTY_CLAUSE)
                    return
                with open(draft, "rb") as source:
                    if isinstance(names, range):
                        shutil.copyfileobj(source, target)
                    else:
                        _copy_renamed(source, target, names)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ProofError(f"{self.path}: cannot write the proof: {error.strerror}") from None


def _copy_renamed(source: BinaryIO, target: BinaryIO, names: Sequence[int]) -> None:
    """Give variables the user's numbers, and those that the proof adds some unused ones."""
    taken = set(names)
    unused = (name for name in count(1) if name not in taken)
    name_of = cache(lambda variable: names[variable] if variable < len(names) else next(unused))

    @cache
    def binary_literal(number: bytes) -> bytes:
        code = sum((byte & 127) << 7 * place for place, byte in enumerate(number))
        code = 2 * name_of(code >> 1) + (code & 1)
        *low, top = (code >> shift & 127 for shift in range(0, code.bit_length(), 7))
        return bytes([*(digit | 128 for digit in low), top])

    def binary_step(step: bytes) -> bytes:
        numbers = re.findall(rb"[\x80-\xff]*[\x01-\x7f]", step[1:])
        return step[:1] + b"".join(map(binary_literal, numbers)) + b"\0"

    def text_step(step: bytes) -> bytes:
        return re.sub(rb"\d+", lambda found: b"%d" % name_of(int(found[0])), step) + b"\n"

    pending = source.read(CHUNK_BYTES)
    end, rename = (b"\0", binary_step) if b"\0" in pending else (b"\n", text_step)
    while pending:
        chunk = source.read(CHUNK_BYTES)
        *steps, rest = (pending if chunk else pending.removesuffix(end) + end).split(end)
        target.writelines(map(rename, steps))
        pending = rest + chunk
