"""Variable activities (VSIDS), in a binary heap with the most active on top."""

import cython
from cython.cimports.libcpp.vector import vector


@cython.final
@cython.cclass
class ActivityHeap:
    """The heap counts from 1, so a place of 0 means absent."""

    def __init__(self, variables: cython.int) -> None:
        self.activity = vector[cython.double](variables + 1)
        self.heap = vector[cython.int](variables + 2)
        self.places = vector[cython.int](variables + 1)
        self.size = 0
        self.increment = 1.0

    @cython.cfunc
    @cython.exceptval(check=False)
    def insert(self, variable: cython.int) -> cython.void:
        if not self.places[variable]:
            self.size += 1
            self.sift_up(variable, self.size)

    @cython.cfunc
    @cython.exceptval(check=False)
    def pop(self) -> cython.int:
        """The most active variable, or 0 if there is none."""
        if not self.size:
            return 0
        heap, activity = self.heap.data(), self.activity.data()
        top, last = heap[1], heap[self.size]
        self.size -= 1
        place: cython.int = 1
        while 2 * place <= self.size:
            # One past the end still holds `last`, so the right child needs no bounds test.
            child: cython.int = 2 * place
            child += activity[heap[child + 1]] > activity[heap[child]]
            if activity[heap[child]] <= activity[last]:
                break
            heap[place] = heap[child]
            self.places[heap[place]] = place
            place = child
        heap[place] = last
        self.places[last] = place
        self.places[top] = 0
        return top

    @cython.cfunc
    @cython.exceptval(check=False)
    def bump(self, variable: cython.int, weight: cython.double) -> cython.void:
        self.activity[variable] += weight * self.increment
        if self.places[variable]:
            self.sift_up(variable, self.places[variable])

    @cython.cfunc
    @cython.exceptval(check=False)
    def decay(self, factor: cython.double) -> cython.void:
        self.increment /= factor
        if self.increment > 1e150:
            for variable in range(self.activity.size()):
                self.activity[variable] /= self.increment
            self.increment = 1.0

    @cython.cfunc
    @cython.exceptval(check=False)
    def sift_up(self, variable: cython.int, place: cython.int) -> cython.void:
        heap = self.heap.data()
        while place > 1 and self.activity[heap[place >> 1]] < self.activity[variable]:
            heap[place] = heap[place >> 1]
            self.places[heap[place]] = place
            place >>= 1
        heap[place] = variable
        self.places[variable] = place
