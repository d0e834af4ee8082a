"""The plots of reports and benchmarks."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from portfolio.hardness.model import Array

# A solver's name is text, not TeX.
matplotlib.rcParams.update({"text.parse_math": False, "svg.hashsalt": "0", "savefig.dpi": 110})


def panels(
    count: int, columns: int = 1, size: tuple[float, float] = (6.4, 3.8)
) -> tuple[Figure, Any]:
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure((size[0] * columns, size[1] * rows), layout="constrained")
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
        each.grid(alpha=0.2)
    return figure, axes


def log_seconds(axes: Any, which: str) -> None:
    for name in which:
        axes.set(**{f"{name}scale": "log"})
        getattr(axes, f"{name}axis").set_major_formatter("{x:g}")
        getattr(axes, f"{name}axis").set_minor_formatter("")


def cactus(times: Mapping[str, Sequence[float] | Array]) -> Figure:
    """The first is drawn in bold."""
    figure, (axes,) = panels(1)
    lines = [
        axes.plot(range(1, len(each) + 1), sorted(each), **style)[0]
        for place, each in enumerate(times.values())
        for style in [{"color": "black", "lw": 2.4, "zorder": 3} if place == 0 else {"lw": 1.4}]
    ]
    log_seconds(axes, "y")
    axes.set(xlabel="formulas solved", ylabel="seconds for each")
    figure.legend(lines, list(times), loc="outside right upper", frameon=False)
    return figure


def scatter(points: Mapping[str, tuple[Array, Array]]) -> Figure:
    """For each solver, the actual and the predicted seconds."""
    figure, axes = panels(len(points), columns=3, size=(3.0, 2.7))
    for each, (name, (actual, predicted)) in zip(axes, points.items(), strict=True):
        span = min(actual.min(), predicted.min()) / 2, 2 * max(actual.max(), predicted.max())
        each.plot(span, span, color="grey", lw=0.8)
        each.scatter(actual, predicted, s=9, alpha=0.5, linewidths=0)
        log_seconds(each, "xy")
        each.set(title=name, xlabel="actual seconds", ylabel="predicted")
    return figure


def calibration(probabilities: Array, labels: Array) -> Figure:
    figure, (axes, counts) = panels(2, columns=2, size=(4.2, 3.0))
    bins = (probabilities * 10).astype(int).clip(max=9)
    filled = np.unique(bins)
    axes.plot([0, 1], [0, 1], color="grey", lw=0.8)
    means = ([values[bins == each].mean() for each in filled] for values in (probabilities, labels))
    axes.plot(*means, "o-")
    axes.set(xlabel="predicted P(satisfiable)", ylabel="share that was satisfiable")
    counts.hist(probabilities, np.linspace(0, 1, 11))
    counts.set(xlabel="predicted P(satisfiable)", ylabel="formulas")
    return figure
