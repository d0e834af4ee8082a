"""The errors that a user can mend. Each message is one line that names the cause."""


class PortfolioError(Exception):
    """Base of all our errors."""


class FormulaError(PortfolioError):
    """A formula cannot be read."""


class OutputError(PortfolioError):
    """A solver's output is malformed, or its model is wrong."""


class ConfigError(PortfolioError):
    """A solver configuration is invalid."""


class ModelError(PortfolioError):
    """A trained model cannot be used."""


class TrainingError(PortfolioError):
    """Training cannot go on."""
