"""A SAT solver that predicts which of its solvers is fastest on a formula, and runs it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from portfolio.errors import (
    ConfigError,
    FormulaError,
    ModelError,
    PortfolioError,
    ProofError,
    TrainingError,
)

if TYPE_CHECKING:
    from portfolio.api import Bias, Portfolio, Result, extract_features, predict, solve, survey
    from portfolio.hardness.estimator import HierarchicalHardnessModel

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


def __getattr__(name: str) -> Any:
    """The interface is imported on first use, so that the command starts fast."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "hardness.estimator" if name == "HierarchicalHardnessModel" else "api"
    return getattr(import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
