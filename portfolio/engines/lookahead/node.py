"""The clauses left at one node of the search tree, packed by length, and their literals' weights.

Each node has a copy of its own. There are no occurrence lists and nothing to undo, and every
pass over the clauses is a short loop with no branch to mispredict.
"""

import cython
from cython.cimports.libcpp.vector import vector

# The states of a literal; a false one has 0.
FREE = cython.declare(cython.int, 1)
TRUE = cython.declare(cython.int, 2)

MIN_WEIGHT = cython.declare(cython.float, 0.1)
MAX_WEIGHT = cython.declare(cython.float, 20)  # after scaling; keeps products finite


@cython.final
@cython.cclass
class Node:
    """`clauses[k]` starts with `filled[k]` literal codes: the clauses of length k, end to end.

    `weights[l]` estimates how much making l true constrains the rest, and `creates[l]` is the
    part of that which comes from clauses that it shortens but does not make unit.
    """

    def __init__(self, variables: cython.int, longest: cython.int) -> None:
        self.clauses = vector[vector[cython.ushort]](max(longest, 3) + 1)
        self.filled = vector[cython.int](max(longest, 3) + 1)
        self.lengths = vector[cython.int]()  # those above 3 that have clauses
        self.free = vector[cython.int]()
        self.weights = vector[cython.float](2 * variables + 2)
        self.creates = vector[cython.float](2 * variables + 2)

    @cython.cfunc
    @cython.exceptval(check=False)
    def weigh(
        self, previous: cython.p_float, factors: cython.p_float, h: cython.p_float
    ) -> cython.void:
        """One step of the recursive weight (Mijnders, de Wilde and Heule, 2010).

        A clause of length k adds to ¬l, for each of its literals l, `factors[k]` times the
        product of the other literals' previous weights h, which are scaled to a mean of 1.
        """
        weights, creates = self.weights.data(), self.creates.data()
        total: cython.float = 0
        for variable in self.free:
            total += previous[2 * variable] + previous[2 * variable + 1]
        scale: cython.float = 2 * self.free.size() / total
        for variable in self.free:
            for code in range(2 * variable, 2 * variable + 2):
                h[code] = min(previous[code] * scale, MAX_WEIGHT)
                weights[code] = creates[code] = 0

        # Both sums are gathered at l, and moved to ¬l at the end.
        source = self.clauses[2].data()
        for i in range(self.filled[2] // 2):
            a, b = source[2 * i], source[2 * i + 1]
            weights[a] += h[b]
            weights[b] += h[a]
        source = self.clauses[3].data()
        for i in range(self.filled[3] // 3):
            a, b, c = source[3 * i], source[3 * i + 1], source[3 * i + 2]
            product = h[a] * h[b] * h[c]
            creates[a] += product
            creates[b] += product
            creates[c] += product
        for length in self.lengths:
            source = self.clauses[length].data()
            for i in range(self.filled[length] // length if factors[length] else 0):
                product = factors[length]
                for literal in (source + i * length)[:length]:
                    product *= h[literal]
                for literal in (source + i * length)[:length]:
                    creates[literal] += product

        for variable in self.free:
            a, b = 2 * variable, 2 * variable + 1
            creates[a], creates[b] = creates[b] / h[b], creates[a] / h[a]
            weights[a], weights[b] = (
                MIN_WEIGHT + creates[a] + factors[2] * weights[b],
                MIN_WEIGHT + creates[b] + factors[2] * weights[a],
            )


@cython.cfunc
def narrow(node: Node, parent: Node, states: cython.p_uchar) -> cython.bint:
    """Give the node its parent's clauses under an assignment. False if one becomes empty.

    A literal's state is 0 if it is false, FREE or TRUE. The assignment leaves no binary or
    ternary clause unit or empty.
    """
    room: cython.size_t = 0  # the clauses of at least this length
    for length in range(cython.cast(cython.int, node.filled.size()) - 1, 0, -1):
        room += parent.filled[length] // length
        if node.clauses[length].size() < (room + 1) * length:
            node.clauses[length].resize((room + 1) * length)
        node.filled[length] = 0

    binaries: cython.p_ushort = node.clauses[2].data()
    ternaries: cython.p_ushort = node.clauses[3].data()
    source = parent.clauses[2].data()
    for i in range(parent.filled[2] // 2):
        a, b = source[2 * i], source[2 * i + 1]
        binaries[0], binaries[1] = a, b
        binaries += 2 * (states[a] & states[b] & 1)
    source = parent.clauses[3].data()
    for i in range(parent.filled[3] // 3):
        a, b, c = source[3 * i], source[3 * i + 1], source[3 * i + 2]
        x, y, z = states[a], states[b], states[c]
        ternaries[0], ternaries[1], ternaries[2] = a, b, c
        ternaries += 3 * (x & y & z & 1)
        binaries[0] = a + (c - a) * (1 - (x & 1))
        binaries[1] = b + (c - b) * (1 - (y & 1))
        binaries += 2 * (((x | y | z) == 1) & ((x & y & z) == 0))
    node.filled[2] = binaries - node.clauses[2].data()
    node.filled[3] = ternaries - node.clauses[3].data()

    for length in parent.lengths:
        source = parent.clauses[length].data()
        for i in range(parent.filled[length] // length):
            codes = source + i * length
            size: cython.int = 0
            seen: cython.int = 0
            for code in codes[:length]:
                size += states[code]
                seen |= states[code]
            if seen & TRUE:
                continue
            if not size:
                return False
            out: cython.p_ushort = node.clauses[size].data() + node.filled[size]
            node.filled[size] += size
            for code in codes[:length]:
                out[0] = code
                out += states[code]

    node.lengths.clear()
    for length in range(4, cython.cast(cython.int, node.filled.size())):
        if node.filled[length]:
            node.lengths.push_back(length)
    node.free.resize(parent.free.size())
    count: cython.int = 0
    for variable in parent.free:
        node.free[count] = variable
        count += states[2 * variable] == FREE
    node.free.resize(count)
    return True
