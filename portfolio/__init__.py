"""A SAT solver that predicts which of its solvers is fastest on a formula, and runs it."""

from portfolio.errors import (
    ConfigError,
    FormulaError,
    ModelError,
    PortfolioError,
    ProofError,
    TrainingError,
)
lazy from portfolio.api import Bias, Portfolio, Result, extract_features, predict, solve, survey
lazy from portfolio.hardness.estimator import HierarchicalHardnessModel

__version__ = "0.1.0"
__all__ = [
    "Bias",
    "ConfigError",
    "FormulaError",
    "HierarchicalHardnessModel",
    "ModelError",
    "Portfolio",
    "PortfolioError",
    "ProofError",
    "Result",
    "TrainingError",
    "extract_features",
    "predict",
    "solve",
    "survey",
]
