"""Linux calls that the standard library lacks."""

import cython
from cython.cimports.portfolio.solvers import linux


def adopt_orphans() -> None:
    """Stay the ancestor of every process that this one starts, daemons too."""
    linux.prctl(linux.PR_SET_CHILD_SUBREAPER, cython.cast(cython.ulong, 1))
