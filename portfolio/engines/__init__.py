"""The built-in engines. Each public module here is one, named in solvers.yaml by `engine:`.

An engine module has:

- `Options`, a named tuple whose fields are annotated with their choices or range;
- `TRAITS`, which says what it can do;
- `solve(job, options)`, which returns an `Answer`, or a `Handoff` if it is a transform;
- optionally `glance(job)`, as `Solver.glance` describes.

Every configured module is imported at start-up, so each imports its kernels lazily.
"""

from collections.abc import Callable
from typing import NamedTuple

from portfolio.cnf.formula import Formula


class Traits(NamedTuple):
    version: int  # raised whenever its runtimes change, so that stored runs are not reused
    satisfies: bool = True
    refutes: bool = True
    proves: bool = False
    transforms: bool = False
    gives_up: bool = True


class Job(NamedTuple):
    formula: Formula
    seed: int = 0
    proof: str | None = None  # where a solver that proves writes its DRAT proof
    scratch: str = ""  # a folder that the solver may create; it is removed afterwards


class Handoff(NamedTuple):
    """A formula that is satisfiable exactly when the job's is, and the way back for its models."""

    formula: Formula
    restore: Callable[[bytes], bytes]
