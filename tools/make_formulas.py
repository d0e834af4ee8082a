#!/usr/bin/env python3
"""Writes a named set of generated formulas to a folder, with a list of them in list.csv.

The benchmark sets use other seeds and sizes than the training set.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from tqdm import tqdm
lazy from cnfgen.clitools.cnfgen import cli

from portfolio.cnf import circuits, families
from portfolio.cnf.formula import Formula
from portfolio.cnf.generators import quasigroup_completion, random_ksat, small_world_colouring
from portfolio.cnf.writer import write_dimacs
from portfolio.search.probsat import ProbSat
from portfolio.training.spreadsheet import write_table

Recipe = tuple[str, str, Callable[[], Formula]]  # folder, group, maker
THRESHOLD = {3: 4.26, 4: 9.93, 5: 21.12, 6: 43.4, 7: 87.8}
BENCHMARK_SEED = 9_000
# By group, at sizes around those that Kissat can solve in seconds.
CNFGEN_TRAINING = {
    "dominating-set": ["domset 8 gnd 40 4", "domset 9 gnd 46 4", "domset 10 gnd 52 4"],
    "random-colouring": [
        *("kcolor 3 gnm 350 815", "kcolor 3 gnm 450 1048"),
        *("kcolor 4 gnm 110 484", "kcolor 4 gnm 125 550"),
    ],
    "even-colouring": ["ec gnd 15 6", "ec gnd 21 6"],
    "stone": ["stone 6 pyramid 6", "stone 7 pyramid 7", "stone 8 pyramid 7"],
    "pitfall": ["pitfall 28 4 10 5 4", "cpls 7 8 8"],
    "pigeonhole": [
        *("bphp 12 11", "bphp 13 12", "bphp 15 14"),
        *("php 6 5 -T xor 2", "php 24 23 5", "php 28 27 5"),
    ],
    "van-der-waerden": ["vdw 78 3 9", "vdw 97 3 10", "vdw 73 4 6", "vdw 134 3 12"],
    "clique": ["kcliquebin 8 gnp 38 0.5", "kcliquebin 9 gnp 46 0.5"],
    "tiling": ["tiling gnd 800 4", "tiling gnd 1100 4"],
    "pythagorean-triples": ["ptn 5500", "ptn 5850", "ptn 6200", "ptn 6900"],
    "ordering": ["op 60 6", "op 6 -T xor 2", "op 7 -T xor 2"],
    "pebbling": ["peb pyramid 30 -T maj 3", "peb pyramid 34 -T lift 3", "peb pyramid 50 -T lift 3"],
    "substituted-random": [
        *("randkcnf 3 240 1032 -T or 2", "randkcnf 3 270 1161 -T or 2"),
        *("randkcnf 3 50 215 -T xor 2", "randkcnf 3 100 430 -T ite"),
    ],
    "tseitin": ["tseitin randomodd gnd 16 4 -T or 2", "tseitin randomodd gnd 20 4 -T or 2"],
}


def uniform(k: int, variables: int, ratio: float, seed: int) -> Recipe:
    maker = partial(random_ksat, k, variables, round(ratio * variables), seed)
    return f"{k}-sat-{variables}-{ratio}", "generated-random", maker


def seeded(count: int, *shapes: tuple[int, int, float]) -> Iterator[Recipe]:
    return (uniform(*shape, BENCHMARK_SEED + i) for shape in shapes for i in range(count))


def at_threshold(count: int, *sizes: int) -> Iterator[Recipe]:
    """3-SAT formulas of which a long local search finds a model."""

    def has_model(recipe: Recipe) -> bool:
        walker = ProbSat(recipe[2]().normalised(), 0)
        walker.restart()
        return bool(walker.run(3 * 10**8))

    for size in sizes:
        yield from islice(filter(has_model, seeded(10 * count, (3, size, THRESHOLD[3]))), count)


def crafted(folder: str, group: str, maker: Callable[..., Formula], *sizes: Any) -> Recipe:
    return folder, group, lambda: families.scrambled(maker(*sizes), seed=len(folder))


def from_cnfgen(*words: object) -> Formula:
    """CNFgen is under the GPL, so only this development tool uses it."""

    return Formula(cli(["cnfgen", "--seed", "1", *map(str, words)], mode="formula").clauses())


def unrolled_circuit(gates: int, seed: int) -> Formula:
    """Random AND gates, a few of them forced to their value in one simulation: large and easy."""
    random, values, formula = Random(seed), [False], Formula()
    for gate in range(1, gates + 1):
        if gate <= 1000 or gate % 10 == 0:
            values.append(random.random() < 0.5)
            continue
        a, b = (random.choice((1, -1)) * (gate - step) for step in random.sample(range(1, 999), 2))
        values.append(values[abs(a)] == (a > 0) and values[abs(b)] == (b > 0))
        formula.extend([[-gate, a], [-gate, b], [gate, -a, -b]])
        formula.extend([[gate if values[gate] else -gate]] if gate % 5003 == 0 else [])
    return formula


def structure() -> Iterator[Recipe]:
    for folder, *words in (
        ("pigeonhole-50", "php", 51, 50),
        ("tseitin-200", "tseitin", "randomodd", "gnd", 200, 4),
        ("urquhart-200", "tseitin", "first", "gnd", 200, 5),
        ("subset-cardinality-40", "subsetcard", 40),
        ("parity-principle-41", "parity", 41),
    ):
        yield crafted(folder, "", from_cnfgen, *words)
    yield crafted("mutilated-chessboard-20", "", families.mutilated_chessboard, 20)


def arithmetic() -> Iterator[Recipe]:
    for width in (9, 12, 14):
        yield crafted(f"miter-{width}", "", circuits.multiplier_miter, width)
    for name, number in (("prime-41", 2**40 + 15), ("semiprime-48", 16777213 * 12582917)):
        yield crafted(name, "", circuits.factoring, number)


def training() -> Iterator[Recipe]:
    """The crafted groups are named as in the corpus, so that a family is held out as one."""
    random = Random(1)
    small = {3: (200, 420), 4: (75, 130), 5: (50, 85), 6: (35, 60), 7: (28, 46)}
    easy = {3: 4.15, 4: 9.3, 5: 19.0, 6: 36.0, 7: 66.0}
    for seed in range(70):
        k = random.choice((3, 3, 3, 4, 5, 5, 6, 7))
        if seed < 42:
            variables, ratio = random.randint(*small[k]), THRESHOLD[k] * random.uniform(0.98, 1.15)
        else:
            variables = round(10 ** random.uniform(3, 4.9) * 4 / easy[k]) + 300
            ratio = easy[k] * random.uniform(0.85, 1)
        yield uniform(k, variables, round(ratio, 2), seed)
    for seed, variables in enumerate((5_000, 10_000, 20_000, 30_000, 60_000, 100_000)):
        yield uniform(3, variables, 4.2, seed)
    for seed in range(6):
        square = partial(quasigroup_completion, 25 + 3 * seed, 0.5 + 0.015 * seed, seed)
        yield "qcp", "quasigroup-completion", square
        ring = partial(small_world_colouring, 150 + 40 * seed, 8, 0.03 * (1 + seed), 5, seed)
        yield "sw-gcp", "small-world-colouring", ring
    for step in range(3):
        yield crafted("php", "pigeonhole", families.pigeonhole, 13 + 12 * step, 12 + 12 * step)
        yield crafted("tseitin", "tseitin", families.tseitin, 40 + 110 * step, 4, 1, step)
        yield crafted("board", "mutilated-chessboard", families.mutilated_chessboard, 14 + 8 * step)
        yield crafted("subsets", "sgen", families.subset_cardinality, 25 + 22 * step, True, step)
        yield crafted("pairs", "counting", families.parity_principle, 15 + 10 * step)
        yield crafted("count", "counting", from_cnfgen, "count", 11 + 3 * step, 3)
        yield crafted("ordering", "ordering", from_cnfgen, "op", 20 + 15 * step)
        yield crafted(
            "xor", "random-xor", from_cnfgen, "randkxor", 3, 200 + 150 * step, 190 + 150 * step
        )
        yield crafted(
            "clique", "clique", from_cnfgen, "kclique", 9 + step, "gnp", 60 + 15 * step, 0.5
        )
        yield crafted(
            "pebbling", "pebbling", from_cnfgen, "peb", "pyramid", 12 + 12 * step, "-T", "xor", 2
        )
        yield "circuit", "large-easy", partial(unrolled_circuit, 100_000 * 3**step, step)
    for group, commands in CNFGEN_TRAINING.items():
        yield from (crafted(group, group, from_cnfgen, *words.split()) for words in commands)
    for width in (6, 7, 10, 13, 15):
        yield crafted("miter", "miter-multiplier", circuits.multiplier_miter, width)
    for number in (2**31 - 1, 131071 * 174763, 524287 * 999983, 2**45 + 59, 33554393 * 44739259):
        yield crafted("factoring", "factoring", circuits.factoring, number)


SETS: dict[str, Callable[[], Iterator[Recipe]]] = {
    "training": training,
    "structure": structure,
    "circuits": arithmetic,
    "walk": lambda: seeded(
        5,
        (3, 2_000, 4.15),
        (3, 100_000, 4.1),
        (5, 500, 19.5),
        (5, 20_000, 17),
        (7, 150, 75),
        (7, 5_000, 55),
    ),
    "threshold": lambda: at_threshold(6, 250, 300, 350, 400),
    "survey": lambda: seeded(10, (3, 50_000, 4.2), (3, 200_000, 4.2)),
    "million": lambda: seeded(1, (3, 1_000_000, 4.2)),
    "lookahead": lambda: seeded(
        3, (3, 250, 4.6), (3, 300, 4.5), (3, 350, 4.5), (5, 70, 23), (7, 40, 98)
    ),
}


def save(formula: Formula, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        write_dimacs(formula, file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=SETS)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    rows = [("path", "group")]
    for number, (folder, group, maker) in enumerate(
        tqdm(list(SETS[arguments.set]()), disable=None)
    ):
        rows.append((f"{folder}/{number}.cnf", group))
        save(maker(), arguments.folder / rows[-1][0])
    write_table(arguments.folder / "list.csv", rows)


if __name__ == "__main__":
    main()
