import numpy as np
import pytest

from portfolio.dispatch.plan import HEAD_START
from portfolio.dispatch.policy import Policy
from portfolio.hardness.model import Forecast
from portfolio.training.allotment import allot
from portfolio.training.dataset import Dataset, Member
from portfolio.training.replay import replay
from portfolio.training.scores import compare
from portfolio.training.store import Entry

POLICY = Policy(("main", "quick"), ("main",), (("main", 1.0), ("quick", 0.5)), cutoff=10)


def dataset(seconds, solved, quit=None, resumes=True):
    entries = [Entry("", 0, "", "")] * len(seconds)
    members = [Member("main"), Member("quick")]
    arrays = np.array(seconds, float), np.array(solved, bool)
    quit = np.array(quit or np.zeros((len(seconds), 2)), bool)
    return Dataset(entries, members, *arrays, quit, np.ones(len(seconds)), {}, 10, 2, resumes)


def replayed(data):
    return replay(data, POLICY, None, [0]).seconds[0]


def test_earlier_slices_are_charged():
    assert replayed(dataset([[5, 0.2]], [[1, 1]])) == pytest.approx(1.2)


def test_a_solver_resumes_and_giving_up_costs_its_time():
    assert replayed(dataset([[5, 0.2]], [[1, 0]], quit=[[0, 1]])) == pytest.approx(5.2)


def test_with_no_resuming_presolve_time_is_charged_in_full():
    data = dataset([[5, 0.2]], [[1, 0]], quit=[[0, 1]], resumes=False)
    assert replayed(data) == pytest.approx(6.2 + HEAD_START)


def test_a_capped_run_is_no_answer():
    assert replayed(dataset([[10, 0.2]], [[0, 0]])) == np.inf


def test_gap_closed():
    result = compare(dataset([[1, 10], [9, 1]], [[1, 0], [1, 1]]), np.array([1, 3]))
    assert (result.single_best, result.oracle.par, result.gap_closed) == ("main", 1, 75)


def test_solvers_that_cannot_resume_share_the_time_only_if_they_differ():
    def split(*cases):
        location = np.log10(cases)
        zeros = np.zeros(location.shape)
        return allot(
            Forecast(np.full(2, 0.5), np.ones(2), location, zeros + 0.05, zeros, zeros), 100
        )

    assert split([60, 1e6], [70, 1e6]) == {0: 100}
    shared = split([60, 1e6], [1e6, 2])
    assert shared[0] > 60 and shared[1] > 2
    assert sum(shared.values()) == pytest.approx(100)
