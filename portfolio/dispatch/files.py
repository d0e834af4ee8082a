"""Writes a file whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from portfolio.errors import PortfolioError
from portfolio.solvers.processes import scratch_path


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    target = os.path.realpath(path)
    draft = scratch_path(os.path.dirname(target))
    try:
        with open(draft, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        raise PortfolioError(f"{path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            os.unlink(draft)
