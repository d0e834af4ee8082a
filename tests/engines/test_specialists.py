"""Each engine on the formulas that it is for, which no CDCL solver could finish."""

from itertools import combinations
from random import Random

import pytest

import fuzz
from portfolio.cnf import circuits, families
from portfolio.cnf.formula import Formula
from portfolio.cnf.generators import random_ksat
from portfolio.engines import Handoff, Job, symmetry
from portfolio.engines.counting.cardinality import AtLeast
from portfolio.engines.counting.refutation import is_farkas_certificate
from portfolio.engines.symmetry.automorphisms import Automorphisms
from portfolio.engines.symmetry.fixing import Fixer
from portfolio.solvers.config import load_solvers
from support import as_literals, brute_force, models_of, satisfies

SOLVERS = load_solvers()


def solve(name, formula):
    formula = families.scrambled(formula, 3)
    answer = SOLVERS[name].solve(Job(formula))
    assert not answer.satisfiable or satisfies(as_literals(answer.model), formula)
    return answer.satisfiable


@pytest.mark.parametrize(
    ("engine", "maker", "hard", "near_miss"),
    [
        ("parity", families.tseitin, (150, 4, 1, 0), (150, 4, 0, 0)),
        ("counting", families.pigeonhole, (31, 30), (30, 30)),
        ("counting", families.mutilated_chessboard, (18,), (18, False)),
        ("counting", families.subset_cardinality, (35, True, 0), (35, False, 0)),
        ("counting", families.parity_principle, (27,), (28,)),
        ("symmetry", families.pigeonhole, (19, 18), (18, 18)),
        ("symmetry", families.clique_colouring, (12, 8, 7), (12, 8, 8)),
        ("simulation", circuits.factoring, (2**45 + 59,), (4194301 * 8388593,)),
    ],
)
def test_refutes_the_family_and_not_its_near_miss(engine, maker, hard, near_miss):
    assert solve(engine, maker(*hard)) is False
    assert solve(engine, maker(*near_miss)) is (None if engine == "counting" else True)


@pytest.mark.parametrize("engine", ["parity", "counting", "symmetry", "lookahead", "simulation"])
def test_gives_up_where_it_cannot_help(engine):
    assert solve(engine, random_ksat(3, 3000, 12_800, 0)) is None


def test_simulation_finds_the_one_input_in_millions_that_a_clause_allows():
    miter = circuits.multiplier_miter(11)
    assert solve("simulation", miter) is False
    *gates, differs = miter
    for seed in range(3):
        rare = fuzz.literals(Random(seed), 22, 22)
        assert solve("simulation", Formula([*gates, *([*differs, each] for each in rare)]))


def test_survey_solves_near_the_threshold():
    assert solve("survey", random_ksat(3, 10_000, 41_800, 1))


def test_survey_ends_where_releases_undo_all_that_it_fixes():
    ((_, satisfiable, answer),) = fuzz.trials("survey", range(12725, 12726))
    assert satisfiable
    assert answer.satisfiable or "dead end" in answer.reason


@pytest.mark.parametrize("seed", [3329, 4222, 4834, 75413])
def test_walk_leaves_a_trap_by_restarting(seed):
    ((_, _, answer),) = fuzz.trials("walk", range(seed, seed + 1))
    assert answer.satisfiable


def test_lookahead_refutes_a_random_formula():
    assert solve("lookahead", random_ksat(3, 220, 1050, 1)) is False


def test_symmetries_of_one_search_fix_a_whole_kind_of_literal():
    fixer = Fixer(families.scrambled(families.pigeonhole(41, 40), 0).normalised(), 0, 10**7)
    fixer.fix_all()
    assert fixer.propagator.refuted


def test_breaking_starts_at_an_orbit_of_literals_that_exclude_each_other():
    # The corners of a cube take 7 colours. Near corners differ, and neighbours by two or more.
    near = [(u, v) for u, v in combinations(range(8), 2) if (u ^ v).bit_count() < 3]
    clauses = [range(7 * v + 1, 7 * v + 8) for v in range(8)] + [[1]]
    clauses += [[-7 * u - c, -7 * v - c] for u, v in near for c in range(1, 8)]
    edges = [(u, u ^ bit) for u in range(8) for bit in (1, 2, 4)]
    clauses += [[-7 * u - c, -7 * v - c - 1] for u, v in edges for c in range(1, 7)]
    fixer = Fixer(Formula(clauses).normalised(), 0, 0)
    group = Automorphisms(fixer.formula, fixer.partition, 0, 10**8).group()
    corners = {(code // 2 - 1) // 7 for code in (group.order[0], *group.orbits[0])}
    assert corners == {1, 2, 4}
    assert group.order[0] % 2 == 0


def test_parity_gives_up_where_elimination_settles_little():
    answer = SOLVERS["parity"].solve(Job(circuits.factoring(2**21 + 17)))
    assert answer.reason == "elimination settles few variables"


def test_a_certificate_is_checked_exactly():
    rows = [AtLeast([1, 2], 1), AtLeast([-1], 1), AtLeast([-2], 1)]
    assert is_farkas_certificate(rows, [1, 1, 1])
    assert not is_farkas_certificate(rows, [1, 1, 0])
    assert not is_farkas_certificate(rows[:2], [10**30, 10**30 + 1])


@pytest.mark.parametrize("fix", [False, True])
def test_symmetry_breaking_keeps_a_model(fix):
    pruned = 0
    for seed in range(400):
        formula = fuzz.symmetric(Random(seed))
        result = symmetry.solve(Job(formula, seed), symmetry.Options(fix))
        if isinstance(result, Handoff) and result.formula.variables <= 11:
            kept = list(models_of(list(result.formula), result.formula.variables))
            assert bool(kept) == brute_force(formula)
            restored = {result.restore(bytes([0, *(x > 0 for x in model)])) for model in kept}
            assert all(satisfies(as_literals(model), formula) for model in restored)
            originals = {model[: formula.variables + 1] for model in restored}
            pruned += len(originals) < len(list(models_of(list(formula), formula.variables)))
    assert pruned > 30
