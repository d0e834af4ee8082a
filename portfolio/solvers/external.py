"""`command:` entries: any program that speaks the SAT Competition's format."""

import os
import re
from functools import cached_property
lazy import shutil
lazy import zlib

from portfolio.cnf.answer import EXIT_CODE, Answer, give_up
from portfolio.engines import Job
from portfolio.errors import OutputError
from portfolio.solvers.base import EntryError, Solver
from portfolio.solvers.processes import describe_exit, run_program
lazy from portfolio.cnf.output import parse_output
lazy from portfolio.cnf.writer import write_dimacs

PLACEHOLDER = r"\{(cnf|proof|seed)\}"


class External(Solver):
    kind = "command"
    spawns = True

    def __init__(self, command: object, folder: str) -> None:
        """A program's relative path counts from `folder`, where the configuration is."""
        if not isinstance(command, list) or not command:
            raise EntryError("command", 'expected a list such as [my-solver, -q, "{cnf}"]')
        for word in command:
            if type(word) not in (str, int):
                raise EntryError("command", f'{word!r} is not text; quote it, as in "{{cnf}}"')
        self.target, *self.arguments = map(str, command)
        self.program = os.path.expanduser(self.target)
        if os.sep in self.program:
            self.program = os.path.join(folder, self.program)
        if not any("{cnf}" in word for word in self.arguments):
            raise EntryError("command", 'no argument holds "{cnf}"')
        self.proves = any("{proof}" in word for word in self.arguments)

    def identity(self) -> str:
        return f"{[self.target, *self.arguments]} {self._checksum}"

    @cached_property
    def _checksum(self) -> str:
        """Stands for the version, which programs have no common way to tell."""

        try:
            with open(shutil.which(self.program) or self.program, "rb") as file:
                return f"{zlib.crc32(file.read()):08x}"
        except OSError:
            return "unread"

    def obstacle(self) -> str:

        return "" if shutil.which(self.program) else f"no program {self.target!r} can be run"

    def solve(self, job: Job) -> Answer:

        os.mkdir(job.scratch, 0o700)
        path = os.path.join(job.scratch, "formula.cnf")
        with open(path, "wb") as file:
            write_dimacs(job.formula, file)
        values = {"cnf": path, "proof": job.proof or os.devnull, "seed": str(job.seed)}
        words = [re.sub(PLACEHOLDER, lambda found: values[found[1]], w) for w in self.arguments]
        names = range(job.formula.variables + 1)
        answer, code = run_program([self.program, *words], lambda out: parse_output(out, names))
        if isinstance(answer, OutputError):
            raise OutputError(f"{answer} ({describe_exit(code)})")
        if answer.satisfiable is None:
            return give_up("it said UNKNOWN")
        # No check can catch a false UNSAT, so it counts only from a program that ended well.
        if answer.satisfiable is False and code not in (0, EXIT_CODE[False]):
            raise OutputError(f"it said UNSATISFIABLE but ended with {describe_exit(code)}")
        return answer
