#!/usr/bin/env python3
"""Times the command and the Python interface beside their peers, and prints a table."""

import argparse
import gzip
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from pysat.solvers import Kissat404

import portfolio
from make_formulas import BENCHMARK_SEED, save, unrolled_circuit
from portfolio.cnf.dimacs import read
from portfolio.cnf.generators import random_ksat
from portfolio.dispatch.lineup import Lineup
from portfolio.training.spreadsheet import Writer
from race import timed

Row = tuple[str, float, str, float | None]  # the case, our figure, the peer and its figure
COMMAND = Path(sys.executable).with_name("portfolio")


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        action()
        times.append(time.perf_counter() - started)
    return median(times)


def wall(*words: object, repeats: int = 1) -> float:
    def run() -> None:
        done = subprocess.run([*map(str, words)], capture_output=True)
        assert done.returncode in (0, 10, 20), done.stderr

    return seconds(run, repeats)


def start(folder: Path, _: str) -> Iterator[Row]:
    save(random_ksat(3, 20, 60, 0), path := folder / "trivial.cnf")
    pairs = [(wall(COMMAND, "solve", path), wall(sys.executable, "-c", "pass")) for _ in range(41)]
    ours, bare = map(median, zip(*pairs, strict=True))
    yield "trivial formula, s", ours, "python -c pass", bare

    def load_and_predict() -> object:
        return (lineup := Lineup()).odds(len(lineup.policy.stages), {}).estimates()

    yield "load the model and predict, s", seconds(load_and_predict), "", None


def large(folder: Path, kissat: str) -> Iterator[Row]:
    formulas = {
        "random": random_ksat(3, 1_000_000, 2_500_000, BENCHMARK_SEED),
        "circuit": unrolled_circuit(1_050_000, BENCHMARK_SEED),
    }
    for name, formula in formulas.items():
        save(formula, path := folder / "large.cnf")
        label = f"{name}, {path.stat().st_size / 1e6:.0f} MB"
        commands = [str(COMMAND), "solve", str(path)], [kissat, "-q", str(path)]
        runs = [[timed(words, folder / "out", 600) for words in commands] for _ in range(3)]
        for field, unit in ((1, "s"), (2, "peak MB")):
            ours, theirs = (median(run[side][field] or 0 for run in runs) for side in (0, 1))
            yield f"{label}, {unit}", ours, "kissat", theirs
    for clauses in (2_500_000, 25_000_000):
        save(random_ksat(3, 1_000_000, clauses, BENCHMARK_SEED), path)
        size = path.stat().st_size / 1e6
        yield f"read {size:.0f} MB, MB/s", size / seconds(partial(read, path), 3), "", None


def many(folder: Path, kissat: str) -> Iterator[Row]:
    formulas = [random_ksat(3, 100, 350, BENCHMARK_SEED + i) for i in range(1000)]
    for number, formula in enumerate(formulas):
        save(formula, folder / "easy" / f"{number}.cnf")
    lists = [list(formula) for formula in formulas]

    def directly() -> None:
        for clauses in lists:
            with Kissat404(bootstrap_with=clauses) as solver:
                assert not solver.solve() or solver.get_model()

    ours = seconds(lambda: list(map(portfolio.Portfolio().solve, lists)))
    yield "1000 easy formulas through Portfolio, s", ours, "PySAT", seconds(directly)
    ours = wall(COMMAND, "batch", folder / "easy", "--jobs", 1, "--out", folder / "results.csv")
    loop = f'for f in "$1"/*.cnf; do {shlex.quote(kissat)} -q "$f"; done'
    theirs = wall("sh", "-c", loop, "sh", folder / "easy")
    yield "1000 easy formulas through batch, s", ours, "kissat loop", theirs


def width(folder: Path, kissat: str) -> Iterator[Row]:
    runner = portfolio.Portfolio()
    runner.predict([[1]])
    for clauses in (100, 100_000, 10_000_000):
        save(random_ksat(3, clauses // 2, clauses, BENCHMARK_SEED), plain := folder / "f.cnf")
        (packed := folder / "f.cnf.gz").write_bytes(gzip.compress(plain.read_bytes(), 1))
        with (output := folder / "out").open("wb") as file:
            subprocess.run([COMMAND, "solve", plain], stdout=file)
        for path in (plain, packed):
            label = f"{clauses} clauses, {'plain' if path == plain else 'gzip'}, s"
            theirs = wall(kissat, "-q", path)
            table = folder / f"{clauses}{path.suffix}.csv"
            yield f"solve, {label}", wall(COMMAND, "solve", path), "kissat", theirs
            yield f"batch, {label}", wall(COMMAND, "batch", path, "--out", table), "kissat", theirs
            yield f"solve(), {label}", seconds(partial(runner.solve, path)), "kissat", theirs
            yield f"check, {label}", wall(COMMAND, "check", path, output), "", None
            for name, call in (
                ("predict", runner.predict),
                ("features", portfolio.extract_features),
            ):
                yield f"{name}, {label}", wall(COMMAND, name, path), "", None
                yield f"{name}(), {label}", seconds(partial(call, path)), "", None


def print_rows(rows: Iterator[Row]) -> None:
    table = Writer(sys.stdout)
    table.write(["case", "ours", "peer", "theirs", "ratio"])
    for case, ours, peer, theirs in rows:
        beside = (f"{theirs:.4g}", f"{ours / theirs:.3g}") if theirs else ("", "")
        table.write([case, f"{ours:.4g}", peer, *beside])
        sys.stdout.flush()


def main() -> None:
    suites = {suite.__name__: suite for suite in (start, large, many, width)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=suites)
    parser.add_argument("--kissat", default="kissat", help="the native program")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        chosen = (suites[name] for name in arguments.suites)
        print_rows(row for suite in chosen for row in suite(Path(folder), arguments.kissat))


if __name__ == "__main__":
    main()
