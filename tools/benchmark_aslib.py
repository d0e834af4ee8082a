#!/usr/bin/env python3
"""The gap closed on ASlib scenarios, for each setting on a grid around the shipped one.

The last row gives each scenario the setting that is best on the others.
"""

import argparse
import sys
from itertools import product
from pathlib import Path

import numpy as np

from portfolio.dispatch.caution import FAMILIAR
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
    for sharpness, widening in product((FAMILIAR.sharpness, 1, 2), (FAMILIAR.widening, 2)):
        caution = FAMILIAR._replace(sharpness=sharpness, widening=widening)
        results = (compare(each.data, aslib.cross_validate(each, caution)) for each in scenarios)
        gaps.append([result.gap_closed or 0 for result in results])
        setting = f"sharpness {sharpness} and widening {widening}"
        table.write([setting, *np.round([*gaps[-1], np.mean(gaps[-1])], 1)])
    on_others = np.sum(gaps, axis=1, keepdims=True) - gaps
    chosen = np.array(gaps)[on_others.argmax(axis=0), range(len(scenarios))]
    table.write(["chosen on the others", *np.round([*chosen, chosen.mean()], 1)])


if __name__ == "__main__":
    main()
