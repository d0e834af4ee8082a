import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from pysat.formula import CNF, WCNF

import portfolio
from inject_faults import survivors
from portfolio.cnf.generators import random_ksat
from support import SAT, UNSAT, brute_force, satisfies, small_formulas, wait_for, write

HARD = random_ksat(3, 900, 4100, 0)
RUNNER = portfolio.Portfolio()


@given(small_formulas)
def test_agrees_with_brute_force(clauses):
    result = RUNNER.solve(clauses)
    assert result.satisfiable == brute_force(clauses)
    assert result.model is None or satisfies(result.model, clauses)


@pytest.mark.parametrize(
    "form",
    [
        write,
        lambda clauses: str(write(clauses)),
        lambda clauses: CNF(from_clauses=clauses),
        lambda clauses: (iter(clause) for clause in clauses),
        lambda clauses: list(map(set, clauses)),
        np.array,
    ],
)
def test_forms_of_a_formula(form, capfd):
    assert satisfies(portfolio.solve(form(SAT)).model, SAT)
    assert portfolio.solve(form(UNSAT)).satisfiable is False
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("clause", [[1, 0], [1.0], ["1"], [True], [2**31], [2**70], 3, "1 2", None])
def test_a_bad_clause_is_named(clause):
    with pytest.raises(portfolio.FormulaError, match="clause 2 "):
        RUNNER.solve([[1], clause])


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        (None, {}, "expected a path or clauses"),
        (WCNF(), {}, "soft clauses"),
        ("missing.cnf", {}, "No such file"),
        (SAT, {"timeout": -1}, "timeout"),
        (SAT, {"jobs": 1.5}, "jobs"),
        (SAT, {"solver": "nobody"}, "unknown solver"),
        (SAT, {"model": "missing.model"}, "no model"),
    ],
)
def test_errors_are_ours(formula, options, cause):
    with pytest.raises(portfolio.PortfolioError, match=cause):
        portfolio.solve(formula, **options)


def test_a_timeout_on_two_cores():
    handlers = [signal.getsignal(number) for number in signal.Signals]
    result = RUNNER.solve(HARD, timeout=1, jobs=2)
    assert (result.satisfiable, result.model, result.solver) == (None, None, None)
    assert sum(event.seconds for event in result.timeline) > 1.1
    assert handlers == [signal.getsignal(number) for number in signal.Signals]


def test_threads_share_a_portfolio():
    with ThreadPoolExecutor(3) as pool:
        models = [each.model for each in pool.map(RUNNER.solve, ([[-v]] for v in range(1, 30)))]
    assert [model[-1] for model in models] == list(range(-1, -30, -1))


def script(text):
    Path("script.py").write_text(f"import portfolio\n{text}\n")
    return subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE, text=True)


def test_in_a_pool_from_a_script_with_no_guard(no_litter):
    with script(
        "import multiprocessing\n"
        "portfolio.solve([[1]])\n"
        "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
        "    print([r.satisfiable for r in pool.map(portfolio.solve, [[[1]], [[1], [-1]]])])\n"
        "print(portfolio.solve([[1]]).model)"
    ) as process:
        assert process.stdout.read() == "[True, False]\n[1]\n"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_to_the_caller_ends_the_solvers(no_litter, number):
    write(HARD)
    with script(
        "try:\n    portfolio.solve('formula.cnf')\n"
        "except KeyboardInterrupt:\n    print(portfolio.solve([[1]]).model)"
    ) as process:
        wait_for(lambda: len(survivors(no_litter)) > 4)
        os.kill(process.pid, number)
        assert process.stdout.read() == ("[1]\n" if number == signal.SIGINT else "")


def test_features_and_prediction():
    assert portfolio.extract_features(SAT, "size").features["clauses"] == 3
    assert portfolio.predict(random_ksat(3, 5000, 19_000, 0)).probability > 0.5


def test_survey():
    biases = portfolio.survey([[1, 2], [1, -2], [-3, 2], [-3, -2]], rule="bp")
    assert biases[1].positive > 0.7 > 0.3 > biases[3].positive
    assert sum(biases[2]) == pytest.approx(1)
    with pytest.raises(portfolio.PortfolioError, match="unknown rule"):
        portfolio.survey(SAT, rule="guess")
