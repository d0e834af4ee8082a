"""Colour refinement on a formula's graph.

The vertices are the literals and the clauses of any length but two. A clause is joined to its
literals, a binary clause joins its two, and each literal is joined to its negation.
"""

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libcpp.algorithm import sort
from cython.cimports.libcpp.vector import vector
from cython.cimports.portfolio.cnf.bits import mix
from cython.cimports.portfolio.cnf.formula import Formula

NEGATION = cython.declare(cython.uint, 1 << 24)  # what that edge counts for


@cython.final
@cython.cclass
class Partition:
    """Ordered cells of vertices that no count of neighbours tells apart.

    A cell is a stretch of `elements`, named by its first place; the literals fill the first
    places. No step depends on vertex numbers, so a symmetry maps the partition after some choices
    to the partition after their images, and both have the same `trace`.
    """

    def __init__(self, formula: Formula) -> None:
        self.literals = 2 * formula.variables + 2
        self.neighbours = vector[cython.int]()
        self.starts = vector[int64_t]()
        vertices = self.connect(formula)
        self.elements = vector[cython.int](vertices)
        self.places = vector[cython.int](vertices)
        self.cells = vector[cython.int](vertices)
        self.sizes = vector[cython.int](vertices + 1)
        self.touched = vector[cython.int](vertices)
        self.counts = vector[cython.uint](vertices)
        self.queued = vector[cython.char](vertices)
        self.splits = vector[cython.int]()
        self.queue = vector[cython.int]()
        self.affected = vector[cython.int]()
        self.splitter = vector[cython.int]()
        self.sorting = vector[uint64_t]()
        self.trace = self.ticks = 0

        # A variable in no clause is symmetric to no purpose: its literals get cells of their own.
        unused: cython.int = 0
        used = self.literals
        for vertex in range(vertices):
            place = cell = vertex
            if vertex >= self.literals:
                cell = self.literals
            elif self.starts[vertex & ~1] == self.starts[(vertex | 1) + 1]:
                place = cell = unused
                unused += 1
            else:
                used -= 1
                place, cell = used, -1
            self.elements[place], self.places[vertex], self.cells[vertex] = vertex, place, cell
        for vertex in range(vertices):
            if self.cells[vertex] < 0:
                self.cells[vertex] = unused
            self.sizes[self.cells[vertex]] += 1
        for cell in (unused, self.literals):
            if self.sizes[cell] and not self.queued[cell]:
                self.queue.push_back(cell)
                self.queued[cell] = True
        self.refine()

    @cython.cfunc
    def connect(self, formula: Formula) -> cython.int:
        self.starts.assign(self.literals, 0)
        for clause in range(formula.count()):
            if formula.size(clause) != 2:
                self.starts.push_back(formula.size(clause))
        for code in formula.literals:
            self.starts[code] += 1
        self.starts.push_back(0)
        for vertex in range(1, self.starts.size()):
            self.starts[vertex] += self.starts[vertex - 1]
        self.neighbours.resize(self.starts.back())
        starts, neighbours = self.starts.data(), self.neighbours.data()
        vertices: cython.int = self.literals
        for clause in range(formula.count()):
            codes, size = formula.begin(clause), formula.size(clause)
            for i in range(size):
                starts[codes[i]] -= 1
                neighbours[starts[codes[i]]] = codes[1 - i] if size == 2 else vertices
                if size != 2:
                    starts[vertices] -= 1
                    neighbours[starts[vertices]] = codes[i]
            vertices += size != 2
        return vertices

    @cython.cfunc
    def refine(self) -> cython.int:
        """Split by the counts of neighbours in each queued cell, until no cell splits."""
        done: cython.size_t = 0
        while done < self.queue.size():
            cell = self.queue[done]
            done += 1
            self.queued[cell] = False
            first = self.elements.data() + cell
            self.splitter.assign(first, first + self.sizes[cell])
            for vertex in self.splitter:
                for edge in range(self.starts[vertex], self.starts[vertex + 1]):
                    count_edge(self, self.neighbours[edge], 1)
                if vertex < self.literals:
                    count_edge(self, vertex ^ 1, NEGATION)
                self.ticks += 2 + self.starts[vertex + 1] - self.starts[vertex]
            sort(self.affected.begin(), self.affected.end())
            for cell in self.affected:
                self.split(cell)
            self.affected.clear()
        self.queue.clear()
        return 0

    @cython.cfunc
    def split(self, cell: cython.int) -> cython.int:
        """Cut a cell between its counts. The untouched vertices stay first, under its name."""
        elements, counts = self.elements.data(), self.counts.data()
        end = cell + self.sizes[cell]
        first = end - self.touched[cell]
        self.touched[cell] = 0
        differ: cython.uint = 0
        for place in range(first, end):
            differ |= counts[elements[place]] ^ counts[elements[first]]
        if differ:
            self.sorting.clear()
            for vertex in elements[first:end]:
                self.sorting.push_back((cython.cast(uint64_t, counts[vertex]) << 32) + vertex)
            sort(self.sorting.begin(), self.sorting.end())
            for place in range(first, end):
                elements[place] = cython.cast(cython.uint, self.sorting[place - first])
                self.places[elements[place]] = place
        self.ticks += 4 + (end - first) * (4 if differ else 1)

        earlier = self.splits.size()
        for place in range(end - 1, max(first, cell + 1) - 1, -1):
            if counts[elements[place]] != counts[elements[place - 1]]:
                self.trace = mix(self.trace + place) + counts[elements[place]]
                self.cut(cell, place)
        for vertex in elements[first:end]:
            counts[vertex] = 0

        # Counts into the largest part follow from the others, unless the whole is still queued.
        skipped = cell
        for part in self.splits.data()[earlier : self.splits.size()]:
            if not self.queued[cell] and self.sizes[part] > self.sizes[skipped]:
                skipped = part
        for part in self.splits.data()[earlier : self.splits.size()]:
            self.queue.push_back(cell if part == skipped else part)
            self.queued[self.queue.back()] = True
        return 0

    @cython.cfunc
    def cut(self, cell: cython.int, start: cython.int) -> cython.int:
        """Make the places from `start` to the cell's end a new cell."""
        self.sizes[start] = cell + self.sizes[cell] - start
        self.sizes[cell] = start - cell
        for vertex in self.elements.data()[start : start + self.sizes[start]]:
            self.cells[vertex] = start
        self.splits.push_back(start)
        return 0

    @cython.cfunc
    def individualise(self, code: cython.int) -> cython.int:
        """Give a literal the last place of its cell, as a cell of its own, and refine."""
        cell = self.cells[code]
        last = cell + self.sizes[cell] - 1
        move(self, code, last)
        self.cut(cell, last)
        self.trace = last
        self.queue.push_back(last)
        self.queued[last] = True
        return self.refine()

    @cython.cfunc
    @cython.exceptval(check=False)
    def undo(self, splits: cython.size_t) -> cython.void:
        while self.splits.size() > splits:
            start = self.splits.back()
            self.splits.pop_back()
            cell = self.cells[self.elements[start - 1]]
            for vertex in self.elements.data()[start : start + self.sizes[start]]:
                self.cells[vertex] = cell
            self.sizes[cell] += self.sizes[start]


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def move(partition: Partition, vertex: cython.int, place: cython.int) -> cython.void:
    other, vacated = partition.elements[place], partition.places[vertex]
    partition.elements[vacated], partition.places[other] = other, vacated
    partition.elements[place], partition.places[vertex] = vertex, place


@cython.cfunc
@cython.inline
def count_edge(partition: Partition, vertex: cython.int, weight: cython.uint) -> cython.int:
    """Touched vertices gather at the end of their cell."""
    cell = partition.cells[vertex]
    if partition.sizes[cell] > 1:
        if not partition.counts[vertex]:
            if not partition.touched[cell]:
                partition.affected.push_back(cell)
            partition.touched[cell] += 1
            move(partition, vertex, cell + partition.sizes[cell] - partition.touched[cell])
        partition.counts[vertex] += weight
    return 0
