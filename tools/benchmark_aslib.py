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
    grid = product((FAMILIAR.sharpness, 1, 2), (FAMILIAR.widening, 2))
    cautions = [FAMILIAR._replace(sharpness=power, widening=factor) for power, factor in grid]
    gaps = np.transpose(
        [
            [
                compare(each.data, row).gap_closed or 0
                for row in aslib.cross_validate(each, cautions)
            ]
            for each in scenarios
        ]
    )
    for caution, row in zip(cautions, gaps, strict=True):
        setting = f"sharpness {caution.sharpness} and widening {caution.widening}"
        table.write([setting, *np.round([*row, row.mean()], 1)])
    on_others = np.sum(gaps, axis=1, keepdims=True) - gaps
    chosen = gaps[on_others.argmax(axis=0), range(len(scenarios))]
    table.write(["chosen on the others", *np.round([*chosen, chosen.mean()], 1)])


if __name__ == "__main__":
    main()
