import csv
from pathlib import Path

import pytest

import drat
from portfolio.cnf.generators import random_ksat
from support import SAT, UNSAT, refusal, run, write

pytestmark = pytest.mark.usefixtures("no_litter")


def rows():
    with open("results.csv", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def test_one_row_for_each_formula_with_its_model_or_proof():
    write(SAT, "data/a.cnf"), write(UNSAT, "data/b.cnf"), write(SAT, "=c.cnf")
    Path("data/bad.cnf").write_text("nonsense")
    done = run("batch", "data", "=c.cnf", "--jobs", 2, "--models", "kept", "--proofs", "kept")
    a, b, bad, _ = rows().values()
    assert list(rows()) == ["data/a.cnf", "data/b.cnf", "data/bad.cnf", "'=c.cnf"]
    assert (done.returncode, bad["status"]) == (1, "ERROR")
    assert run("check", "data/a.cnf", a["model"]).returncode == 0
    assert drat.refutes(UNSAT, Path(b["proof"]).read_bytes())


def test_resuming_solves_only_what_changed_or_gets_more_time():
    write(SAT, "data/same.cnf"), write(SAT, "data/changed.cnf")
    write(random_ksat(3, 900, 4100, 0), "data/hard.cnf")
    run("batch", "data", "--timeout", 0.5)
    before = rows()
    write(UNSAT, "data/changed.cnf")
    run("batch", "data", "--timeout", 0.6)
    assert rows()["data/same.cnf"] == before["data/same.cnf"]
    assert rows()["data/changed.cnf"]["status"] == "UNSATISFIABLE"
    assert rows()["data/hard.cnf"]["timeout"] == "0.6"


def test_another_table_is_not_replaced():
    Path("results.csv").write_text("my,data\n")
    assert "choose another --out" in refusal(run("batch", write(SAT)))
    assert Path("results.csv").read_text() == "my,data\n"
