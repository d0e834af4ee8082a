import gzip
import json
import os
import pty
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import drat
from portfolio.cnf.families import pigeonhole, tseitin
from portfolio.cnf.generators import random_ksat
from support import (
    COMMAND,
    KISSAT,
    ROOT,
    SAT,
    UNSAT,
    answer_of,
    configure,
    dimacs,
    refusal,
    run,
    satisfies,
    start,
    status_of,
    write,
)

pytestmark = pytest.mark.usefixtures("no_litter")
HARD = random_ksat(3, 900, 4100, 0)


@pytest.mark.parametrize("name", ["a.cnf", 'it\'s "a" b.cnf', "-a.cnf", "$(x)\n.cnf"])
def test_a_model_in_the_competition_format(name):
    formula = random_ksat(3, 3000, 9000, 0)
    done = run("solve", "--", write(formula, name))
    _, model = answer_of(done.stdout, done.returncode)
    assert sorted(map(abs, model)) == list(range(1, 3001))
    assert satisfies(model, formula)


def test_compressed_standard_input():
    Path("packed").write_bytes(gzip.compress(dimacs(UNSAT).encode()))
    with open("packed") as file:
        done = run("solve", "-", "--quiet", stdin=file)
    assert (done.stdout, done.returncode) == ("s UNSATISFIABLE\n", 20)


def test_json():
    found = json.loads(run("solve", write(SAT), "--json").stdout)
    assert satisfies(found["model"], SAT)
    assert found["timeline"][0]["name"] == found["solver"]


@pytest.mark.parametrize(
    "formula", [pigeonhole(26, 25), tseitin(120, 4, 1, 5), random_ksat(3, 20_000, 83_000, 5)]
)
def test_the_shipped_model_finds_the_specialist(formula):
    done = run("solve", write(formula), "--timeout", 100)
    assert status_of(done) != "UNKNOWN"
    assert "warning" not in done.stdout


def test_the_options_that_it_prints_repeat_the_answer():
    first = run("solve", write(random_ksat(3, 2000, 8200, 0)), "--seed", 4)
    words = shlex.split(re.search("to repeat it: (.*)", first.stdout)[1])
    again = run("solve", "formula.cnf", *words)
    assert answer_of(first.stdout, 10) == answer_of(again.stdout, 10)


def test_a_long_solve_says_what_it_predicted_and_ran():
    done = run("solve", write(HARD), "--timeout", 2.5)
    assert status_of(done) == "UNKNOWN"
    assert re.search(r"P\(satisfiable\) = .*\nc predicted: .*kissat", done.stdout)
    assert done.stderr == ""


def test_progress_on_a_terminal():
    ours, theirs = pty.openpty()
    with start("solve", write(HARD), stderr=theirs) as process:
        shown = os.read(ours, 200)
        process.terminate()
        assert process.communicate()[0].endswith("s UNKNOWN\n")
    os.close(ours), os.close(theirs)
    assert b"running" in shown


def test_an_easy_formula_imports_nothing_heavy():
    words = [sys.executable, "-X", "importtime", *COMMAND[1:], "solve", write(SAT)]
    imports = subprocess.run(words, capture_output=True, text=True).stderr
    assert "portfolio.dispatch" in imports
    assert not re.search(r"\b(numpy|psutil|pysolvers|sklearn|scipy)\b", imports)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.cnf"], "missing.cnf: No such file"),
        (["."], "Is a directory"),
        (["formula.cnf", "--timeout", "soon"], "expected a number"),
        (["formula.cnf", "--timeout", "nan"], "expected a number"),
        (["formula.cnf", "--jobs", "0"], "expected an integer"),
        (["formula.cnf", "--solver", "kisat"], "did you mean 'kissat'"),
        (["formula.cnf", "--model", "formula.cnf"], "not a portfolio model"),
        (["formula.cnf", "--config", "none.yaml"], "none.yaml: No such file"),
        (["formula.cnf", "--proof", "formula.cnf"], "would overwrite the formula"),
        (["formula.cnf", "--proof", "no/folder"], "cannot write the proof"),
    ],
)
def test_refusals(words, cause):
    write(SAT)
    assert cause in refusal(run("solve", *words))
    assert Path("formula.cnf").read_text() == dimacs(SAT)


def test_with_no_model_the_schedule_is_fixed():
    done = run("solve", write(pigeonhole(21, 20)), "--model", "absent.model")
    assert status_of(done) == "UNSATISFIABLE"
    assert "fixed schedule: there is no model" in done.stdout


def test_an_unseen_solver_gets_time():
    config = configure(kissat=KISSAT, mine={"engine": "counting", "options": {"iterations": 99}})
    done = run("solve", write(pigeonhole(31, 30)), "--config", config)
    assert re.search("never seen mine.*portfolio train", done.stdout)
    assert "answered by mine" in done.stdout


def test_an_external_solver_with_a_proof():
    command = [*COMMAND, "solve", "--solver", "varsat", "{cnf}", "--proof", "{proof}"]
    config = configure(mine={"command": command})
    write(formula := pigeonhole(5, 4))
    assert run("solve", "formula.cnf", "--config", config, "--proof", "out").returncode == 20
    assert drat.refutes(formula, Path("out").read_bytes())
    assert run("solve", write(SAT), "--config", config).returncode == 10


def test_an_unproved_refutation_does_not_count():
    done = run("solve", write(pigeonhole(9, 8)), "--solver", "counting", "--proof", "out")
    assert status_of(done) == "UNKNOWN"
    assert "no solver that writes a proof" in done.stdout


@pytest.mark.parametrize("formula", [SAT, HARD])
def test_no_partial_proof_is_left(formula):
    assert run("solve", write(formula), "--proof", "out", "--timeout", 0.5).returncode in (0, 10)
    assert not Path("out").exists()


def test_check():
    write(SAT)
    assert (
        run("check", "formula.cnf", "-", input=run("solve", "formula.cnf").stdout).returncode == 0
    )
    for output, cause in [
        ("s SATISFIABLE\nv 1 2 -3 0\n", "clause 3: -2 3 0"),
        ("s SATISFIABLE\nv 2 3 -3 0\n", "both values"),
        ("s SATISFIABLE\n", "it has no model"),
        ("s UNSATISFIABLE\n", "no model to check"),
    ]:
        assert cause in refusal(run("check", "formula.cnf", "-", input=output))


def test_solvers():
    config = configure(kissat=KISSAT, gone={"command": ["no-such-program", "{cnf}"]})
    kissat, gone = json.loads(run("solvers", "--config", config, "--json").stdout)
    assert (kissat["available"], kissat["proofs"], kissat["model"]) == (True, True, "known")
    assert (gone["available"], gone["proofs"], gone["model"]) == (False, False, "unseen")
    assert "no-such-program" in run("solvers", "--config", config).stdout


def test_predict():
    found = json.loads(run("predict", write(random_ksat(3, 300, 1600, 0)), "--json").stdout)
    assert found["probability"] < 0.5
    assert found["runtimes"]["lookahead"]["chance"] > found["runtimes"]["walk"]["chance"]
    assert "lookahead" in dict(found["plan"])
    assert "Plan: " in run("predict", "formula.cnf").stdout


def test_features():
    done = run("features", write(SAT), "missing.cnf", write(UNSAT, "=b.cnf"), "--json")
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["features"]["clauses"], second["features"]["clauses"]) == (3, 4)
    assert first["costs"]["size"] > 0
    assert (done.returncode, done.stderr.count("missing.cnf")) == (1, 1)
    assert "\n'=b.cnf,2.0,4.0," in run("features", "=b.cnf", "--csv", "--groups", "size").stdout


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.cnf")), ids=str)
def test_examples(example):
    assert status_of(run("solve", example)) != "UNKNOWN"
