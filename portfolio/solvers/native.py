"""Kissat and CaDiCaL through the functions that python-sat's wheel exports.

PySAT's own interface has no bulk load, and gives Kissat no options and no proof. This module
depends on the wheel's symbols and on one struct's layout, which is why its version is pinned.
"""

import ctypes
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from functools import cache
from typing import Any

import pysolvers

from portfolio.cnf.answer import UNSATISFIABLE, Answer, give_up, satisfied_by
from portfolio.engines import Job
from portfolio.solvers import bulk

_wheel = ctypes.CDLL(pysolvers.__file__)


@cache
def _function(symbol: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments, use_errno=True)((symbol, _wheel))


def _address(symbol: str) -> int:
    return ctypes.cast(_wheel[symbol], c_void_p).value or 0


class _Native(ABC):
    """The steps of a solve. Subclasses name the symbols and say how proofs open and close."""

    SET: str
    RESERVE: str
    ADD: str
    SOLVE: str
    VALUE: str
    solver: int

    @classmethod
    @abstractmethod
    def has_option(cls, name: str) -> bool: ...

    @abstractmethod
    def open_proof(self, stream: int) -> None: ...

    @abstractmethod
    def flush_proof(self) -> None: ...

    def solve(self, job: Job, options: Mapping[str, int]) -> Answer:
        for name, value in {"quiet": 1, "seed": job.seed, **options}.items():
            _function(self.SET, c_int, c_void_p, c_char_p, c_int)(self.solver, name.encode(), value)
        if job.proof:
            stream = _function("fopen", c_void_p, c_char_p, c_char_p)(os.fsencode(job.proof), b"wb")
            _check_errno(failed=not stream)
            self.open_proof(stream)
        _function(self.RESERVE, None, c_void_p, c_int)(self.solver, job.formula.variables)
        bulk.load(_address(self.ADD), self.solver, job.formula)
        status = _function(self.SOLVE, c_int, c_void_p)(self.solver)
        if status == 10:
            model = bulk.model(_address(self.VALUE), self.solver, job.formula.variables)
            return satisfied_by(model)
        if status != 20:
            return give_up("it reached a limit of its own")
        if job.proof:
            self.flush_proof()
            # CaDiCaL may leave the empty clause out; a second one does no harm.
            write = _function("fwrite", c_size_t, c_char_p, c_size_t, c_size_t, c_void_p)
            write(b"a\0", 1, 2, stream)
            lost = _function("ferror", c_int, c_void_p)(stream)
            _check_errno(failed=_function("fclose", c_int, c_void_p)(stream) or lost)
        return UNSATISFIABLE


def _check_errno(failed: bool) -> None:
    if failed:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


class _KissatFile(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("close", c_bool),
        ("reading", c_bool),
        ("compressed", c_bool),
        ("path", c_char_p),
        ("bytes", c_uint64),
    )


class Kissat(_Native):
    SET = "kissat_set_option"
    RESERVE = "kissat_reserve"
    ADD = "kissat_add"
    SOLVE = "kissat_solve"
    VALUE = "kissat_value"

    def __init__(self) -> None:
        _forget_environment("KISSAT_")
        self.solver = _function("kissat_init", c_void_p)()

    @classmethod
    def has_option(cls, name: str) -> bool:
        return bool(_function("kissat_options_has", c_void_p, c_char_p)(name.encode()))

    def open_proof(self, stream: int) -> None:
        self._file = _KissatFile(stream=stream, path=b"proof")
        init = _function("kissat_init_proof", None, c_void_p, c_void_p, c_bool)
        init(self.solver, ctypes.addressof(self._file), True)

    def flush_proof(self) -> None:
        _function("kissat_release_proof", None, c_void_p)(self.solver)


class Cadical(_Native):
    PREFIX = "_ZN10CaDiCaL3006Solver"
    SET = PREFIX + "3setEPKci"
    RESERVE = PREFIX + "6resizeEi"
    ADD = PREFIX + "3addEi"
    SOLVE = PREFIX + "5solveEv"
    VALUE = PREFIX + "3valEib"

    def __init__(self) -> None:
        _forget_environment("CADICAL_")
        self._capsule = pysolvers.cadical300_new()
        pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, c_char_p)
        self.solver = pointer(("PyCapsule_GetPointer", ctypes.pythonapi))(self._capsule, None)

    @classmethod
    def has_option(cls, name: str) -> bool:
        return _function(cls.PREFIX + "15is_valid_optionEPKc", c_bool, c_char_p)(name.encode())

    def open_proof(self, stream: int) -> None:
        trace = self.PREFIX + "11trace_proofEP8_IO_FILEPKc"
        _function(trace, c_bool, c_void_p, c_void_p, c_char_p)(self.solver, stream, b"proof")

    def flush_proof(self) -> None:
        _function(self.PREFIX + "17flush_proof_traceEb", None, c_void_p, c_bool)(self.solver, False)


def _forget_environment(prefix: str) -> None:
    """Both solvers read options from the environment, which no fingerprint would show."""
    for name in [name for name in os.environ if name.startswith(prefix)]:
        del os.environ[name]


BACK_ENDS: dict[str, type[_Native]] = {"kissat404": Kissat, "cadical300": Cadical}
