"""Moves whole formulas and models through a C solver's one-literal functions."""

import cython
from cython.cimports.portfolio.cnf.bits import decode
from cython.cimports.portfolio.cnf.formula import Formula
from cython.cimports.portfolio.solvers.ipasir import Add, Value


def load(function: cython.size_t, solver: cython.size_t, formula: Formula) -> None:
    add, handle = cython.cast(Add, function), cython.cast(cython.p_void, solver)
    for clause in range(formula.count()):
        for code in formula.begin(clause)[: formula.size(clause)]:
            add(handle, decode(code))
        add(handle, 0)


def model(function: cython.size_t, solver: cython.size_t, variables: cython.int) -> bytes:
    value, handle = cython.cast(Value, function), cython.cast(cython.p_void, solver)
    values = bytearray(variables + 1)
    for variable in range(1, variables + 1):
        if value(handle, variable, True) > 0:
            values[variable] = 1
    return bytes(values)
