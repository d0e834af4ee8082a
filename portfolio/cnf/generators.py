"""Seeded random formulas."""

import numpy as np

from portfolio.cnf.formula import Formula, from_buffers


def random_ksat(k: int, variables: int, clauses: int, seed: int) -> Formula:
    """Uniform random k-SAT: k different variables in each clause, with fair signs."""
    if k > variables:
        raise ValueError("a clause cannot have more literals than there are variables")
    random = np.random.default_rng(seed)
    chosen = np.zeros((clauses, k), dtype=np.int32)
    redo = np.arange(clauses)
    while redo.size:
        chosen[redo] = random.integers(1, variables + 1, (redo.size, k))
        redo = redo[(np.diff(np.sort(chosen[redo]), axis=1) == 0).any(axis=1)]
    codes = 2 * chosen + random.integers(0, 2, chosen.shape, dtype=np.int32)
    starts = k * np.arange(clauses + 1, dtype=np.int64)
    return from_buffers(variables, codes.tobytes(), starts.tobytes())
