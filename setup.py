"""Compiles the kernels: every module of the package that imports `cython`.

PORTFOLIO_CHECKED=1 builds them with bounds checks on.
"""

import compileall
import json
import os
from pathlib import Path

import yaml
from Cython.Build import cythonize
from setuptools import Extension, setup

CHECKED = os.environ.get("PORTFOLIO_CHECKED") == "1"
BUILD = "build/checked" if CHECKED else "build/fast"
JOBS = len(os.sched_getaffinity(0))

kernels = [
    Extension(
        ".".join(path.with_suffix("").parts),
        [str(path)],
        language="c++",
        extra_compile_args=[
            "-O3",
            "-g0",
            "-Wno-sign-compare",
            "-fno-math-errno",
            "-fno-trapping-math",
        ],
        define_macros=[("_GLIBCXX_ASSERTIONS", None)] if CHECKED else [],
    )
    for path in sorted(Path("portfolio").rglob("*.py"))
    if "\nimport cython\n" in path.read_text(encoding="utf-8")
]

# This spares each solve the import of yaml; see portfolio/solvers/config.py.
shipped = Path("portfolio/solvers.yaml").read_text(encoding="utf-8")
Path("portfolio/solvers.json").write_text(json.dumps([shipped, yaml.safe_load(shipped)]))

# An editable install gets no bytecode from pip, and may not be allowed to write its own.
compileall.compile_dir("portfolio", quiet=1)

setup(
    ext_modules=cythonize(
        kernels,
        build_dir=BUILD,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "infer_types": True,
            "auto_pickle": False,
        },
    ),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": JOBS}},
)
