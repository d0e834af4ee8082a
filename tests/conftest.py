import os
import signal
import uuid

import pytest
from hypothesis import settings

from inject_faults import MARK, survivors

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["OPENBLAS_NUM_THREADS"] = "1"
# A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PORTFOLIO_CONFIG", raising=False)
    monkeypatch.delenv("PORTFOLIO_MODEL", raising=False)


@pytest.fixture
def no_litter(tmp_path, monkeypatch):
    """The commands that the test starts leave no process and no temporary file."""
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv(MARK, mark := uuid.uuid4().hex)
    yield mark
    assert survivors(mark, patience=2) == []
    assert list(tmp_path.rglob(".portfolio-*")) == []
