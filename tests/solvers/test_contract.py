"""What holds for every entry of the shipped configuration."""

from pathlib import Path
from random import Random

import pytest

import drat
import fuzz
import portfolio
from portfolio.cnf.families import pigeonhole
from portfolio.cnf.generators import random_ksat
from portfolio.solvers.config import load_solvers
from support import SAT, UNSAT, brute_force, satisfies

SOLVERS = load_solvers()
PROVERS = [name for name, solver in SOLVERS.items() if solver.proves]
EDGES = [[], [[]], [[1], []], [[1]], [[1], [-1]], [[1, -1]], [[5, 5]], SAT, UNSAT]


@pytest.mark.parametrize("name", SOLVERS)
def test_answers_rightly_or_gives_up(name):
    solver, runner = SOLVERS[name], portfolio.Portfolio()
    if obstacle := solver.obstacle():
        pytest.skip(obstacle)
    for clauses in EDGES + [list(fuzz.ragged(Random(seed))) for seed in range(12)]:
        truth = brute_force(clauses)
        result = runner.solve(clauses, 30 if truth in solver.answers else 0.05, solver=name)
        assert result.satisfiable in ((truth,) if solver.complete else (truth, None))
        assert not result.satisfiable or satisfies(result.model, clauses)
        assert "crashed" not in [event.outcome for event in result.timeline]


def unsatisfiable_formulas():
    small = (fuzz.sample("varsat", seed)[0] for seed in range(150))
    yield from (f for f in small if f.variables < 45 and not fuzz.is_satisfiable(f))
    yield from (random_ksat(3, 70, 350, 0), pigeonhole(6, 5), [[]], [[1], [-1]], [[1, 1], [-1]])


@pytest.mark.parametrize("name", [*PROVERS, None])
def test_proofs_are_accepted(name):
    runner = portfolio.Portfolio()
    for formula in unsatisfiable_formulas():
        assert runner.solve(formula, proof="proof", solver=name).satisfiable is False
        assert drat.refutes(formula, Path("proof").read_bytes())
        Path("proof").unlink()


@pytest.mark.parametrize("name", PROVERS)
def test_a_proof_keeps_the_numbers_of_sparse_variables(name):
    clauses = [[literal * 50_000_000 for literal in clause] for clause in pigeonhole(6, 5)]
    portfolio.solve(clauses, proof="proof", solver=name)
    assert drat.refutes(clauses, Path("proof").read_bytes())


def test_the_checker_rejects_a_damaged_proof():
    formula = pigeonhole(6, 5)
    portfolio.solve(formula, proof="proof", solver="varsat")
    steps = [step + b"\0" for step in Path("proof").read_bytes().split(b"\0")[:-1]]
    half = len(steps) // 2
    assert drat.refutes(formula, b"".join(steps))
    assert not drat.refutes(formula, b"".join(steps[:half]))
    assert not drat.refutes(formula, b"".join(steps[half:]))
    assert not drat.refutes(list(formula)[1:], b"".join(steps))
    assert not drat.refutes(formula, b"0\n")
