import numpy as np
import pytest
from scipy.stats import truncnorm
from sklearn.utils.estimator_checks import parametrize_with_checks

from portfolio import HierarchicalHardnessModel
from portfolio.hardness.model import Hierarchy
from portfolio.hardness.observations import folds, imputed
from portfolio.hardness.ridge import forward_selection


def two_regimes(count, seed):
    """Each class has a law of its own, and the class shows in the features."""
    random = np.random.default_rng(seed)
    features = random.normal(size=(count, 6))
    satisfiable = features[:, 0] + features[:, 1] > 0
    times = np.where(satisfiable, features[:, 2] - 1, 1 - features[:, 2])
    return features, times + random.normal(0, 0.1, count), satisfiable


def rmse(model, features, times):
    return np.sqrt(np.mean((model.predict(features) - times) ** 2))


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks([HierarchicalHardnessModel("ridge")])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("experts", ["ridge", "forest"])
def test_the_hierarchy_beats_an_unconditional_model(experts):
    (features, times, labels), test = two_regimes(600, 0), two_regimes(300, 1)
    hierarchy = HierarchicalHardnessModel(experts).fit(features, times, labels)
    flat = HierarchicalHardnessModel(experts).fit(features, times)
    assert rmse(hierarchy, *test[:2]) < 0.85 * rmse(flat, *test[:2])
    assert np.mean((hierarchy.predict_satisfiable(test[0]) > 0.5) == test[2]) > 0.95
    restored = Hierarchy.from_arrays(hierarchy.hierarchy_.arrays())
    assert restored.predict(test[0])[:, 0] == pytest.approx(hierarchy.predict(test[0]))


@pytest.mark.parametrize("experts", ["ridge", "forest"])
def test_censored_runs_are_not_taken_at_their_caps(experts):
    random = np.random.default_rng(0)
    features = random.normal(size=(400, 3))
    times = features[:, 0] + random.normal(0, 0.3, 400)
    naive = HierarchicalHardnessModel(experts).fit(features, times.clip(max=0.3))
    aware = HierarchicalHardnessModel(experts)
    aware.fit(features, times.clip(max=0.3), censored=times > 0.3)
    assert rmse(aware, features, times) < 0.85 * rmse(naive, features, times)


def test_missing_features_are_coped_with():
    features, times, labels = two_regimes(100, 0)
    features[::3, 2] = features[:, 5] = np.nan
    model = HierarchicalHardnessModel().fit(features, times, labels)
    assert np.isfinite(model.predict(np.full((1, 6), np.nan))).all()


def test_schmee_hahn_imputes_the_mean_of_the_tail():
    found = imputed(np.array([1.0, 1.0]), np.array([True, False]), np.array([0.5, 0.5]), 2.0)
    assert found == pytest.approx([truncnorm.mean(0.25, np.inf, 0.5, 2), 1])


def test_forward_selection_finds_the_terms():
    columns = np.random.default_rng(0).normal(size=(200, 30))
    assert forward_selection(columns, 3 * columns[:, 7] - columns[:, 2], 10, 5) == [7, 2]


def test_folds_hold_out_whole_groups():
    groups = np.repeat(np.arange(8), 5)
    assert all(set(groups[a]).isdisjoint(groups[b]) for a, b in folds(groups))
