"""Plain, obviously right helpers that share no code with the product."""

import json
import subprocess
import sys
import time
from itertools import product
from pathlib import Path

from hypothesis import strategies

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "portfolio"]
SAT = [[1, 2], [-1, 2], [-2, 3]]
UNSAT = [[1, 2], [-1, 2], [1, -2], [-1, -2]]
KISSAT = {"pysat": "kissat404"}

literals = strategies.integers(-7, 7).filter(bool)
small_formulas = strategies.lists(strategies.lists(literals, min_size=1, max_size=4), max_size=30)


def variables_of(clauses):
    return max((abs(literal) for clause in clauses for literal in clause), default=0)


def satisfies(model, clauses):
    true = set(model)
    return not any(-each in true for each in true) and all(true & set(c) for c in clauses)


def models_of(clauses, variables=None):
    choices = [(-v, v) for v in range(1, (variables or variables_of(clauses)) + 1)]
    return (model for model in product(*choices) if satisfies(model, clauses))


def brute_force(clauses):
    return next(models_of(list(clauses)), None) is not None


def as_literals(model):
    return [v if value == 1 else -v for v, value in enumerate(model)][1:]


def dimacs(clauses):
    clauses = list(clauses)
    lines = [" ".join(map(str, [*clause, 0])) + "\n" for clause in clauses]
    return f"p cnf {variables_of(clauses)} {len(clauses)}\n" + "".join(lines)


def write(clauses, name="formula.cnf"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dimacs(clauses))
    return path


def configure(name="solvers.yaml", /, **solvers):
    Path(name).write_text(json.dumps({"solvers": solvers}))
    return name


def run(*words, **keywords):
    done = subprocess.run(
        [*COMMAND, *map(str, words)], capture_output=True, text=True, timeout=200, **keywords
    )
    assert "Traceback" not in done.stderr
    return done


def start(*words, **keywords):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *map(str, words)], **pipes | keywords)


def answer_of(output, code):
    """The status and model of an output that keeps to the competition's format."""
    lines = output.splitlines()
    assert all(line[:2] in ("c ", "s ", "v ") and len(line) <= 4096 for line in lines)
    (status,) = [line[2:] for line in lines if line.startswith("s ")]
    assert code == {"SATISFIABLE": 10, "UNSATISFIABLE": 20, "UNKNOWN": 0}[status]
    values = [int(word) for line in lines if line.startswith("v ") for word in line.split()[1:]]
    assert values[-1:] == ([0] if status == "SATISFIABLE" else [])
    return status, values[:-1]


def status_of(done):
    return answer_of(done.stdout, done.returncode)[0]


def refusal(done):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    return done.stderr


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value
