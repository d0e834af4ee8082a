import shlex
import subprocess
import sys
from pathlib import Path

import race
from support import COMMAND, ROOT, SAT, UNSAT, write

OURS = f"ours={shlex.join(COMMAND)} solve {{cnf}}"


def run_race(*commands, timeout=60):
    words = [sys.executable, ROOT / "tools/race.py", "formulas", "--out=table.csv"]
    words += [f"--timeout={timeout}", *(f"--command={command}" for command in commands)]
    return subprocess.run([*words, "--plot=cactus.png"], capture_output=True, text=True)


def statuses():
    return {(Path(r.formula).stem, r.command): r.status for r in race.load(Path("table.csv"))}


def test_a_race_resumes_with_only_the_missing_runs():
    write(SAT, "formulas/sat.cnf")
    assert run_race(OURS).returncode == 0
    before = race.load(Path("table.csv"))
    write(UNSAT, "formulas/unsat.cnf")
    assert "| all | ours | 2/2 |" in run_race(OURS).stdout
    assert race.load(Path("table.csv"))[:1] == before
    assert statuses() == {("sat", "ours"): "SAT", ("unsat", "ours"): "UNSAT"}
    assert Path("cactus.png").read_bytes().startswith(b"\x89PNG")


def test_a_timeout_counts_twice_its_limit():
    write(SAT, "formulas/sat.cnf")
    assert "| all | idle | 0/1 | 0.400 |" in run_race("idle=sleep 60", timeout=0.2).stdout


def test_a_wrong_model_fails_the_race():
    write(SAT, "formulas/sat.cnf")
    assert run_race(r"liar=printf 's SATISFIABLE\nv -1 -2 -3 0\n'").returncode == 1
    assert statuses() == {("sat", "liar"): "WRONG"}


def test_a_contradiction_fails_the_race():
    write(SAT, "formulas/sat.cnf")
    assert "sat.cnf" in run_race(OURS, "liar=sh -c 'exit 20'").stderr
