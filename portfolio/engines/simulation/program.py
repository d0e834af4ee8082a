"""Orders a circuit's gates so that a change of one input recomputes as few as can be."""

from collections import Counter
from typing import NamedTuple

from portfolio.engines.simulation.circuit import Circuit

CHECK = 2  # beside the kinds of gate
LANE_INPUTS = 11  # all their values are tried at once
Step = tuple[int, int, int, int]  # its kind, the slot written, and two slots as signals


class Program(NamedTuple):
    """Level 0 needs the first LANE_INPUTS inputs, and each later level one more.

    Slot 0 holds false, and slot i + 1 the input `inputs[i]`.
    """

    inputs: list[int]
    levels: list[list[Step]]
    slots: int


def compiled(circuit: Circuit) -> Program:
    """Within a level, each violation is checked as early as its gates allow."""
    supports = [0, *(1 << node for node in circuit.inputs)]
    for _, a, b in circuit.gates:
        supports.append(supports[a >> 1] | supports[b >> 1])
    inputs = _ordered_inputs(circuit, Counter(supports))
    level_by_support = {
        support: max((i for i, node in enumerate(inputs) if support >> node & 1), default=0)
        for support in set(supports)
    }
    level_of = [max(level_by_support[support] + 1 - LANE_INPUTS, 0) for support in supports]

    violations = sorted(circuit.violations, key=lambda signal: level_of[signal >> 1])
    unneeded = len(violations)
    needed_by = [unneeded] * len(supports)
    for rank, signal in reversed(list(enumerate(violations))):
        needed_by[signal >> 1] = rank
    for (_, a, b), node in reversed(circuit.gates.items()):
        needed_by[a >> 1] = min(needed_by[a >> 1], needed_by[node])
        needed_by[b >> 1] = min(needed_by[b >> 1], needed_by[node])

    steps = [
        (level_of[node], needed_by[node], node, *gate)
        for gate, node in circuit.gates.items()
        if needed_by[node] != unneeded
    ]
    steps += [
        (level_of[signal >> 1], rank, len(supports), CHECK, signal, 0)
        for rank, signal in enumerate(violations)
    ]
    return _with_slots(inputs, [(level, *step) for level, _, *step in sorted(steps)], level_of)


def _ordered_inputs(circuit: Circuit, supports: Counter[int]) -> list[int]:
    """The last one changes most often, so the fewest gates should depend on it."""
    left, last_first = list(circuit.inputs), []
    while left:
        cones = [sum(n for support, n in supports.items() if support >> node & 1) for node in left]
        last_first.append(node := left.pop(cones.index(min(cones))))
        supports = Counter({each: n for each, n in supports.items() if not each >> node & 1})
    return last_first[::-1]


def _with_slots(inputs: list[int], steps: list[tuple[int, ...]], level_of: list[int]) -> Program:
    """A value that no later level reads gives up its slot, which keeps a level in the cache."""
    last_read = {each >> 1: place for place, step in enumerate(steps) for each in step[3:]}
    slot_of = {node: slot for slot, node in enumerate([0, *inputs])}
    slots = len(slot_of)
    free: list[int] = []
    levels: list[list[Step]] = [[] for _ in range(max(len(inputs) - LANE_INPUTS, 0) + 1)]
    for place, (level, node, kind, a, b) in enumerate(steps):
        for read in {a >> 1, b >> 1}:
            if read > len(inputs) and last_read[read] == place and level_of[read] == level:
                free.append(slot_of[read])
        if kind != CHECK:
            slots += not free
            slot_of[node] = free.pop() if free else slots - 1
        operands = 2 * slot_of[a >> 1] + (a & 1), 2 * slot_of[b >> 1] + (b & 1)
        levels[level].append((kind, slot_of.get(node, 0), *operands))
    return Program(inputs, levels, slots)
