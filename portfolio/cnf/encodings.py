"""Constraints as clauses, with no new variables."""

from collections.abc import Sequence
from itertools import combinations, product


def at_most(bound: int, literals: Sequence[int]) -> list[list[int]]:
    return [[-literal for literal in subset] for subset in combinations(literals, bound + 1)]


def at_least(bound: int, literals: Sequence[int]) -> list[list[int]]:
    return at_most(max(len(literals) - bound, -1), [-literal for literal in literals])


def exactly(count: int, literals: Sequence[int]) -> list[list[int]]:
    return at_least(count, literals) + at_most(count, literals)


def xor(variables: Sequence[int], total: int) -> list[list[int]]:
    """One clause against each assignment with the wrong sum."""
    return [
        [-variable if value else variable for variable, value in zip(variables, row, strict=True)]
        for row in product((0, 1), repeat=len(variables))
        if sum(row) % 2 != total
    ]
