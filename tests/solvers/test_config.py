from pathlib import Path

import pytest

from portfolio import ConfigError
from portfolio.solvers.config import load_solvers
from support import KISSAT, configure


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{pysta: kissat404}", "entry 'x', key 'pysta'.*did you mean 'pysat'"),
        ("{pysat: kisat404}", "entry 'x', key 'pysat'.*did you mean 'kissat404'"),
        ("{pysat: kissat404, options: {nonsense: 1}}", "key 'options.nonsense'"),
        ("{pysat: cadical300, options: {nonsense: 1}}", "key 'options.nonsense'"),
        ("{pysat: minisat22, options: {a: 1}}", "key 'options'"),
        ("{pysat: kissat404, engine: walk}", "exactly one"),
        ("{pysat: kissat404, enabled: maybe}", "key 'enabled'"),
        ("{engine: wlak}", "did you mean 'walk'"),
        ("{engine: varsat, options: {rule: xyz}}", "key 'options.rule': expected one of"),
        ("{engine: varsat, options: {block: 0}}", "key 'options.block': expected an integer"),
        ("{engine: walk, answers: [unsat]}", "can only answer sat"),
        ("{engine: walk, then: x}", "hands nothing on"),
        ("{engine: parity, then: x}", "a cycle"),
        ("{engine: parity, then: y}", "key 'then': unknown entry"),
        ("{command: solver}", "expected a list"),
        ("{command: [solver]}", "no argument holds"),
        ("{command: [solver, {cnf}]}", "quote it"),
        ("{engine: walk}\n  x: {engine: walk}", "line 3: 'x' stands twice"),
        ("{engine: walk", "line"),
        ("", "exactly one"),
    ],
)
def test_errors_name_the_entry_and_the_key(entry, message):
    Path("solvers.yaml").write_text(f"solvers:\n  x: {entry}\n")
    with pytest.raises(ConfigError, match=f"^solvers.yaml: .*{message}"):
        load_solvers("solvers.yaml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_a_file_from_windows(encoding):
    Path("solvers.yaml").write_text("solvers:\r\n  x: {engine: walk}\r\n", encoding=encoding)
    assert list(load_solvers("solvers.yaml")) == ["x"]


def test_the_environment_changes_the_default(monkeypatch):
    monkeypatch.setenv("PORTFOLIO_CONFIG", configure(only=KISSAT))
    assert list(load_solvers()) == ["only"]


def test_a_fingerprint_follows_the_entry_and_not_its_name():
    tuned = KISSAT | {"options": {"stable": 0}}
    a, b, c = load_solvers(configure(a=KISSAT, b=KISSAT, c=tuned)).values()
    assert a.fingerprint == b.fingerprint != c.fingerprint


def test_a_program_that_changes_has_a_new_fingerprint():
    def fingerprint(text):
        Path("mine").write_text(text)
        return load_solvers(configure(x={"command": ["./mine", "{cnf}"]}))["x"].fingerprint

    assert fingerprint("one") == fingerprint("one") != fingerprint("two")
