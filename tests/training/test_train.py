import json
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from pathlib import Path

import pytest

from inject_faults import faulty
from portfolio.cnf.families import pigeonhole
from portfolio.cnf.generators import random_ksat
from portfolio.dispatch import modelfile
from portfolio.training import aslib
from support import KISSAT, SAT, configure, refusal, run, start, wait_for, write

SOLVERS = {"kissat": KISSAT, "walk": {"engine": "walk"}, "counting": {"engine": "counting"}}
TRAIN = "train", "data", "--out", "my.model", "--cutoff", 0.3, "--config", "solvers.yaml"
MARKUP = "<script>alert(1)<script>"


def write_data(count):
    configure(**SOLVERS)
    for i in range(count):
        write(random_ksat(3, 2000 + 50 * i, 8000 + 200 * i, i), f"data/random/={MARKUP}{i}.cnf")
        write(pigeonhole(14 + i, 13 + i), f"data/pigeons/{MARKUP}{i}.cnf")


def stored_runs():
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect("file:my.sqlite?mode=ro", uri=True)) as db,
    ):
        return set(db.execute("SELECT * FROM runs"))
    return set()


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("trained"))
        write_data(8)
        Path("data/broken.cnf").write_text("p cnf 1 2\n1 0\n")
        done = run(*TRAIN, "--json", "--export-csv", "tables", "--export-aslib", "scenario")
    assert done.returncode == 0, done.stderr
    return folder, done


@pytest.fixture
def trained(original):
    shutil.copytree(original[0], ".", dirs_exist_ok=True)
    return original[1]


def test_the_portfolio_beats_each_solver(trained):
    result = json.loads(trained.stdout)
    assert result["formulas"] == result["portfolio"]["solved"] == 16
    assert result["gap_closed"] > 50
    assert "Skipped" in trained.stderr
    assert "broken.cnf" in trained.stderr
    assert "Warning" not in trained.stderr
    words = write(pigeonhole(41, 40)), "--model", "my.model", "--config", "solvers.yaml"
    assert "answered by counting" in run("solve", *words).stdout


def test_the_report_stands_alone_and_keeps_names_as_text(trained):
    page = Path("my.html").read_text()
    assert "The folds are random" in page
    assert "&lt;script&gt;" in page
    assert "<script" not in page
    assert page.count('src="') == page.count('src="data:') == 3


def test_a_new_solver_costs_only_its_own_runs(trained):
    before = stored_runs()
    Path("data/pigeons").rename("data/moved")
    configure(**SOLVERS, parity={"engine": "parity"})
    assert run(*TRAIN).returncode == 0
    assert before < stored_runs()
    assert len(stored_runs() - before) == 16


def test_tables_refit_with_no_formula(trained):
    shutil.rmtree("data")
    done = run("train", "--import-csv", "tables", "--out", "again.model", *TRAIN[4:], "--json")
    assert json.loads(done.stdout)["oracle"] == pytest.approx(
        json.loads(trained.stdout)["oracle"], abs=1e-4
    )


def test_the_exported_scenario_reads_back(trained):
    data = aslib.read_scenario(Path("scenario")).data
    assert (data.seconds.shape, data.solved.any(axis=1).all()) == ((16, 3), True)
    done = run("train", "--aslib", "scenario", "--cross-validate", "--json")
    assert json.loads(done.stdout)["gap_closed"] > 50


def test_evaluate(trained):
    write(pigeonhole(30, 29), "new/a.cnf")
    shutil.copy(next(Path("data/pigeons").iterdir()), "new/b.cnf")
    done = run("evaluate", "my.model", "new", "--config", "solvers.yaml", "--json")
    result = json.loads(done.stdout)
    assert (result["portfolio"]["solved"], result["seen_in_training"]) == (2, 1)


def test_a_killed_training_resumes(no_litter):
    write_data(3)
    with start(*TRAIN) as process:
        wait_for(lambda: len(stored_runs()) > 3)
        process.kill()
    before = stored_runs()
    assert run(*TRAIN).returncode == 0
    assert before < stored_runs()


def test_one_formula_gives_a_model_that_runs_the_best_solver():
    write(SAT, "data/only.cnf")
    configure(kissat=KISSAT, never=faulty("hang"))
    assert run(*TRAIN).returncode == 0
    assert modelfile.load("my.model").policy.members == ("kissat",)
    assert "the model runs <b>kissat" in Path("my.html").read_text()


def test_solvers_that_disagree_stop_the_training():
    write(SAT, "data/only.cnf")
    liar = {"command": [sys.executable, "-c", "print('s UNSATISFIABLE')", "{cnf}"]}
    configure(kissat=KISSAT, liar=liar)
    done = run(*TRAIN, "--cutoff", 10)
    assert done.returncode == 1
    assert "kissat found a model, but liar says UNSAT" in done.stderr
    assert not Path("my.model").exists()


def test_another_file_is_not_replaced():
    write(SAT, "data/only.cnf")
    assert "not a model" in refusal(run("train", "data", "--out", "data/only.cnf"))


@pytest.mark.filterwarnings("ignore")
def test_a_cluster_that_loses_a_worker():
    import psutil
    from distributed import Client, LocalCluster

    write_data(4)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster):
        with start(*TRAIN, "--scheduler", cluster.scheduler_address, "--json") as process:
            wait_for(lambda: len(stored_runs()) > 3)
            psutil.Process(cluster.workers[0].pid).kill()
            output, _ = process.communicate()
        assert json.loads(output)["formulas"] == 8
        assert len(stored_runs()) == 24
        words = "--scheduler", cluster.scheduler_address, "--proofs", "proofs"
        assert "1 UNSATISFIABLE" in run("batch", write(pigeonhole(5, 4)), *words).stdout
