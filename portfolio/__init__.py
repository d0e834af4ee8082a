"""A SAT solver that predicts which of its solvers is fastest on a formula, and runs it."""

__version__ = "0.1.0"
