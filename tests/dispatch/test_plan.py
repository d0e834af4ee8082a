from collections import Counter
from math import inf
from types import SimpleNamespace

import pytest

from portfolio.cnf.generators import random_ksat
from portfolio.dispatch.limits import memory_limit
from portfolio.dispatch.lineup import Lineup
from portfolio.dispatch.plan import FEATURES, Situation, Slice, outline, plan
from portfolio.dispatch.policy import Policy, Stage
from portfolio.features.extraction import extract

POLICY = Policy(
    members=("cdcl", "walk", "count"),
    backups=("cdcl",),
    presolvers=(("walk", 0.05),),
    stages=(Stage(("size",), 0.001, 0), Stage(("lp",), 1, 0)),
    cutoff=10,
)


def totals(policy, now):
    return Counter({name: until for name, until, _ in outline(policy, now)})


def test_the_backup_then_presolvers_then_features():
    assert plan(POLICY, Situation(0, {}))[0].name == "cdcl"
    assert plan(POLICY, Situation(0, {"cdcl": 0.02})) == [Slice("walk", 0.05)]
    assert plan(POLICY, Situation(0, {"cdcl": 0.02, "walk": 0.05})) == [
        Slice(FEATURES, pytest.approx(0.521), 1)
    ]


def test_the_head_start_grows_faster_once_a_formula_outgrows_the_caches():
    small, large = (plan(POLICY, Situation(size, {}))[0].until for size in (10**6, 30 * 10**6))
    assert large > 2 * 30 * small


def test_features_that_overrun_wait_for_the_solvers():
    spent = {"cdcl": 1, "walk": 0.05, FEATURES: 1}
    assert plan(POLICY, Situation(0, spent))[0].name != FEATURES
    assert plan(POLICY, Situation(0, spent | {"cdcl": 2}))[0].name == FEATURES


def test_a_dear_stage_waits_until_enough_time_is_spent():
    assert plan(POLICY, Situation(0, {"cdcl": 1, "walk": 1}, stage=1))[0].name != FEATURES
    assert plan(POLICY, Situation(0, {"cdcl": 8, "walk": 1}, stage=1))[0].name == FEATURES


def test_the_last_solver_runs_undisturbed():
    now = Situation(0, {}, ended=frozenset({"cdcl", "count"}))
    assert plan(POLICY, now) == [Slice("walk", inf)]
    assert plan(POLICY, now._replace(ended=frozenset(POLICY.members))) == []


def test_after_an_unproved_refutation_only_provers_run():
    now = Situation(0, {}, unproving=frozenset({"walk", "count"}), refuted=True)
    assert plan(POLICY, now) == [Slice("cdcl", inf)]


def test_each_core_gets_another_solver():
    assert len({each.name for each in plan(POLICY, Situation(0, {}, cores=2))}) == 2


@pytest.fixture(scope="module")
def shipped():
    lineup, formula = Lineup(), random_ksat(3, 5000, 20_500, 0)
    stage = len(lineup.policy.stages)
    odds = lineup.odds(stage, extract(formula, lineup.policy.groups(stage)).features)
    now = Situation(formula.literal_count, {}, odds.quitters(), stage=stage, odds=odds)
    return lineup.policy, now


def test_the_predicted_fastest_gets_the_time(shipped):
    policy, now = shipped
    assert totals(policy, now._replace(left=1)).most_common(1)[0][0] in ("walk", "survey")


def test_a_specialist_that_does_not_give_up_keeps_a_share(shipped):
    policy, now = shipped
    now = now._replace(left=1)
    assert totals(policy, now)["cadical"] < 0.05
    assert totals(policy._replace(specialists=(("cadical", 0.1),)), now)["cadical"] > 0.05


def test_past_the_cutoff_a_likely_large_win_gets_most_of_the_time(shipped):
    policy, now = shipped
    spent = totals(policy, now._replace(left=5000))
    assert spent.total() == pytest.approx(5000)
    assert spent["walk"] + spent["survey"] > 2500
    assert spent[policy.backups[0]] > 200


@pytest.mark.parametrize(("chance", "least"), [(0, 0.99), (0.1, 0.95), (0.5, 0.1)])
def test_past_the_cutoff_long_shots_leave_the_time_to_the_backup(chance, least):
    odds = SimpleNamespace(advantages=lambda rivals, *_: dict.fromkeys(rivals, chance))
    spent = totals(POLICY, Situation(0, {"cdcl": 10}, left=5000, odds=odds))
    assert spent["cdcl"] > least * 5000
    assert spent["walk"] > 5


def test_the_default_memory_respects_the_container(tmp_path):
    (tmp_path / "memory.max").write_text("1000000\n")
    assert memory_limit(tmp_path) == 900_000
    (tmp_path / "memory.max").write_text("max\n")
    assert memory_limit(tmp_path) > 10**8
