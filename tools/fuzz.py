#!/usr/bin/env python3
"""Checks the engines against CaDiCaL on seeded small formulas, under random options.

The tests run the same checks on the first few thousand seeds.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, product
from random import Random
from typing import Any, Literal, get_args, get_origin

from pysat.solvers import Cadical300

from portfolio.cnf import circuits, families
from portfolio.cnf.answer import Answer
from portfolio.cnf.encodings import at_least, at_most, xor
from portfolio.cnf.formula import Formula
from portfolio.cnf.generators import random_ksat
from portfolio.engines import Job, counting
from portfolio.solvers.backend import BackEnd
from portfolio.solvers.builtin import Engine, engine_module

Maker = Callable[[Random], Formula]
NUMBERS: dict[str, list[float]] = {
    "block": [1, 2, 50],
    "threshold": [0, 0.3, 1],
    "learned_glue": [0, 2, 100],
    "share": [0, 0.2, 1],
    "fraction": [0.01, 0.3],
    "attempts": [1, 3],
    "search_ticks": [0, 10**8],
    "settled": [0, 0, 0, 0.4],
    "iterations": [5, 10_000],
    "sweep_ticks": [100, 10**6, 10**7],
}


def literals(random: Random, variables: int, count: int) -> list[int]:
    chosen = random.sample(range(1, variables + 1), min(count, variables))
    return [random.choice((variable, -variable)) for variable in chosen]


def ragged(random: Random) -> Formula:
    """Few enough variables for brute force, with repeated literals, tautologies and units."""
    n = random.randint(1, 12)
    lengths = random.choices([0, 1, 2, 3, 4, 7], [0.02, 1, 6, 14, 4, 1], k=random.randint(0, 5 * n))
    return Formula([[literals(random, n, 1)[0] for _ in range(k)] for k in lengths], n)


def threshold(random: Random, low: float = 0.9, high: float = 1.1) -> Formula:
    k, ratio, most = random.choice([(3, 4.26, 110), (3, 4.26, 40), (4, 9.9, 40), (5, 21.1, 22)])
    n = random.randint(k + 2, most)
    return random_ksat(k, n, round(n * ratio * random.uniform(low, high)), random.getrandbits(32))


def xor_system(random: Random) -> Formula:
    n = random.randint(5, 45)
    rows = [literals(random, n, random.randint(2, 5)) for _ in range(random.randint(n // 3, n))]
    clauses = [c for row in rows for c in xor([abs(x) for x in row], random.getrandbits(1))]
    return Formula(clauses + [literals(random, n, 3) for _ in range(random.choice((0, 3, 2 * n)))])


def cardinalities(random: Random) -> Formula:
    n = random.randint(5, 16)
    rows = [literals(random, n, random.randint(3, 6)) for _ in range(random.randint(4, 14))]
    kinds = random.choices((at_most, at_least), k=len(rows))
    bounded = (kind(random.randint(1, 2), row) for kind, row in zip(kinds, rows, strict=True))
    return Formula(clause for clauses in bounded for clause in clauses)


def symmetric(random: Random) -> Formula:
    """Random clauses, closed under one or two signed permutations."""
    n = random.randint(4, 12)
    images = []
    for _ in range(random.randint(1, 2)):
        image = {variable: variable for variable in range(1, n + 1)}
        length = random.randint(2, 3)
        order = literals(random, n, n)
        for cycle in zip(*[iter(order)] * length, strict=False):
            for i, literal in enumerate(cycle):
                image[abs(literal)] = cycle[i - 1] if literal > 0 else -cycle[i - 1]
        images.append(image | {-variable: -to for variable, to in image.items()})
    clauses = [frozenset(literals(random, n, random.randint(2, 4))) for _ in range(n // 3)]
    seen = set(clauses)
    for clause in clauses:
        for image in images:
            if (mapped := frozenset(map(image.__getitem__, clause))) not in seen:
                seen.add(mapped)
                clauses.append(mapped)
    return Formula(map(sorted, clauses), n)


def pigeons(random: Random) -> Formula:
    holes = random.randint(2, 6)
    return families.pigeonhole(holes + random.randint(0, 1), holes)


def tseitin(random: Random) -> Formula:
    return families.tseitin(random.randint(3, 12), 4, random.getrandbits(1), random.getrandbits(32))


def matching(random: Random) -> Formula:
    if random.random() < 0.5:
        return families.mutilated_chessboard(random.choice((4, 6)), random.random() < 0.7)
    return families.parity_principle(random.randint(3, 8))


def subsets(random: Random) -> Formula:
    side = random.randint(3, 8)
    return families.subset_cardinality(side, random.random() < 0.7, random.getrandbits(32))


def coloured(random: Random) -> Formula:
    if random.random() < 0.3:
        return families.clique_colouring(random.randint(4, 6), 4, random.randint(3, 4))
    n = random.randint(4, 10)
    edges = [edge for edge in combinations(range(n), 2) if random.random() < 0.55]
    return families.colouring(n, edges, random.randint(2, 4))


def gates(random: Random) -> Formula:
    """Gates of any small truth table, some encoded in one direction only, and a few demands."""
    inputs = random.randint(2, 18)
    variables = inputs + random.randint(1, 70)
    clauses = []
    for out in range(inputs + 1, variables + 1):
        fanin = literals(random, out - 1, random.randint(1, 4))
        rows = product(*((each, -each) for each in fanin))
        gate = random.choice(
            [
                [[out, *fanin], *([-out, -each] for each in fanin)],
                xor([out, *map(abs, fanin)], random.getrandbits(1)),
                [[random.choice((out, -out)), *row] for row in rows],
            ]
        )
        clauses += gate if random.random() < 0.97 else [each for each in gate if out in each]
    demands = [literals(random, variables, random.randint(1, 3)) for _ in range(2 * inputs)]
    return Formula(clauses + demands[: random.randint(0, len(demands))])


def arithmetic(random: Random) -> Formula:
    if random.random() < 0.2:
        return circuits.multiplier_miter(random.randint(2, 4))
    return circuits.factoring(random.randint(8, 2 ** random.randint(4, 16)))


STRUCTURED: list[Maker] = [
    *(xor_system, cardinalities, symmetric, pigeons, tseitin, matching, subsets, coloured)
]
GENERAL: list[Maker] = [ragged, ragged, ragged, threshold, threshold, threshold, *STRUCTURED]
MAKERS: dict[str, list[Maker]] = {
    "varsat": GENERAL,
    "lookahead": GENERAL,
    # On XORs, local search can take exponential time.
    "walk": [ragged, ragged, threshold, cardinalities, symmetric, pigeons, coloured],
    "survey": [ragged, *[partial(threshold, low=0.5, high=0.9)] * 4],
    "parity": [xor_system, xor_system, xor_system, tseitin, tseitin, symmetric, ragged],
    "counting": [pigeons, pigeons, matching, matching, subsets, subsets, cardinalities, coloured],
    "symmetry": [symmetric, symmetric, pigeons, pigeons, tseitin, matching, coloured, ragged],
    "simulation": [gates, gates, gates, gates, arithmetic, xor_system, cardinalities, ragged],
}


def near_miss(formula: Formula, random: Random) -> Formula:
    """As it is, or with a clause dropped, a literal flipped, or a clause replaced by another."""
    clauses = list(formula)
    change = random.choice(["none", "none", "none", "drop", "flip", "copy"])
    if clauses and all(clauses):
        at = random.randrange(len(clauses))
        if change == "drop":
            del clauses[at]
        elif change == "flip":
            clauses[at][random.randrange(len(clauses[at]))] *= -1
        elif change == "copy":
            clauses[at] = random.choice(clauses)
    return Formula(clauses, formula.variables)


def sample(engine: str, seed: int) -> tuple[Formula, dict[str, Any]]:
    """A formula of a kind that the engine works on, and a value for each of its options."""
    random = Random(f"{engine} {seed}")
    formula = near_miss(random.choice(MAKERS[engine])(random), random)
    options = {}
    for name, kind in engine_module(engine).Options.__annotations__.items():
        choices = get_args(kind) if get_origin(kind) is Literal else (True, False)
        options[name] = random.choice(NUMBERS.get(name, choices))
    return families.scrambled(formula, seed), options


def is_satisfiable(formula: Formula) -> bool:
    clauses = list(formula)
    if not all(clauses):
        return False
    with Cadical300(bootstrap_with=clauses) as solver:
        return bool(solver.solve())


def trials(engine: str, seeds: range) -> Iterator[tuple[Formula, bool, Answer]]:
    """Each formula, CaDiCaL's verdict and the engine's answer. Raises on a disagreement."""
    for seed in seeds:
        formula, options = sample(engine, seed)
        truth = is_satisfiable(formula)
        if engine == "walk" and not truth:
            continue  # it would never end
        solver = Engine(engine, options, BackEnd("cadical300", {}))
        answer = solver.solve(Job(formula, seed))
        wrong_model = answer.satisfiable and formula.falsified(answer.model) is not None
        if wrong_model or answer.satisfiable == (not truth):
            raise AssertionError(f"{engine} is wrong on seed {seed}, with {options}")
        yield formula, truth, answer


def did_work(answer: Answer) -> bool:
    """Counting never finds a model: on a satisfiable formula, its work is to try all its rules."""
    return answer.satisfiable is not None or answer.reason == counting.NO_CONTRADICTION


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs="*", default=list(MAKERS))
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=100_000)
    arguments = parser.parse_args()
    print("engine,formulas,satisfiable,unsatisfiable,answered_sat,answered_unsat,did_work")
    for engine in arguments.engines:
        seeds = range(arguments.first, arguments.first + arguments.count)
        counts: Counter[object] = Counter()
        for _, truth, answer in trials(engine, seeds):
            counts.update(["all", ("truth", truth), answer.satisfiable, ("work", did_work(answer))])
        keys = ["all", ("truth", True), ("truth", False), True, False, ("work", True)]
        print(engine, *(counts[key] for key in keys), sep=",", flush=True)


if __name__ == "__main__":
    main()
