"""Seeded random formulas: the distributions of the hierarchical hardness models paper."""

from itertools import combinations, product
from random import Random

import numpy as np

from portfolio.cnf.encodings import exactly
from portfolio.cnf.families import colouring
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


def quasigroup_completion(order: int, holes: float, seed: int) -> Formula:
    """QCP (Gomes and Selman): complete a Latin square with this share of its cells empty.

    Cells are filled at random, never so that another loses its last symbol. Each empty cell has
    a variable for each symbol that it can still take.
    """
    random = Random(seed)
    domains = {cell: set(range(order)) for cell in product(range(order), repeat=2)}
    for row, column in random.sample(list(domains), len(domains)):
        if len(domains) <= holes * order**2:
            break
        lines = [(row, i) for i in range(order) if i != column]
        lines += [(i, column) for i in range(order) if i != row]
        peers = [domains[cell] for cell in lines if cell in domains]
        last_symbols = {min(domain) for domain in peers if len(domain) == 1}
        if allowed := sorted(domains[row, column] - last_symbols):
            symbol = random.choice(allowed)
            del domains[row, column]
            for domain in peers:
                domain.discard(symbol)

    triples = [(*cell, symbol) for cell, domain in domains.items() for symbol in sorted(domain)]
    clauses = []
    for first, second in combinations(range(3), 2):
        lines_of: dict[tuple[int, int], list[int]] = {}
        for variable, triple in enumerate(triples, 1):
            lines_of.setdefault((triple[first], triple[second]), []).append(variable)
        clauses += [clause for line in lines_of.values() for clause in exactly(1, line)]
    return Formula(clauses)


def small_world_colouring(
    vertices: int, neighbours: int, rewiring: float, colours: int, seed: int
) -> Formula:
    """SW-GCP (Gent et al.): colour a ring lattice with a share of its edges moved at random."""
    random = Random(seed)
    lattice = [
        frozenset((vertex, (vertex + step) % vertices))
        for vertex in range(vertices)
        for step in range(1, neighbours // 2 + 1)
    ]
    edges = {edge for edge in lattice if random.random() >= rewiring}
    while len(edges) < len(set(lattice)):
        edges.add(frozenset(random.sample(range(vertices), 2)))
    return colouring(vertices, sorted((min(edge), max(edge)) for edge in edges), colours)
