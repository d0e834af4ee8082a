from pathlib import Path

import pytest

from portfolio import ModelError
from portfolio.dispatch import modelfile
from portfolio.dispatch.lineup import SHIPPED, Lineup
from support import configure


def test_a_model_is_saved_as_it_was_loaded():
    modelfile.save(modelfile.load(SHIPPED), "copy.model")
    assert Path("copy.model").read_bytes() == Path(SHIPPED).read_bytes()


def test_the_shipped_model_knows_the_shipped_solvers():
    lineup = Lineup()
    assert lineup.policy.stages
    assert lineup.notes == []


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-9], "damaged"),
        (lambda data: data[:100], "damaged"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "damaged"),
        (lambda data: data.replace(b"model 1", b"model 2", 1), "has format 2"),
        (lambda data: b"", "not a portfolio model"),
    ],
)
def test_a_damaged_model_gets_a_clear_error(damage, cause):
    Path("bad.model").write_bytes(damage(Path(SHIPPED).read_bytes()))
    with pytest.raises(ModelError, match=cause):
        modelfile.load("bad.model")


def test_a_model_for_other_features_is_not_used():
    modelfile.save(modelfile.load(SHIPPED)._replace(versions={"size": 99}), "old.model")
    lineup = Lineup(model="old.model")
    assert not lineup.policy.stages
    assert "trained on other features (size)" in lineup.notes[0]


def test_a_model_for_other_solvers_is_not_used():
    lineup = Lineup(configure(other={"pysat": "minisat22"}))
    assert not lineup.policy.stages
    assert "trained for other solvers" in lineup.notes[0]
