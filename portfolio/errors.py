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


class ProofError(PortfolioError):
    """A proof cannot be written."""


class TrainingError(PortfolioError):
    """Training cannot go on."""


def as_ours(error: Exception) -> Exception:
    """What the machine refuses is an error that a user can mend, too."""
    if isinstance(error, MemoryError):
        return PortfolioError("out of memory")
    if isinstance(error, OSError):
        cause = error.strerror or str(error)
        return PortfolioError(f"{error.filename}: {cause}" if error.filename else cause)
    return error
