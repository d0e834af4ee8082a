"""The model file: a line that names the format, a line of JSON, then raw arrays. No pickle.

The JSON holds all that presolving needs, so an easy formula is solved without numpy.
"""

import json
import os
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

lazy import numpy as np

from portfolio.dispatch.policy import Policy, Stage
from portfolio.errors import ModelError
lazy from portfolio.dispatch.files import replacing
lazy from portfolio.hardness.model import Hierarchy

MAGIC = b"portfolio-model"
FORMAT_VERSION = 1
ALIGNMENT = 8
DIGEST_DIGITS = 10


class Model(NamedTuple):
    policy: Policy
    fingerprints: Mapping[str, str]  # of the solvers, in the order of the hierarchies' columns
    versions: Mapping[str, int]  # of the feature groups
    layouts: Sequence[Mapping[str, Any]]  # for each stage: its arrays' types, shapes and offsets
    formulas: str  # the starts of the training formulas' digests
    data: bytes

    def hierarchy(self, stage: int) -> Hierarchy:
        """The model that applies once this many stages are bought."""

        arrays = {
            name: np.ndarray(shape, kind, self.data, offset)
            for name, (kind, shape, offset) in self.layouts[stage - 1].items()
        }
        return Hierarchy.from_arrays(arrays)


def pack(
    policy: Policy,
    fingerprints: Mapping[str, str],
    versions: Mapping[str, int],
    hierarchies: Sequence[Hierarchy],
    digests: Sequence[str],
) -> Model:
    data = bytearray()
    layouts: list[dict[str, Any]] = []
    for hierarchy in hierarchies:
        layouts.append({})
        for name, array in hierarchy.arrays().items():
            layouts[-1][name] = array.dtype.str, array.shape, len(data)
            data += array.tobytes() + bytes(-array.nbytes % ALIGNMENT)
    formulas = " ".join(digest[:DIGEST_DIGITS] for digest in digests)
    return Model(policy, fingerprints, versions, layouts, formulas, bytes(data))


def beside(path: str | os.PathLike[str], suffix: str) -> str:
    """Where a model's store or report goes."""
    return os.fspath(path).removesuffix(".model") + suffix


def check_replaceable(path: str | os.PathLike[str]) -> None:
    """A mistyped path must not cost the user a file."""
    with suppress(FileNotFoundError), open(path, "rb") as file:
        if not MAGIC.startswith(file.read(len(MAGIC))):
            raise ModelError(f"{path}: this file is not a model, so it is not replaced")


def save(model: Model, path: str | os.PathLike[str]) -> None:

    policy = model.policy._asdict() | {"stages": [stage._asdict() for stage in model.policy.stages]}
    fields = model._asdict() | {"policy": policy}
    del fields["data"]
    header = json.dumps(fields).encode()
    body = header + b" " * (-(len(header) + 1) % ALIGNMENT) + b"\n" + model.data
    first = b"%s %d %08x" % (MAGIC, FORMAT_VERSION, zlib.crc32(body))
    with replacing(path) as file:
        file.write(first.ljust(4 * ALIGNMENT - 1) + b"\n" + body)


def load(path: str | os.PathLike[str]) -> Model:
    try:
        with open(path, "rb") as file:
            first = file.readline(64).split()
            if len(first) != 3 or first[0] != MAGIC or not first[1].isdigit():
                raise ModelError(f"{path}: not a portfolio model")
            if int(first[1]) != FORMAT_VERSION:
                raise ModelError(
                    f"{path}: the model has format {int(first[1])}, but this version of "
                    f"portfolio reads format {FORMAT_VERSION}"
                )
            # With no size given, the arrays would be copied once more.
            header, data = file.readline(), file.read(os.fstat(file.fileno()).st_size)
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}") from None
    if b"%08x" % zlib.crc32(data, zlib.crc32(header)) != first[2]:
        raise ModelError(f"{path}: the model is damaged or cut short (its checksum is wrong)")
    fields = json.loads(header)
    policy = Policy(**{key: _frozen(value) for key, value in fields["policy"].items()})
    return Model(**fields | {"policy": policy, "data": data})


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return Stage(**{key: _frozen(item) for key, item in value.items()})
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
