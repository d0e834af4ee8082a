"""How commands show times, tables and JSON."""

import json
from collections.abc import Mapping, Sequence
from math import inf, isfinite
from typing import Any

from portfolio.cli import one_line
lazy from portfolio.dispatch.odds import Estimate
lazy from portfolio.training.scores import Comparison


def duration(seconds: float) -> str:
    if seconds == inf:
        return "never"
    if seconds < 0.9995:
        return f"{1000 * seconds:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:.0f} s"


def estimate_text(estimate: Estimate) -> str:
    return "unlikely" if estimate.median == inf else duration(estimate.median)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    rows = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths, strict=False)).rstrip())


def print_comparison(comparison: Comparison, label: str) -> None:
    ranked = sorted(comparison.solvers.items(), key=lambda item: item[1].par)
    scores = [(label, comparison.portfolio), ("oracle", comparison.oracle), *ranked]
    header = "", f"PAR-{comparison.penalty:g}", f"solved of {comparison.formulas}"
    print_table([header, *((name, duration(par), str(solved)) for name, (solved, par) in scores)])
    if comparison.gap_closed is not None:
        print(
            f"Gap closed from {comparison.single_best} to the oracle: {comparison.gap_closed:.1f}%"
        )


def print_json(value: object) -> None:
    print(json.dumps(_plain(value), allow_nan=False))


def _plain(value: Any) -> Any:
    """Named tuples become objects. JSON has no infinity, so that becomes null."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not isfinite(value) else value
