"""Every engine against CaDiCaL and brute force, under random options."""

from random import Random

import pytest

import fuzz
from portfolio.cnf.answer import UNSATISFIABLE
from portfolio.engines import Job
from portfolio.solvers.builtin import Engine
from support import as_literals, brute_force, satisfies


@pytest.mark.parametrize("engine", fuzz.MAKERS)
def test_agrees_with_cadical(engine):
    answers = [answer for _, _, answer in fuzz.trials(engine, range(2000))]
    assert sum(map(fuzz.did_work, answers)) > len(answers) / 2


@pytest.mark.parametrize("engine", fuzz.MAKERS)
def test_agrees_with_brute_force(engine):
    checked = 0
    for formula, _, answer in fuzz.trials(engine, range(2000, 2500)):
        if formula.variables <= 10 and answer.satisfiable is not None:
            assert answer.satisfiable == brute_force(formula)
            assert not answer.satisfiable or satisfies(as_literals(answer.model), formula)
            checked += 1
    assert checked


def test_the_fuzzer_catches_a_false_refutation(monkeypatch):
    monkeypatch.setattr(Engine, "solve", lambda *_: UNSATISFIABLE)
    with pytest.raises(AssertionError, match="varsat is wrong"):
        list(fuzz.trials("varsat", range(50)))


@pytest.mark.parametrize("engine", ["varsat", "lookahead", "walk", "survey"])
def test_a_seed_repeats_its_run(engine):
    formula = fuzz.random_ksat(3, 150, 480, Random(engine).getrandbits(9))
    solver = Engine(engine, {}, None)
    first, again, *others = (solver.solve(Job(formula, seed)) for seed in (1, 1, 2, 3))
    assert first.satisfiable
    assert first == again
    assert engine == "lookahead" or first not in others  # there, a seed only breaks ties
