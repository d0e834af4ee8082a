"""What needs no download. .ci/release builds and runs both submissions."""

import sys
from pathlib import Path

import pytest
import yaml

import make_submission
from portfolio.solvers.config import load_solvers
from portfolio.training import tables
from portfolio.training.dataset import from_store
from portfolio.training.store import Store
from support import ROOT

SHIPPED = ROOT / "solvers.yaml"


def make(monkeypatch, *words):
    def no_wheels(folder, *_):
        folder.mkdir()
        return ["numpy>=2"]

    monkeypatch.setattr(make_submission, "fetch_wheels", no_wheels)
    monkeypatch.setattr(sys, "argv", ["make_submission.py", *words])
    make_submission.main()


def test_it_holds_the_limits_and_describes_the_real_solvers(monkeypatch):
    make(monkeypatch, "out", "--timeout", "77", "--memory", "1000", "--python", "3.15")
    script = Path("out/run.sh").read_text()
    assert all(words in script for words in ("python3.15", "--timeout 77", "--memory 900"))
    assert "kissat404" in Path("out/description.md").read_text()
    assert Path("out/source/portfolio/models/default.model").is_file()
    assert not any(path.is_symlink() for path in Path("out").rglob("*"))


def test_own_engines_hand_on_to_no_other_solver():
    shipped = yaml.safe_load(SHIPPED.read_text())["solvers"]
    entries = make_submission.own_engines(shipped).values()
    assert {e["engine"] for e in entries} == {
        e["engine"] for e in shipped.values() if "engine" in e
    }
    assert {entry["then"] for entry in entries if "then" in entry} == {"varsat"}


def test_the_shipped_runs_suffice_to_refit_for_own_engines():
    entries = make_submission.own_engines(yaml.safe_load(SHIPPED.read_text())["solvers"])
    Path("own.yaml").write_text(yaml.safe_dump({"solvers": entries}))
    with Store(Path("runs.sqlite")) as store:
        formulas = tables.restore(store, ROOT / "models" / "runs")
        data = from_store(store, formulas, list(load_solvers("own.yaml").values()), 10)
    assert data.solved.any(axis=0).all()


def test_a_folder_with_files_is_left_alone(monkeypatch):
    Path("mine.txt").write_text("mine")
    with pytest.raises(SystemExit):
        make(monkeypatch, ".")
    assert list(Path().iterdir()) == [Path("mine.txt")]
