"""Lex-leader clauses (Crawford et al., 1996), in the encoding of Devriendt et al. (2016).

Read the literals of `Group.order` as a word, true before false. Every clause here holds in the
model whose word comes first in its orbit, so together they keep a model.
"""

from collections.abc import Iterator
from itertools import count

from portfolio.engines.symmetry.automorphisms import Group

MAX_COMPARISONS = 50  # per generator


def breaking_clauses(group: Group, variables: int) -> Iterator[list[int]]:
    """Their new variables are numbered from `variables` + 1."""
    for code, orbit in zip(group.order, group.orbits, strict=False):
        for mate in orbit:
            yield [_literal(code), -_literal(mate)]

    fresh = count(variables + 1)
    ranks = {code: rank for rank, code in enumerate(group.order)}
    for generator in group.generators:
        differs: list[int] = []  # false while the word and its image agree so far
        pairs = _comparisons(generator, ranks)
        for index, (ours, theirs) in enumerate(pairs, 1):
            yield [*differs, ours, -theirs]
            if index < len(pairs):
                agrees = next(fresh)
                yield [*differs, ours, agrees]
                yield [*differs, -theirs, agrees]
                differs = [-agrees]


def _comparisons(generator: dict[int, int], ranks: dict[int, int]) -> list[tuple[int, int]]:
    pairs = []
    for code in sorted(generator.keys() & ranks.keys(), key=ranks.__getitem__):
        image = generator[code]
        rank = ranks[image if image in ranks else image ^ 1]
        if generator[image] == code and rank < ranks[code]:
            continue  # the second half of a swap compares what the first half did
        pairs.append((_literal(code), _literal(image)))
        if image == code ^ 1 or len(pairs) == MAX_COMPARISONS:
            break
    return pairs


def _literal(code: int) -> int:
    return -(code >> 1) if code & 1 else code >> 1
