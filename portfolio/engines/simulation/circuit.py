"""Turns definitions into a graph of two-input AND and XOR gates, with equal gates merged."""

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce

from portfolio.engines.simulation.closure import Definition

# A signal is twice a node's number, plus one if it is negated. Node 0 is constant, and the inputs
# come next.
FALSE, TRUE = 0, 1
AND, XOR = 0, 1
Gate = tuple[int, int, int]  # its kind, and two signals


class Circuit:
    """The formula is satisfiable just if some input makes all the `violations` false."""

    def __init__(self, inputs: Sequence[int], definitions: Sequence[Definition]) -> None:
        self.inputs = range(1, len(inputs) + 1)
        self.gates: dict[Gate, int] = {}  # to their nodes, in ascending order
        self.violations: list[int] = []
        self.signals = {variable: 2 * node for node, variable in enumerate(inputs, 1)}
        for literal, terms, opposed in definitions:
            if literal in self.signals:
                signal = self.signals[literal]
                self.violations += [self.both(self.all_of(term), signal ^ 1) for term in terms]
            else:
                signal = self.any_of(terms)
                opposed = [term for term in opposed if not _excludes(term, terms)]
            self.signals[literal], self.signals[-literal] = signal, signal ^ 1
            self.violations += [self.both(self.all_of(term), signal) for term in opposed]
        self.violations = [each for each in dict.fromkeys(self.violations) if each != FALSE]

    def model(self, inputs: Mapping[int, bool]) -> bytes:
        """From the values of the input nodes."""
        values = [False, True]
        for node in self.inputs:
            values += inputs[node], not inputs[node]
        for kind, a, b in self.gates:
            value = values[a] ^ values[b] if kind == XOR else values[a] & values[b]
            values += value, not value
        variables = range(1, len(self.signals) // 2 + 1)
        return bytes([False, *(values[self.signals[variable]] for variable in variables)])

    def any_of(self, terms: Sequence[Sequence[int]]) -> int:
        if _is_parity(terms):
            return reduce(self.differ, sorted(self.signals[-each] for each in terms[0]), TRUE)
        return reduce(self.both, sorted(self.all_of(term) ^ 1 for term in terms), TRUE) ^ 1

    def all_of(self, literals: Iterable[int]) -> int:
        return reduce(self.both, sorted(map(self.signals.__getitem__, literals)), TRUE)

    def both(self, a: int, b: int) -> int:
        a, b = (a, b) if a < b else (b, a)
        if a in (TRUE, b):
            return b
        return FALSE if a in (FALSE, b ^ 1) else self._signal((AND, a, b))

    def differ(self, a: int, b: int) -> int:
        low, high = sorted((a & ~1, b & ~1))
        return a ^ b if low in (FALSE, high) else self._signal((XOR, low, high)) ^ (a ^ b) & 1

    def _signal(self, gate: Gate) -> int:
        return 2 * self.gates.setdefault(gate, len(self.inputs) + len(self.gates) + 1)


def _excludes(term: Sequence[int], others: Sequence[Sequence[int]]) -> bool:
    negated = {-literal for literal in term}
    return not any(map(negated.isdisjoint, others))


def _is_parity(terms: Sequence[Sequence[int]]) -> bool:
    """Whether the terms, which are distinct, are all the rows of one parity of some variables."""
    if len(terms) < 2 or len(terms) != 2 ** (len(terms[0]) - 1):
        return False
    shapes = {(frozenset(map(abs, term)), sum(each < 0 for each in term) % 2) for term in terms}
    return len(shapes) == 1
