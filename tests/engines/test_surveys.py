import numpy as np
import pytest

from portfolio.cnf.formula import Formula
from portfolio.search.surveyor import Surveyor

# Variable 1 is updated first. σ is 0.3·0.5 and 0.6 in its p = 2 positive clauses, and 0.4 in its
# q = 1 negative one. So β = 0.85·0.4 = 0.34, α = 0.6, S⁺ = 0.75, S⁻ = 0.4 and N = 3.
CLAUSES = [[1, 2, -3], [1, -2], [-1, 3]]
START = [(0.5, 0.5), (0.6, 0.3), (0.5, 0.4)]
WEIGHTS = {
    "bp": (0.6, 0.34, 0),
    "sp": (0.4062, 0.1462, 0.204),
    "embp-l": (2.6, 2.25, 0),
    "emsp-l": (2.6, 2.25, 1.85),
    "embp-g": (2.6, 1.68, 0),
    "emsp-g": (1.92, 1.08, 0.612),
    "count": (2, 1, 0),
}


@pytest.mark.parametrize("rule", WEIGHTS)
def test_update_rule(rule):
    surveyor = Surveyor(Formula(CLAUSES), rule, 0)
    surveyor.start_from(START)
    surveyor.converge(max_sweeps=1)
    expected = np.array(WEIGHTS[rule][:2]) / sum(WEIGHTS[rule])
    assert np.frombuffer(surveyor.buffer())[2:4] == pytest.approx(expected)
