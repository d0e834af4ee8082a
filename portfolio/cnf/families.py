"""Crafted formulas with known answers, most of them hard for resolution."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import combinations, product
from random import Random

from portfolio.cnf.encodings import at_least, at_most, exactly, xor
from portfolio.cnf.formula import Formula

Edge = tuple[int, int]


class _Numbers(dict[Hashable, int]):
    """Gives each key the next variable."""

    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self) + 1
        return self[key]


def scrambled(formula: Formula, seed: int) -> Formula:
    """With variables renamed, signs flipped, and clauses and literals shuffled."""
    random = Random(seed)
    names = random.sample(range(1, formula.variables + 1), formula.variables)
    image = {variable: random.choice((name, -name)) for variable, name in enumerate(names, 1)}
    image |= {-variable: -name for variable, name in image.items()}
    clauses = [[image[each] for each in random.sample(clause, len(clause))] for clause in formula]
    random.shuffle(clauses)
    return Formula(clauses, formula.variables)


def pigeonhole(pigeons: int, holes: int) -> Formula:
    """Satisfiable if the pigeons are no more than the holes."""
    rows = [range(pigeon * holes + 1, (pigeon + 1) * holes + 1) for pigeon in range(pigeons)]
    return Formula([*rows, *(c for hole in zip(*rows, strict=True) for c in at_most(1, hole))])


def perfect_matching(edges: Sequence[Edge]) -> Formula:
    return Formula(clause for star in _stars(edges).values() for clause in exactly(1, star))


def parity_principle(elements: int) -> Formula:
    """Satisfiable if the elements pair off."""
    return perfect_matching(list(combinations(range(elements), 2)))


def mutilated_chessboard(side: int, opposite: bool = True) -> Formula:
    """Dominoes cover a board of even side less two corners, unless those are opposite."""
    squares = set(range(1, side**2)) - {side**2 - 1 if opposite else side - 1}
    pairs = [(square, square + side) for square in sorted(squares)]
    pairs += [(square, square + 1) for square in sorted(squares) if (square + 1) % side]
    return perfect_matching([pair for pair in pairs if pair[1] in squares])


def tseitin(vertices: int, degree: int, charge: int, seed: int) -> Formula:
    """On a connected random regular graph of even degree; satisfiable if the charge is even."""
    random = Random(seed)
    cycles = [random.sample(range(vertices), vertices) for _ in range(degree // 2)]
    stars = _stars([(cycle[i - 1], cycle[i]) for cycle in cycles for i in range(vertices)])
    return Formula(c for v, star in stars.items() for c in xor(star, charge % 2 if v == 0 else 0))


def subset_cardinality(side: int, extra_edge: bool, seed: int) -> Formula:
    """Half of each left vertex's edges or more, half of each right one's or fewer.

    The graph is 4-regular, and the formula satisfiable unless it has an extra edge.
    """
    random = Random(seed)
    edges = [e for _ in range(4) for e in enumerate(random.sample(range(side, 2 * side), side))]
    stars = _stars(edges + [(0, side)] * extra_edge)
    return Formula(
        clause
        for vertex, star in stars.items()
        for clause in (
            at_least((len(star) + 1) // 2, star) if vertex < side else at_most(len(star) // 2, star)
        )
    )


def clique_colouring(vertices: int, clique: int, colours: int) -> Formula:
    """Some graph has such a clique and such a colouring, unless the colours are too few."""
    x = _Numbers()
    clauses = [[x["member", i, v] for v in range(vertices)] for i in range(clique)]
    for v in range(vertices):
        clauses += at_most(1, [x["member", i, v] for i in range(clique)])
        clauses.append([x["colour", v, c] for c in range(colours)])
    for u, v in combinations(range(vertices), 2):
        for i, j in product(range(clique), repeat=2):
            if i != j:
                clauses.append([x[u, v], -x["member", i, u], -x["member", j, v]])
        clauses += [[-x[u, v], -x["colour", u, c], -x["colour", v, c]] for c in range(colours)]
    return Formula(clauses)


def colouring(vertices: int, edges: Iterable[Edge], colours: int) -> Formula:
    rows = [range(v * colours + 1, (v + 1) * colours + 1) for v in range(vertices)]
    clauses = [clause for row in rows for clause in exactly(1, row)]
    clauses += [[-a, -b] for u, v in edges for a, b in zip(rows[u], rows[v], strict=True)]
    return Formula(clauses)


def _stars(edges: Sequence[Edge]) -> dict[int, list[int]]:
    """Each vertex's edges, which are numbered from 1."""
    stars: dict[int, list[int]] = {}
    for variable, edge in enumerate(edges, 1):
        for vertex in edge:
            stars.setdefault(vertex, []).append(variable)
    return stars
