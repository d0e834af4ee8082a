"""Runs a program on all inputs, 2,048 at a time, and skips those that a violation rules out."""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import WordPair, draw_below, lowest_bit, mix

from portfolio.engines.simulation import circuit, program

WORDS = cython.declare(cython.const[cython.int], 32)  # in a slot, which has a lane for each bit
LANE_INPUTS = cython.declare(cython.int, program.LANE_INPUTS)
AND = cython.declare(cython.int, circuit.AND)
XOR = cython.declare(cython.int, circuit.XOR)
PROBES = 64


@cython.final
@cython.cclass
class Sweep:
    """A depth-first search over the levels. A tick is one step, in all lanes."""

    steps: vector[vector[cython.int]]  # by level
    slots: vector[uint64_t]
    live: vector[uint64_t]  # before each level and after the last: the lanes with no violation
    inputs: cython.int
    random: uint64_t
    ticks: int64_t

    def __init__(self, compiled: program.Program, seed: uint64_t) -> None:
        self.steps = [[field for step in level for field in step] for level in compiled.levels]
        self.slots.resize(WORDS * compiled.slots)
        self.live.resize(WORDS * (len(compiled.levels) + 1), ~cython.cast(uint64_t, 0))
        self.inputs, self.random = len(compiled.inputs), mix(seed)
        for place in range(min(self.inputs, LANE_INPUTS)):
            for lane in range(64 * WORDS):
                bit: uint64_t = (lane >> place) & 1
                self.slots[WORDS * (place + 1) + (lane >> 6)] |= bit << (lane & 63)

    def estimate(self) -> float:
        """The ticks of a whole search, from random paths through its tree (Knuth, 1975)."""
        total = 0.0
        for _ in range(PROBES):
            for level in range(self.steps.size()):
                self.ticks = 0
                alive = self.run(level, draw_below(cython.address(self.random), 2))
                total += self.ticks * 2.0**level
                if not alive:
                    break
        return total / PROBES

    def search(self) -> list[bool] | None:
        """Values of the inputs with no violation."""
        if not self.explore(0):
            return None
        live = self.live.data() + WORDS * self.steps.size()
        word: cython.int = 0
        while not live[word]:
            word += 1
        bit = lowest_bit(live[word])
        return [bool(self.slots[WORDS * (i + 1) + word] >> bit & 1) for i in range(self.inputs)]

    @cython.cfunc
    @cython.exceptval(check=False)
    def explore(self, level: cython.size_t) -> cython.bint:
        if level == self.steps.size():
            return True
        for value in range(2 if level else 1):
            if self.run(level, value) and self.explore(level + 1):
                return True
        return False

    @cython.cfunc
    @cython.exceptval(check=False)
    def run(self, level: cython.int, value: uint64_t) -> cython.bint:
        """With the level's input at this value. False as soon as no lane is left."""
        slots, live = self.slots.data(), self.live.data() + WORDS * (level + 1)
        for word in range(WORDS):
            live[word] = live[word - WORDS]
            if level:
                slots[WORDS * (LANE_INPUTS + level) + word] = -value
        steps = self.steps[level].data()
        count: int64_t = self.steps[level].size() // 4
        for place in range(count):
            if not perform(steps + 4 * place, slots, live):
                self.ticks += place + 1
                return False
        self.ticks += count + 1
        return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def perform(
    step: cython.p_int, slots: cython.pointer[uint64_t], live: cython.pointer[uint64_t]
) -> cython.bint:
    """False if it leaves no lane."""
    out, a, b = pairs(slots, step[1]), pairs(slots, step[2] >> 1), pairs(slots, step[3] >> 1)
    not_a, not_b = -cython.cast(uint64_t, step[2] & 1), -cython.cast(uint64_t, step[3] & 1)
    if step[0] == AND:
        for i in range(WORDS // 2):
            out[i] = (a[i] ^ not_a) & (b[i] ^ not_b)
    elif step[0] == XOR:
        for i in range(WORDS // 2):
            out[i] = a[i] ^ b[i]
    else:
        left: uint64_t = 0
        for i in range(WORDS // 2):
            pairs(live, 0)[i] &= ~(a[i] ^ not_a)
            left |= live[2 * i] | live[2 * i + 1]
        return left != 0
    return True


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def pairs(slots: cython.pointer[uint64_t], slot: cython.size_t) -> cython.pointer[WordPair]:
    return cython.cast(cython.pointer[WordPair], slots + WORDS * slot)
