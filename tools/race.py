#!/usr/bin/env python3
"""Races commands on formulas, into a table that it resumes; prints solved counts and PAR-2.

    race.py DIR --out table.csv -c 'ours=portfolio solve {cnf}' -c 'kissat=/path/kissat -q {cnf}'

Each command gets a clean, unpacked file and cores of its own, and is timed as a whole process.
Its verdict is its exit code or its `s` line. Models are checked, and proofs if there is a checker.
"""

import argparse
import os
import queue
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from tqdm import tqdm

from portfolio.cnf.dimacs import read
from portfolio.cnf.instance import Instance
from portfolio.cnf.output import check_model, parse_output
from portfolio.cnf.writer import write_dimacs
from portfolio.errors import OutputError
from portfolio.training.sources import Source, find
from portfolio.training.spreadsheet import Writer, open_table, read_table
lazy from portfolio.training.charts import cactus

SOLVED = ("SAT", "UNSAT")
ENDED = os.WEXITED | os.WNOWAIT


class Row(NamedTuple):
    formula: str
    command: str
    timeout: float
    status: str  # SAT, UNSAT, TIMEOUT, UNKNOWN or WRONG
    seconds: float
    megabytes: float
    checked: str  # model, proof, or nothing

    @property
    def par2(self) -> float:
        return self.seconds if self.status in SOLVED else 2 * self.timeout


class Timing(NamedTuple):
    code: int | None  # None at the timeout
    seconds: float
    megabytes: float


def timed(words: Sequence[str], output: Path, timeout: float) -> Timing:
    """Memory is the peak of the tree's proportional set size, sampled ever less often."""
    with output.open("wb") as file:
        started = time.perf_counter()
        process = psutil.Popen(words, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
    waiter = threading.Thread(target=os.waitid, args=(os.P_PID, process.pid, ENDED))
    waiter.start()
    peak, ended = 0, False
    try:
        while not ended and (seconds := time.perf_counter() - started) < timeout:
            waiter.join(min(0.03 + seconds / 10, 0.5, timeout - seconds))
            if not (ended := not waiter.is_alive()):
                with suppress(psutil.Error):
                    tree = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_full_info().pss for member in tree))
        seconds = time.perf_counter() - started
    finally:
        for member in [] if ended else [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                member.kill()
        waiter.join()
        code = process.wait()
    return Timing(code if ended else None, round(min(seconds, timeout), 4), round(peak / 2**20, 1))


def verdict(timing: Timing, output: Path, instance: Instance) -> tuple[str, str]:
    if timing.code is None:
        return "TIMEOUT", ""
    lines = [line for line in output.read_bytes().splitlines() if line.startswith((b"s ", b"v "))]
    if timing.code == 20 or b"s UNSATISFIABLE" in lines:
        return "UNSAT", ""
    if timing.code != 10 and b"s SATISFIABLE" not in lines:
        return "UNKNOWN", ""
    if not any(line.startswith(b"v ") for line in lines):
        return "SAT", ""
    try:
        with output.open("rb") as file:
            check_model(instance, parse_output(file, instance.names).model)
    except OutputError:
        return "WRONG", "model"
    return "SAT", "model"


def race_on(
    source: Source, commands: Mapping[str, str], timeout: float, checker: str | None
) -> Iterable[Row]:
    instance = read(source.path)
    with tempfile.TemporaryDirectory() as folder:
        cnf, proof, output = (Path(folder, name) for name in ("formula.cnf", "proof", "output"))
        with cnf.open("wb") as file:
            write_dimacs(instance.formula, file)
        instance = instance._replace(names=range(instance.formula.variables + 1))
        for name, command in commands.items():
            words = [word.format(cnf=cnf, proof=proof) for word in shlex.split(command)]
            timing = timed(words, output, timeout)
            status, checked = verdict(timing, output, instance)
            if checker and status == "UNSAT" and "{proof}" in command:
                report = subprocess.run([checker, cnf, proof], capture_output=True).stdout
                status, checked = "UNSAT" if b"s VERIFIED" in report else "WRONG", "proof"
            proof.unlink(missing_ok=True)
            yield Row(source.name, name, timeout, status, *timing[1:], checked)


def load(table: Path) -> list[Row]:
    kinds = Row.__annotations__.items()
    records = read_table(table) if table.exists() else ()
    return [Row(*(kind(record[name]) for name, kind in kinds)) for record in records]


def race(arguments: argparse.Namespace, sources: list[Source], commands: dict[str, str]) -> None:
    done = {(row.formula, row.command, row.timeout) for row in load(arguments.out)}
    cores = sorted(os.sched_getaffinity(0))
    if arguments.jobs * arguments.cores > len(cores):
        sys.exit(f"race.py: there are only {len(cores)} cores")
    free: queue.SimpleQueue[list[int]] = queue.SimpleQueue()
    for job in range(arguments.jobs):
        free.put(cores[job * arguments.cores : (job + 1) * arguments.cores])
    lock = threading.Lock()

    def work(source: Source) -> None:
        keys = {name: (source.name, name, arguments.timeout) for name in commands}
        todo = {name: commands[name] for name, key in keys.items() if key not in done}
        for row in race_on(source, todo, arguments.timeout, arguments.checker) if todo else ():
            with lock, open_table(arguments.out, "a") as file:
                for line in [row] if file.tell() else [Row._fields, row]:
                    Writer(file).write(line)

    # A thread's affinity passes to the processes that it starts.
    pool = ThreadPoolExecutor(
        arguments.jobs, initializer=lambda: os.sched_setaffinity(0, free.get())
    )
    try:
        list(tqdm(pool.map(work, sources), total=len(sources), unit="formula", disable=None))
    finally:
        pool.shutdown(cancel_futures=True)


def summarise(title: str, rows: Sequence[Row]) -> None:
    """Ratios are to the first command."""
    by_command: defaultdict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_command[row.command].append(row)
    scores = {name: sum(r.par2 for r in runs) / len(runs) for name, runs in by_command.items()}
    for name, runs in by_command.items():
        solved = sum(run.status in SOLVED for run in runs)
        ratio = scores[name] / next(iter(scores.values()))
        peak = max(run.megabytes for run in runs)
        cells = title, name, f"{solved}/{len(runs)}", f"{scores[name]:.3f}", f"{ratio:.2f}", peak
        print("|", " | ".join(map(str, cells)), "|")


def faults(rows: Sequence[Row]) -> list[str]:
    statuses: defaultdict[str, set[str]] = defaultdict(set)
    for row in rows:
        statuses[row.formula].add(row.status)
    return [name for name, seen in statuses.items() if "WRONG" in seen or seen >= {*SOLVED}]


def plot(rows: Sequence[Row], path: Path) -> None:

    times: defaultdict[str, list[float]] = defaultdict(list)
    for row in rows:
        times[row.command] += [row.seconds] * (row.status in SOLVED)
    cactus(times).savefig(path)


def main() -> int:
    formatter = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=formatter)
    parser.add_argument("places", nargs="+", type=Path, help="folders, lists or formulas")
    parser.add_argument("--root", type=Path, help="where a list's paths start")
    parser.add_argument("--command", "-c", action="append", required=True, metavar="NAME=COMMAND")
    parser.add_argument("--out", type=Path, required=True, help="the table")
    parser.add_argument("--timeout", type=float, default=10)
    parser.add_argument("--jobs", type=int, default=1, help="formulas at a time")
    parser.add_argument("--cores", type=int, default=1, help="for each command")
    parser.add_argument("--checker", help="drat-trim, for the commands with {proof}")
    parser.add_argument("--plot", type=Path, help="write a cactus plot")
    arguments = parser.parse_args()
    commands = {name: line for name, _, line in (c.partition("=") for c in arguments.command)}
    sources = find(arguments.places, arguments.root)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no command outlives it
    race(arguments, sources, commands)

    table = {
        (r.formula, r.command): r for r in load(arguments.out) if r.timeout == arguments.timeout
    }
    rows = [table[source.name, name] for source in sources for name in commands]
    print("| Formulas | Command | Solved | PAR-2 | Ratio | Peak MB |\n|---|---|---|---|---|---|")
    tops = {source.name: Path(source.name).parts[0] for source in sources}
    parts = sorted(set(tops.values()))
    for part in parts if 1 < len(parts) < len(sources) else ():
        summarise(part, [row for row in rows if tops[row.formula] == part])
    summarise("all", rows)
    if arguments.plot:
        plot(rows, arguments.plot)
    for name in (wrong := faults(rows)):
        print(f"Wrong or contradicting answers on {name}", file=sys.stderr)
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
