#!/usr/bin/env python3
"""The gap closed on ASlib scenarios, for each setting on a grid around the shipped one.

The last row gives each scenario the setting that is best on the others.
"""

import argparse
import sys
from itertools import product
from pathlib import Path

import numpy as np

from portfolio.hardness import forest, model
from portfolio.training import aslib
from portfolio.training.scores import compare
from portfolio.training.spreadsheet import Writer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="+", type=Path)
    folders = parser.parse_args().scenarios
    scenarios = [aslib.read_scenario(folder) for folder in folders]
    table = Writer(sys.stdout)
    table.write(["setting", *(folder.name for folder in folders), "mean"])
    gaps = []
    grid = product((model.SHARPNESS, 1, 2), (forest.SCALE, 0.25))
    for model.SHARPNESS, forest.SCALE in grid:
        gaps.append([compare(s.data, aslib.cross_validate(s)).gap_closed or 0 for s in scenarios])
        setting = f"sharpness {model.SHARPNESS} and scale {forest.SCALE}"
        table.write([setting, *np.round([*gaps[-1], np.mean(gaps[-1])], 1)])
    on_others = np.sum(gaps, axis=1, keepdims=True) - gaps
    chosen = np.array(gaps)[on_others.argmax(axis=0), range(len(scenarios))]
    table.write(["chosen on the others", *np.round([*chosen, chosen.mean()], 1)])


if __name__ == "__main__":
    main()
