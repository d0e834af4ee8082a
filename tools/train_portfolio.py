#!/usr/bin/env python3
"""Trains a model on your formulas: the same as `portfolio train`."""

import sys

from portfolio.cli import run

if __name__ == "__main__":
    run(["train", *sys.argv[1:]])
