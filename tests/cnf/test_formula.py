import pickle
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzz import is_satisfiable
from portfolio.cnf import encodings, families, generators
from portfolio.cnf.formula import Formula
from support import as_literals, models_of, satisfies, small_formulas


@given(small_formulas)
def test_normalised_has_each_proper_clause_once(clauses):
    proper = {frozenset(c) for c in clauses if not any(-literal in c for literal in c)}
    normal = list(Formula(clauses).normalised())
    assert set(map(frozenset, normal)) == proper
    assert sum(map(len, normal)) == sum(map(len, proper))


@given(small_formulas, st.lists(st.booleans(), min_size=8, max_size=8))
def test_model_check(clauses, values):
    model = bytes(values)
    assert (Formula(clauses).falsified(model) is None) == satisfies(as_literals(model), clauses)


@given(small_formulas)
def test_survives_pickling(clauses):
    assert list(pickle.loads(pickle.dumps(Formula(clauses)))) == clauses


@pytest.mark.parametrize(
    ("clauses", "holds"),
    [
        (encodings.at_most(2, [1, 2, 3, 4]), lambda count: count <= 2),
        (encodings.at_least(3, [1, 2, 3, 4]), lambda count: count >= 3),
        (encodings.exactly(1, [1, 2, 3, 4]), lambda count: count == 1),
        (encodings.xor([1, 2, 3, 4], 1), lambda count: count % 2),
    ],
)
def test_encodings(clauses, holds):
    every = product(*((-v, v) for v in range(1, 5)))
    wanted = [model for model in every if holds(sum(x > 0 for x in model))]
    assert list(models_of(list(clauses))) == wanted


@pytest.mark.parametrize(
    ("maker", "unsatisfiable", "satisfiable"),
    [
        (families.pigeonhole, (5, 4), (4, 4)),
        (families.parity_principle, (7,), (6,)),
        (families.mutilated_chessboard, (6,), (6, False)),
        (families.tseitin, (8, 4, 1, 0), (8, 4, 0, 0)),
        (families.subset_cardinality, (6, True, 0), (6, False, 0)),
        (families.clique_colouring, (5, 4, 3), (5, 4, 4)),
        (generators.random_ksat, (3, 50, 400, 0), (3, 50, 100, 0)),
        (generators.small_world_colouring, (20, 8, 0, 4, 0), (20, 8, 0, 5, 0)),
        (generators.quasigroup_completion, (15, 0.2, 0), (15, 0.8, 0)),
    ],
)
def test_generators_have_the_known_answers(maker, unsatisfiable, satisfiable):
    assert not is_satisfiable(families.scrambled(maker(*unsatisfiable), 1))
    assert is_satisfiable(families.scrambled(maker(*satisfiable), 1))
