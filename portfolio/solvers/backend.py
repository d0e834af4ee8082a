"""`pysat:` entries: the solvers that come with python-sat."""

from collections.abc import Mapping
lazy from importlib.util import find_spec

import pysat
lazy from pysat.solvers import Solver as PySat
lazy from pysat.solvers import SolverNames

from portfolio.cnf.answer import UNSATISFIABLE, Answer, satisfied_by
from portfolio.engines import Job
from portfolio.solvers.base import EntryError, Solver, unknown
lazy from portfolio.solvers import native

NATIVE = ("kissat404", "cadical300")


class BackEnd(Solver):
    kind = "pysat"

    def __init__(self, target: object, options: Mapping[str, object]) -> None:
        self.target = _canonical_name(target)
        self.proves = self.target in NATIVE
        self.options: dict[str, int] = {}
        for name, value in sorted(options.items()):
            if not self.proves:
                raise EntryError("options", f"only {' and '.join(NATIVE)} take options")
            if not native.BACK_ENDS[self.target].has_option(name):
                raise EntryError(f"options.{name}", f"{self.target} has no such option")
            if not isinstance(value, int) or abs(value) >= 2**31:
                raise EntryError(f"options.{name}", f"expected an integer, found {value!r}")
            self.options[name] = int(value)

    def identity(self) -> str:
        if self.target in NATIVE:  # Their names hold their versions.
            return f"{self.target} {self.options}"
        return f"{self.target} {pysat.__version__} {self.options}"

    def obstacle(self) -> str:
        if self.target != "cms":
            return ""

        return "" if find_spec("pycryptosat") else "pycryptosat is not installed"

    def preload(self) -> None:
        _ = native.BACK_ENDS

    def solve(self, job: Job) -> Answer:
        if self.target in NATIVE:
            return native.BACK_ENDS[self.target]().solve(job, self.options)

        solver = PySat(name=self.target)
        for clause in job.formula:
            if not clause:
                return UNSATISFIABLE
            solver.add_clause(clause)
        if not solver.solve():
            return UNSATISFIABLE
        values = bytes([False, *(literal > 0 for literal in solver.get_model() or ())])
        return satisfied_by(values.ljust(job.formula.variables + 1, b"\0"))


def _canonical_name(name: object) -> str:
    if name in (*NATIVE, "minisat22", "cms"):  # spares an import at start-up
        return str(name)

    families = [names for key, names in vars(SolverNames).items() if not key.startswith("_")]
    for names in families:
        if name in names:
            return "cms" if "cms" in names else names[-1]
    raise EntryError("pysat", unknown("back end", name, [names[-1] for names in families]))
