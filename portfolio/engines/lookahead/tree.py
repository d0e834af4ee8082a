"""Depth-first search that looks ahead on 62 literals at once.

Bit i of `lanes[l]` says that literal l follows from the i-th lookahead. A clause propagates in
every lane with a few word operations, so one fixed point finds the failed literals among all the
candidates, and what each of the others implies. Lanes 2i and 2i + 1 hold the two phases of one
variable; the lanes past the candidates assume nothing.
"""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.algorithm import nth_element
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import draw_unit, lowest_bit, mix
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.engines.lookahead.node import Node, narrow
from cython.cimports.portfolio.search.proof import Proof

CANDIDATES = cython.declare(cython.size_t, 31)
# In a weight, a clause that turns unit counts this many times one that turns binary, and each
# further literal divides by four.
BINARY_FACTOR = 6.0
LONG_FACTOR = 0.25
LONGEST_WEIGHED = 12
ALL = cython.declare(uint64_t, 0xFFFFFFFFFFFFFFFF)
EVEN = cython.declare(uint64_t, 0x5555555555555555)
PLAIN = cython.declare(cython.int, 63)  # a lane that never has an assumption


@cython.final
@cython.cclass
class Tree:
    variables: cython.int
    proof: Proof
    path: list[Node]
    lanes: vector[uint64_t]
    states: vector[cython.uchar]
    values: vector[cython.uchar]
    factors: vector[cython.float]
    scaled: vector[cython.float]
    ranks: vector[int64_t]
    assumed: vector[cython.int]  # by lane
    live: uint64_t
    lemma: vector[cython.int]  # the negated decisions
    forced: vector[cython.int]  # the literals that lemmas on the path assert

    def __init__(self, formula: Formula, proof: Proof, seed: uint64_t) -> None:
        self.variables, self.proof = formula.variables, proof
        longest = formula.lengths()[1]
        self.factors = [0, 0, BINARY_FACTOR] + [
            LONG_FACTOR ** float(length - 3) if length <= LONGEST_WEIGHED else 0
            for length in range(3, max(longest, 3) + 1)
        ]
        self.lanes.resize(2 * self.variables + 2)
        self.states.resize(2 * self.variables + 2)
        self.scaled.resize(2 * self.variables + 2)
        self.values.resize(self.variables + 1)
        self.assumed.resize(64)

        root: Node = Node(self.variables, longest)
        self.path = [root]
        for clause in range(formula.count()):
            size = formula.size(clause)
            root.filled[size] += max(size, 1)
            for code in formula.begin(clause)[:size]:
                root.clauses[size].push_back(code)
        root.lengths = [length for length in range(4, longest + 1) if root.filled[length]]
        root.free = range(1, self.variables + 1)
        random = mix(seed)
        for code in range(2 * self.variables + 2):
            root.weights[code] = 1 + draw_unit(cython.address(random))
        for _ in range(3):
            root.weigh(root.weights.data(), self.factors.data(), self.scaled.data())

    def search(self) -> bool:
        root: Node = self.path[0]
        if not root.filled[0] and self.explore(root, 0):
            return True
        self.proof.conclude()
        return False

    def model(self) -> bytes:
        return cython.cast(cython.p_char, self.values.data())[: self.values.size()]

    @cython.cfunc
    def explore(self, node: Node, depth: cython.int) -> cython.bint:
        """Whether the node is satisfiable. If not, the proof has gained the clause `lemma`."""
        if not (node.filled[1] or node.filled[2] or node.filled[3] or node.lengths.size()):
            return True
        inherited = self.forced.size()
        self.preselect(node)
        if self.look_ahead(node) and self.branch(node, depth):
            return True
        self.proof.add(self.lemma.data(), self.lemma.size())
        while self.forced.size() > inherited:
            self.lemma.push_back(self.forced.back())
            self.proof.delete(self.lemma.data(), self.lemma.size())
            self.lemma.pop_back()
            self.forced.pop_back()
        return False

    @cython.cfunc
    def branch(self, node: Node, depth: cython.int) -> cython.bint:
        if len(self.path) == depth + 1:
            self.path.append(Node(self.variables, node.filled.size() - 1))
        child: Node = self.path[depth + 1]
        lane = self.best_lane(node)
        if lane == PLAIN:  # every candidate was forced
            return self.descend(node, child, depth, self.lanes.data(), PLAIN)
        code = self.assumed[lane]
        lanes = self.lanes  # a copy, since the first child overwrites them
        for side in range(2):
            self.lemma.push_back(code ^ side ^ 1)
            if self.descend(node, child, depth, lanes.data(), lane ^ side):
                return True
            self.forced.push_back(self.lemma.back())
            self.lemma.pop_back()
        return False

    @cython.cfunc
    def descend(
        self,
        node: Node,
        child: Node,
        depth: cython.int,
        lanes: cython.pointer[uint64_t],
        lane: cython.int,
    ) -> cython.bint:
        states, values = self.states.data(), self.values.data()
        for variable in node.free:
            true, false = (lanes[2 * variable] >> lane) & 1, (lanes[2 * variable + 1] >> lane) & 1
            states[2 * variable], states[2 * variable + 1] = 1 + true - false, 1 + false - true
            values[variable] = true
        if not narrow(child, node, states):
            self.proof.add(self.lemma.data(), self.lemma.size())
            return False
        child.weigh(node.weights.data(), self.factors.data(), self.scaled.data())
        return self.explore(child, depth + 1)

    @cython.cfunc
    def preselect(self, node: Node) -> cython.int:
        """Give lanes to the variables whose two phases both weigh much."""
        size = node.free.size()
        self.ranks.resize(size)
        ranks, lanes = self.ranks.data(), self.lanes.data()
        for i in range(size):
            variable = node.free[i]
            lanes[2 * variable] = lanes[2 * variable + 1] = 0
            product = min(node.weights[2 * variable] * node.weights[2 * variable + 1], 1e9)
            ranks[i] = (cython.cast(int64_t, -1e4 * product) << 16) + variable
        count = min(size, CANDIDATES)
        nth_element(ranks, ranks + count, ranks + size)
        for lane in range(2 * count):
            self.assumed[lane] = 2 * (ranks[lane >> 1] & 0xFFFF) + (lane & 1)
            lanes[self.assumed[lane]] = cython.cast(uint64_t, 1) << lane
        self.live = (cython.cast(uint64_t, 1) << 2 * count) - 1 | cython.cast(uint64_t, 1) << PLAIN
        for code in node.clauses[1].data()[: node.filled[1]]:
            lanes[code] = ALL
        return 0

    @cython.cfunc
    def look_ahead(self, node: Node) -> cython.bint:
        """Propagate to a fixed point, asserting the negation of each literal that fails.

        False if the node is refuted.
        """
        lanes = self.lanes.data()
        digest: uint64_t = 0
        while True:
            sweep(node, lanes)
            failed: uint64_t = 0
            before, digest = digest, 0
            live = self.live
            for variable in node.free:
                failed |= lanes[2 * variable] & lanes[2 * variable + 1]
                # Words only grow, so their sum stands still only when they all do.
                digest += fold(lanes[2 * variable] & live) + fold(lanes[2 * variable + 1] & live)
            failed &= live
            if failed >> PLAIN:
                return False
            if failed:
                if not self.assert_opposites(node, failed):
                    return False
                digest = 0
            elif digest == before:
                return True

    @cython.cfunc
    def assert_opposites(self, node: Node, failed: uint64_t) -> cython.bint:
        """Make what follows from each failed lane's opposite hold in every lane."""
        opposites = (failed & EVEN) << 1 | (failed >> 1) & EVEN
        self.live &= ~(failed | opposites)
        rest = failed
        while rest:
            code = self.assumed[lowest_bit(rest)] ^ 1
            rest &= rest - 1
            self.forced.push_back(code)
            self.lemma.push_back(code)
            self.proof.add(self.lemma.data(), self.lemma.size())
            self.lemma.pop_back()
        if failed & opposites:
            return False
        lanes = self.lanes.data()
        clash: uint64_t = 0
        for variable in node.free:
            true: uint64_t = ALL * ((lanes[2 * variable] & opposites) != 0)
            false: uint64_t = ALL * ((lanes[2 * variable + 1] & opposites) != 0)
            lanes[2 * variable] |= true
            lanes[2 * variable + 1] |= false
            clash |= true & false
        return not clash

    @cython.cfunc
    def best_lane(self, node: Node) -> cython.int:
        """The lighter phase of the variable whose phases both shorten the most weight."""
        scores = cython.declare(cython.float[64])
        for lane in range(64):
            scores[lane] = 0.01 * node.weights[self.assumed[lane]]  # breaks ties
        for variable in node.free:
            for code in range(2 * variable, 2 * variable + 2):
                word = self.lanes[code] & self.live
                while word and not word >> PLAIN:
                    scores[lowest_bit(word)] += node.creates[code]
                    word &= word - 1
        best: cython.int = PLAIN
        best_score = -1.0
        for lane in range(0, 62, 2):
            score = scores[lane] * scores[lane + 1]
            if (self.live >> lane) & 1 and score > best_score:
                best, best_score = lane + (scores[lane + 1] < scores[lane]), score
        return best


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def fold(word: uint64_t) -> uint64_t:
    """Grows whenever the word gains a bit, and is small enough to add up."""
    return (word >> 32) + cython.cast(cython.uint, word)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def sweep(node: Node, lanes: cython.pointer[uint64_t]) -> cython.void:
    """Longer clauses cost more here than they save; one that turns unit acts a node later."""
    source = node.clauses[2].data()
    for i in range(node.filled[2] // 2):
        a: cython.size_t = source[2 * i]
        b: cython.size_t = source[2 * i + 1]
        x, y = lanes[a ^ 1], lanes[b ^ 1]
        lanes[a] |= y
        lanes[b] |= x
    source = node.clauses[3].data()
    for i in range(node.filled[3] // 3):
        a, b = source[3 * i], source[3 * i + 1]
        c: cython.size_t = source[3 * i + 2]
        x, y, z = lanes[a ^ 1], lanes[b ^ 1], lanes[c ^ 1]
        lanes[a] |= y & z
        lanes[b] |= x & z
        lanes[c] |= x & y
