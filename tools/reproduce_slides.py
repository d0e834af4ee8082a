#!/usr/bin/env python3
"""The VARSAT slides' three experiments on random 3-SAT: prints their table, and plots it."""

import argparse
import sys
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from typing import get_args

import numpy as np
from pysat.solvers import Minisat22

from portfolio.cnf.formula import Formula
from portfolio.cnf.generators import random_ksat
from portfolio.engines import Job, lookahead, varsat
from portfolio.hardness.model import Array
from portfolio.search.propagator import Propagator
from portfolio.search.surveyor import RULES, Surveyor
from portfolio.training import charts
from portfolio.training.spreadsheet import Writer

SEED = 20_000


def satisfiable(variables: int, ratio: float, many: int) -> Iterator[Formula]:
    formulas = (random_ksat(3, variables, round(ratio * variables), seed) for seed in count(SEED))
    kept = (f for f in formulas if lookahead.solve(Job(f), lookahead.Options()).satisfiable)
    return islice((formula.normalised() for formula in kept), many)


def estimated(formula: Formula, rule: str) -> Array:
    """The share of solutions in which each variable is true; a free one counts half."""
    surveyor = Surveyor(formula, rule, 0)
    surveyor.converge()
    plus, minus = np.frombuffer(surveyor.buffer()).reshape(-1, 2)[1:].T
    return (1 + plus - minus) / 2


def exact(formula: Formula) -> Array:
    with Minisat22(bootstrap_with=[*formula, [formula.variables, -formula.variables]]) as solver:
        return np.mean(np.array(list(solver.enum_models())) > 0, axis=0)


def decimates(formula: Formula, rule: str) -> bool:
    """Fix the most biased variable and propagate, never backtracking."""
    state = Propagator(formula)
    while not state.refuted and len(rest := state.residual(0)):
        free = np.unique(np.frombuffer(rest.buffers()[0], np.int32) >> 1)
        leaning = estimated(rest, rule)[free - 1] - 0.5
        best = np.abs(leaning).argmax()
        state.assert_literal(2 * free[best] + (leaning[best] < 0))
    return not state.refuted


def seconds(formula: Formula, options: varsat.Options) -> float:
    started = time.process_time()
    varsat.solve(Job(formula), options)
    return time.process_time() - started


def experiments(many: int) -> dict[str, dict[str, float]]:
    truths = [(formula, exact(formula)) for formula in satisfiable(40, 4.2, many)]
    easier, harder = list(satisfiable(100, 4.0, many)), list(satisfiable(250, 4.26, many))
    settings = {rule: varsat.Options(rule=rule) for rule in get_args(varsat.Rule)}
    settings["no surveys"] = varsat.Options(surveys=False)
    return {
        "RMS error of the bias": {
            rule: np.sqrt(np.mean([(estimated(f, rule) - truth) ** 2 for f, truth in truths]))
            for rule in RULES
        },
        "share solved with no backtrack": {
            rule: np.mean([decimates(formula, rule) for formula in easier]) for rule in RULES
        },
        "mean seconds of VARSAT": {
            name: np.mean([seconds(formula, options) for formula in harder])
            for name, options in settings.items()
        },
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100, help="formulas for each experiment")
    parser.add_argument("--plot", type=Path, required=True)
    arguments = parser.parse_args()
    results = experiments(arguments.count)
    figure, panels = charts.panels(3, columns=3, size=(3.2, 2.8))
    table = Writer(sys.stdout)
    table.write(["measure", "rule", "value"])
    for axes, (measure, values) in zip(panels, results.items(), strict=True):
        axes.barh(list(values), list(values.values()))
        axes.set(xlabel=measure, ylim=(len(RULES) + 0.5, -0.5))
        for rule, value in values.items():
            table.write([measure, rule, round(value, 4)])
    figure.savefig(arguments.plot)


if __name__ == "__main__":
    main()
