#!/usr/bin/env python3
"""Solves formulas while solvers misbehave and signals arrive; fails if anything goes wrong."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil

import faulty_solver
import portfolio
from fuzz import is_satisfiable
from make_formulas import save
from portfolio.cnf.answer import EXIT_CODE, STATUS
from portfolio.cnf.formula import Formula
from portfolio.cnf.generators import random_ksat

MARK = "PORTFOLIO_FAULT_MARK"
PATIENCE = 30  # seconds after which a solve has hung
SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGKILL)


def faulty(fault: str) -> dict[str, list[str]]:
    return {"command": [sys.executable, "-S", faulty_solver.__file__, fault, "{cnf}"]}


def survivors(mark: str, patience: float = 0) -> list[psutil.Process]:
    """The processes that were started with this mark in their environment."""
    deadline = time.monotonic() + patience
    while True:
        everyone = psutil.process_iter(["environ"])
        found = [each for each in everyone if (each.info["environ"] or {}).get(MARK) == mark]
        if not found or time.monotonic() > deadline:
            return found
        time.sleep(0.02)


def by_command(random: Random, formula: Formula, folder: Path) -> tuple[str, bool | None]:
    save(formula, folder / "formula.cnf")
    stop = random.choice([None, "timeout", *SIGNALS])
    words = ["formula.cnf", "--config", "solvers.yaml", "--memory", "200", "--quiet"]
    words += ["--timeout", str(random.uniform(0, 0.15))] * (stop == "timeout")
    words += ["--jobs", str(random.randint(1, 2)), *random.choice([[], ["--proof", "proof"]])]
    with subprocess.Popen(
        [sys.executable, "-m", "portfolio", "solve", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        cwd=folder,
        env={**os.environ, MARK: folder.name, "TMPDIR": str(folder)},
    ) as process:
        if isinstance(stop, signal.Signals):
            with suppress(subprocess.TimeoutExpired):
                process.wait(random.uniform(0.05, 0.5))
            process.send_signal(stop)
        output = process.communicate(timeout=PATIENCE)[0]
    said = [verdict for verdict, word in STATUS.items() if f"s {word}" in output.splitlines()]
    killed = isinstance(stop, signal.Signals) and process.returncode in (-stop, 128 + stop)
    assert killed or [EXIT_CODE[verdict] for verdict in said] == [process.returncode], output
    verdict = said[0] if said else None
    assert killed or (folder / "proof").exists() == ("--proof" in words and verdict is False)
    assert stop or verdict is not None
    return f"command, {getattr(stop, 'name', stop) or 'undisturbed'}", verdict


def by_python(random: Random, formula: Formula, folder: Path) -> tuple[str, bool | None]:
    config, jobs = folder / "solvers.yaml", random.randint(1, 2)
    result = portfolio.solve(formula, PATIENCE, jobs, memory=200, config=config)
    assert result.satisfiable is not None
    return "python", result.satisfiable


def trial(seed: int) -> tuple[str, bool | None]:
    random = Random(seed)
    variables = random.randint(20, 190)
    formula = random_ksat(3, variables, round(4.26 * variables), seed)
    entries = {fault: faulty(fault) for fault in random.sample(list(faulty_solver.FAULTS), 3)}
    solvers = {**entries, "sound": {"pysat": "cadical300"}}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "solvers.yaml").write_text(json.dumps({"solvers": solvers}))
        kind, verdict = random.choice([by_command] * 3 + [by_python])(random, formula, folder)
        assert verdict in (None, is_satisfiable(formula)), "a wrong answer"
        assert not survivors(folder.name, patience=2), "a process is left"
        assert not list(folder.glob(".portfolio-*")), "a file is left"
    return kind, verdict


def held() -> tuple[int, int]:
    """The processes and descriptors of this program and its Python interface."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return len(family), sum(member.num_fds() for member in family)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000)
    # A background job would pass on an ignored SIGINT.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    portfolio.solve([[1]])
    before = held()
    counts = Counter(map(trial, range(parser.parse_args().count)))
    assert held() == before, "a process or descriptor is left"
    print("case,answered,no_answer")
    for kind in sorted({kind for kind, _ in counts}):
        print(f'"{kind}"', counts[kind, True] + counts[kind, False], counts[kind, None], sep=",")


if __name__ == "__main__":
    main()
