import math
import re
from collections import Counter
from statistics import fmean, pstdev

import pytest
from hypothesis import given

from portfolio.cnf import families
from portfolio.cnf.formula import Formula
from portfolio.cnf.generators import random_ksat
from portfolio.features.catalogue import GROUPS, feature_names
from portfolio.features.extraction import extract, known_groups, measure
from support import ROOT, as_literals, brute_force, satisfies, small_formulas

EXACT = known_groups(["cheap"])


def summary(name, values, scale=1, bins=None):
    mean = fmean(values)
    shares = [count / len(values) for count in Counter(bins or values).values()]
    return {
        f"{name}_mean": mean / scale,
        f"{name}_cv": pstdev(values) / mean if mean else 0,
        f"{name}_min": min(values) / scale,
        f"{name}_max": max(values) / scale,
        f"{name}_entropy": -sum(share * math.log(share) for share in shares),
    }


def imbalance(name, lists):
    pairs = [(abs(sum(1 if x > 0 else -1 for x in each)), len(each)) for each in lists]
    return summary(name, [a / b for a, b in pairs], bins=[100 * a // b for a, b in pairs])


def plain_features(clauses):
    variables = {abs(literal) for clause in clauses for literal in clause}
    n, m = len(variables), len(clauses)
    uses = [[x for clause in clauses for x in clause if abs(x) == v] for v in variables]
    horn = [clause for clause in clauses if sum(x > 0 for x in clause) <= 1]
    values = {"variables": n, "clauses": m, "literals": sum(map(len, clauses))}
    ratios = {"clauses_per_variable": m / n, "variables_per_clause": n / m}
    for name, ratio in {**ratios, "threshold_distance": abs(m / n - 4.26)}.items():
        values |= {name: ratio, f"{name}_squared": ratio**2, f"{name}_cubed": ratio**3}
    for length, word in enumerate(("unary", "binary", "ternary"), 1):
        values[f"up_to_{word}"] = fmean(len(clause) <= length for clause in clauses)
    return values | {
        "literals_per_clause": values["literals"] / m,
        "horn_share": len(horn) / m,
        **summary("clause_length", list(map(len, clauses)), n),
        **summary("occurrences", list(map(len, uses)), m),
        **imbalance("clause_imbalance", clauses),
        **imbalance("variable_imbalance", uses),
        **summary("horn_occurrences", [sum(bool({v, -v} & c) for c in horn) for v in variables], m),
    }


def proper(clauses):
    return list({frozenset(c) for c in clauses if not any(-literal in c for literal in c)})


@given(small_formulas.filter(proper))
def test_static_features_equal_a_plain_computation(clauses):
    found = extract(Formula(clauses), EXACT).features
    assert found == pytest.approx(plain_features(proper(clauses)))


@given(small_formulas.filter(proper))
def test_graph_degrees_equal_a_plain_computation(clauses):
    found = extract(Formula(clauses), ["variable_graph", "clause_graph"]).features
    clauses = proper(clauses)
    scopes = [set(map(abs, clause)) for clause in clauses]
    near = [len(set().union(*(s for s in scopes if v in s))) - 1 for v in set().union(*scopes)]
    clashing = [sum(any(-x in other for x in clause) for other in clauses) for clause in clauses]
    expected = summary("variable_degree", near, len(clauses))
    del expected["variable_degree_entropy"]
    expected |= summary("clause_degree", clashing, len(clauses))
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@given(small_formulas)
def test_renaming_and_shuffling_change_no_exact_feature(clauses):
    renamed = [[8 - x if x > 0 else -8 - x for x in reversed(c)] for c in reversed(clauses)]
    before, after = (extract(Formula(each), EXACT).features for each in (clauses, renamed))
    assert after == pytest.approx(before)


@given(small_formulas)
def test_a_probe_answers_rightly(clauses):
    for answer in filter(None, (each.answer for each in measure(Formula(clauses), list(GROUPS)))):
        assert answer.satisfiable == brute_force(clauses)
        assert not answer.satisfiable or satisfies(as_literals(answer.model), clauses)


@pytest.mark.parametrize(
    "clauses",
    [
        [],
        [[]],
        [[], [1, 2]],
        [[1], [-2]],
        [[1], [-1]],
        [[1, -1]],
        [[1, 2], [3, 4]],
        [list(range(1, 100_001))],
        [[1 - 2 * (v % 2), v, v + 1] for v in range(2, 50_000)],
    ],
    ids=range(9),
)
def test_degenerate_formulas_give_finite_or_missing_values(clauses):
    features, costs = extract(Formula(clauses), list(GROUPS))
    assert (list(features), list(costs)) == (feature_names(GROUPS), list(GROUPS))
    assert all(value is None or math.isfinite(value) for value in features.values())


def test_a_seed_gives_the_same_values_whatever_other_groups_run():
    formula = random_ksat(3, 300, 1400, 0)
    together = extract(formula, list(GROUPS), seed=5).features
    apart = {k: v for g in GROUPS for k, v in extract(formula, [g], seed=5).features.items()}
    assert together == apart != extract(formula, list(GROUPS), seed=6).features
    missing = {name.rpartition("_")[0] for name, value in together.items() if value is None}
    assert missing == {"cardinality_size", "colour_class"}  # of which it has none


def test_structure_is_seen():
    def structure(formula):
        return extract(families.scrambled(formula, 0), ["structure"]).features

    assert structure(families.tseitin(30, 4, 1, 0))["xor_share"] > 0.8
    assert structure(families.pigeonhole(9, 8))["at_most_one_groups"] == 8
    assert structure(families.pigeonhole(9, 8))["symmetric_share"] == 1
    assert structure(random_ksat(3, 100, 400, 0))["xor_share"] == 0


def test_the_manual_defines_every_feature():
    page = (ROOT / "docs" / "features.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(\w+)` \| (.*) \| (.*?) ?\|$", page, re.MULTILINE)
    catalogue = [tuple(feature) for group in GROUPS.values() for feature in group.features]
    assert rows == catalogue
    assert len({name for name, *_ in rows}) == len(rows) >= 130
