import re
import shutil
from pathlib import Path

import pytest

from portfolio.solvers.config import load_solvers
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "models/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_the_python_examples_run(capsys):
    shutil.copytree(ROOT / "examples", "examples")
    exec("\n".join(blocks("python.md", "python")), {})
    verdicts = [line.split()[0] for line in capsys.readouterr().out.splitlines()[:3]]
    assert verdicts == ["True", "True", "False"]


def test_the_sample_configuration_loads():
    Path("sample.yaml").write_text(blocks("solvers.md", "yaml")[0])
    assert load_solvers("sample.yaml")["mine"].answers == {True}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / (path or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [heading.replace(" ", "-") for heading in headings]
