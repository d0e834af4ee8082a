#!/usr/bin/env python3
"""Writes a self-contained submission in the SAT Competition's format."""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from configparser import ConfigParser
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import jinja2
import yaml

import portfolio
from portfolio.dispatch import modelfile
from portfolio.dispatch.lineup import Lineup

ROOT = Path(__file__).resolve().parent.parent
TEMPLATES = Path(__file__).resolve().parent / "submission"
SOURCES = ["LICENSE", "MANIFEST.in", "README.md", "pyproject.toml", "setup.cfg", "setup.py"]
SOLVING_NEEDS = ("highspy", "numpy", "psutil", "python-sat", "pyyaml")
OWN_BACKUP = "varsat"


def own_engines(entries: dict[str, Any]) -> dict[str, Any]:
    """The engines, with VARSAT first and after every transform."""
    engines = {name: entry for name, entry in entries.items() if "engine" in entry}
    return {OWN_BACKUP: engines[OWN_BACKUP]} | {
        name: entry | {"enabled": True}
        for name, entry in engines.items()
        if entry.get("then", OWN_BACKUP) == OWN_BACKUP
    }


def write_solver(source: Path, own: bool) -> None:
    """The package, with the submission's configuration and model as its shipped ones."""
    skipped = shutil.ignore_patterns("*.so", "__pycache__", "solvers.json")
    shutil.copytree(ROOT / "portfolio", source / "portfolio", symlinks=True, ignore=skipped)
    for name in [*SOURCES, "solvers.yaml"]:
        shutil.copy(ROOT / name, source)
    model, config = source / "models" / "default.model", source / "solvers.yaml"
    model.parent.mkdir()
    shutil.copy(ROOT / "models" / model.name, model)
    if own:
        entries = own_engines(yaml.safe_load(config.read_bytes())["solvers"])
        config.write_text(yaml.safe_dump({"solvers": entries}, sort_keys=False))
        with tempfile.TemporaryDirectory() as folder:
            words: list[str | Path] = ["--import-csv", ROOT / "models" / "runs", "--config", config]
            words += ["--cutoff", str(modelfile.load(model).policy.cutoff)]
            words += ["--out", fitted := Path(folder, model.name)]
            subprocess.run([sys.executable, "-m", "portfolio", "train", *words], check=True)
            shutil.copy(fitted, model)
    # An upload may not keep symbolic links.
    for link in [each for each in (source / "portfolio").iterdir() if each.is_symlink()]:
        link.resolve().rename(moved := link.with_suffix(".moved"))
        link.unlink()
        moved.rename(link)


def fetch_wheels(folder: Path, version: str, own: bool) -> list[str]:
    """Download all that building and solving need. Returns the requirements for solving."""
    (setup := ConfigParser()).read(ROOT / "setup.cfg")
    needs = tuple(name for name in SOLVING_NEEDS if not (own and name == "python-sat"))
    declared = setup["options"]["install_requires"].split()
    requirements = [line for line in declared if line.startswith(needs)]
    building = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    words = ["download", "--quiet", "--only-binary=:all:", f"--python-version={version}"]
    words += [f"--dest={folder}", "pip", *building, *requirements]
    subprocess.run([sys.executable, "-m", "pip", *words], check=True)
    return requirements


def copy_licences(wheels: Path, folder: Path) -> None:
    (folder / "portfolio").mkdir(parents=True)
    shutil.copy(ROOT / "LICENSE", folder / "portfolio")
    for wheel in wheels.iterdir():
        with ZipFile(wheel) as archive:
            pattern = re.compile(r"(?i)\.dist-info/.*(licen[cs]e|copying|notice)")
            archive.extractall(folder, [n for n in archive.namelist() if pattern.search(n)])


def python_of(given: str) -> tuple[str, str]:
    """The interpreter's command and its version, from either."""
    if found := re.fullmatch(r"(?:python)?(3\.\d+)(\.\d+)?", given):
        return f"python{found[1]}", found[1]
    code = "import sysconfig; print(sysconfig.get_python_version())"
    return given, subprocess.check_output([given, "-c", code], text=True).strip()


def make(folder: Path, arguments: argparse.Namespace) -> None:
    python, version = python_of(arguments.python)
    requirements = fetch_wheels(folder / "wheels", version, arguments.own_engines)
    copy_licences(folder / "wheels", folder / "licences")
    write_solver(folder / "source", arguments.own_engines)
    package = folder / "source" / "portfolio"
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    environment.filters["quote"] = shlex.quote
    facts = vars(arguments) | {
        "python": python,
        "release": portfolio.__version__,
        "requirements": requirements,
        "lineup": Lineup(package / "solvers.yaml", package / "models" / "default.model"),
        "wheels": sorted(wheel.name for wheel in (folder / "wheels").iterdir()),
    }
    for name in environment.list_templates():
        (folder / name).write_text(environment.get_template(name).render(facts), encoding="utf-8")
        (folder / name).chmod(0o755 if name.endswith(".sh") else 0o644)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("out", type=Path, metavar="OUT_DIR", help="a new or empty folder")
    add("--timeout", type=float, default=5000, metavar="S", help="default: 5000")
    add("--memory", type=int, default=30_000, metavar="MB", help="default: 30000")
    here = "{}.{}".format(*sys.version_info)
    add("--python", default=here, help=f"the organisers' version or interpreter (default: {here})")
    add("--own-engines", action="store_true", help="no solver of other authors")
    arguments = parser.parse_args()
    out: Path = arguments.out.resolve()
    if not arguments.timeout > 0 or arguments.memory < 2:
        parser.error("--timeout and --memory must be positive")
    try:
        if out.exists() and any(out.iterdir()):
            parser.error(f"{arguments.out} is not empty")
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent) as draft:
            make(Path(draft), arguments)
            shutil.copytree(draft, out, dirs_exist_ok=True)
            out.chmod(0o755)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"make_submission.py: {error}")
    print(f"Wrote {arguments.out}: run build.sh there, then run.sh INSTANCE DIR")


if __name__ == "__main__":
    main()
