"""Reads a solver's output in the SAT Competition's format, and checks its model."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np

from portfolio.cnf.answer import STATUS, Answer
from portfolio.cnf.instance import Instance
from portfolio.errors import OutputError

UNASSIGNED = 2
PIECE_BYTES = 1 << 20
VERDICTS = {word.encode(): verdict for verdict, word in STATUS.items()}


def parse_output(stream: BinaryIO, names: Sequence[int]) -> Answer:
    """The answer that `stream` claims. Variables that its model leaves out are UNASSIGNED."""
    verdicts = set()
    assignment = _Assignment(names)
    for tag, words in _tagged_words(stream):
        if tag == b"v":
            assignment.add(words)
        elif (word := b" ".join(words)) in VERDICTS:
            verdicts.add(VERDICTS[word])
    if len(verdicts) != 1:
        raise OutputError("its `s` lines disagree" if verdicts else "it has no `s` line")
    verdict = verdicts.pop()
    return Answer(True, assignment.model()) if verdict else Answer(verdict)


def check_model(instance: Instance, model: bytes) -> None:
    index = instance.formula.falsified(model)
    if index is not None:
        clause = instance.formula.clause(index)
        shown = [f"{'-' * (literal < 0)}{instance.names[abs(literal)]}" for literal in clause[:10]]
        shown.append("..." if len(clause) > 10 else "0")
        raise OutputError(f"the model does not satisfy clause {index + 1}: {' '.join(shown)}")


def _tagged_words(stream: BinaryIO) -> Iterator[tuple[bytes, list[bytes]]]:
    """The words of `s` and `v` lines. A long line comes in pieces, so a flood costs no memory."""
    while piece := stream.readline(PIECE_BYTES):
        tag, *words = piece.removeprefix(b"\xef\xbb\xbf").split() or [b""]
        while len(piece) == PIECE_BYTES and not piece.endswith(b"\n"):
            cut = words.pop()[:32] if words and not piece[-1:].isspace() else b""
            if tag == b"v":
                yield tag, words
            piece = stream.readline(PIECE_BYTES)
            words = (cut + piece).split()
        if tag in (b"s", b"v"):
            yield tag, words


class _Assignment:
    def __init__(self, names: Sequence[int]) -> None:
        self._names = np.arange(len(names)) if isinstance(names, range) else np.asarray(names)
        self._given = np.zeros((2, len(names)), dtype=bool)  # false, true
        self._pending: list[bytes] = []
        self._begun = False

    def add(self, words: list[bytes]) -> None:
        self._pending += words
        if len(self._pending) > 100_000:
            self._flush()

    def _flush(self) -> None:
        try:
            literals = np.fromiter(map(int, self._pending), np.int64)
        except ValueError, OverflowError:
            raise OutputError("a `v` line holds something that is no literal") from None
        self._pending.clear()
        self._begun |= literals.size > 0
        variables = np.searchsorted(self._names, abs(literals)).clip(max=len(self._names) - 1)
        known = self._names[variables] == abs(literals)
        self._given[(literals[known] > 0).astype(int), variables[known]] = True

    def model(self) -> bytes:
        """The closing 0 may be missing, as it is from probSAT: the clauses show a cut-off model."""
        self._flush()
        if not self._begun:
            raise OutputError("it has no model")
        false, true = self._given
        if (both := false & true).any():
            raise OutputError(f"the model gives variable {self._names[both.argmax()]} both values")
        return np.where(false | true, true, UNASSIGNED).astype(np.uint8).tobytes()
