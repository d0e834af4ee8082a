"""Turns DIMACS text, fed in chunks cut anywhere, into a formula."""

import re

import cython
from cython.cimports.libc.stdint import int64_t, uint64_t
from cython.cimports.libc.string import memchr
from cython.cimports.portfolio.cnf.formula import Formula

from portfolio.errors import FormulaError

MAX_VARIABLE = cython.declare(cython.uint, 2**31 - 1)
MAX_CLAUSES = cython.declare(cython.longlong, 2**31 - 2)
MAX_DIGITS = cython.declare(cython.int, 18)
MAX_HEADER = 4096

HEADER = re.compile(rb"(?i)p[ \t]+cnf[ \t]+(\d+)[ \t]+(\d+)[ \t]*(?=[\r\nc])")


@cython.final
@cython.cclass
class Scanner:
    formula = cython.declare(Formula, visibility="readonly")
    declared_variables = cython.declare(int64_t, visibility="readonly")
    declared_clauses = cython.declare(int64_t, visibility="readonly")  # -1 before the header
    highest = cython.declare(int64_t, visibility="readonly")
    line = cython.declare(int64_t, visibility="readonly")
    trailer_line: int64_t  # where a closing `%` or lone `0` stood; no clause may follow
    in_comment: cython.bint
    rest: bytes  # a token that the last chunk cut

    def __init__(self) -> None:
        self.formula = Formula()
        self.declared_clauses = -1
        self.line = 1
        self.rest = b""

    def feed(self, chunk: bytes) -> None:
        text: bytes = self.rest + chunk
        data: cython.p_const_uchar = text
        size: int64_t = len(text)
        at: int64_t = 0
        while at < size:
            if self.in_comment:
                newline = cython.cast(cython.p_uchar, memchr(data + at, ord("\n"), size - at))
                self.in_comment = not newline
                at = newline - data if newline else size
                continue
            at = self.scan_clauses(data, at, size)
            if at == size or data[at] == ord("-") or is_digit(data[at]):
                if ends_inside_number(data, at, size):
                    break
                raise self.bad_token(text, at)
            if data[at] in b"cC":
                self.in_comment = True
            elif data[at] == ord("%") and self.declared_clauses >= 0 and not self.clause_is_open():
                self.trailer_line = self.line
                at += 1
            elif data[at] in b"pP" and self.declared_clauses < 0:
                if size - at < MAX_HEADER and text.find(b"\n", at) < 0:
                    break
                at = self.scan_header(text, at)
            else:
                raise self.bad_token(text, at)
        self.rest = text[at:]

    @cython.cfunc
    def scan_clauses(self, data: cython.p_const_uchar, at: int64_t, size: int64_t) -> int64_t:
        """Take blanks and whole literals; return where the first other thing starts.

        The NUL that ends every `bytes` stops each inner loop.
        """
        literals = cython.address(self.formula.literals)
        accepting: cython.bint = self.declared_clauses >= 0 and not self.trailer_line
        while True:
            while is_blank(data[at]):
                self.line += data[at] == ord("\n")
                at += 1
            negative: cython.int = data[at] == ord("-")
            end = at + negative
            variable: uint64_t = 0
            while is_digit(data[end]):
                variable = 10 * variable + (data[end] - ord("0"))
                end += 1
            if not 0 < end - at - negative <= MAX_DIGITS or variable > MAX_VARIABLE:
                return at
            if not is_blank(data[end]) and data[end] not in b"cC":
                return at
            if variable and accepting:
                literals.push_back(2 * variable + negative)
                self.highest = max(self.highest, cython.cast(int64_t, variable))
            elif variable or negative or self.declared_clauses < 0:
                return at
            elif self.clause_is_open() or (
                accepting and self.formula.count() < self.declared_clauses
            ):
                self.close_clause()
            else:
                self.trailer_line = self.trailer_line or self.line
                accepting = False
            at = end

    @cython.ccall
    @cython.exceptval(check=False)
    def clause_is_open(self) -> cython.bint:
        return cython.cast(int64_t, self.formula.literals.size()) > self.formula.starts.back()

    @cython.ccall
    def close_clause(self) -> cython.int:
        if self.formula.count() == MAX_CLAUSES:
            raise self.error(f"more clauses than the limit of {MAX_CLAUSES}")
        self.formula.starts.push_back(self.formula.literals.size())
        return 0

    def scan_header(self, text: bytes, at: int) -> int:
        header = HEADER.match(text, at, at + MAX_HEADER)
        if header is None:
            found = text[at : at + 60].splitlines()[0]
            if found.lower().split()[:2] == [b"p", b"wcnf"]:
                raise self.error("this is weighted CNF (WCNF), a MaxSAT format")
            raise self.error(f"expected 'p cnf VARIABLES CLAUSES', found {repr(found)[1:]}")
        variables, clauses = map(int, header.groups())
        if variables > MAX_VARIABLE:
            raise self.error(f"more variables than the limit of {MAX_VARIABLE}")
        if clauses > MAX_CLAUSES:
            raise self.error(f"more clauses than the limit of {MAX_CLAUSES}")
        self.declared_variables, self.declared_clauses = variables, clauses
        # Reserved pages cost nothing until they are written, but a header may lie.
        self.formula.starts.reserve(min(clauses, 2**23) + 1)
        self.formula.literals.reserve(3 * min(clauses, 2**23))
        return header.end()

    def bad_token(self, text: bytes, at: int) -> FormulaError:
        token = text[at : at + 40].split()[0]
        shown = repr(token)[1:]
        if token.startswith((b"\xff\xfe", b"\xfe\xff")):
            return self.error("the file is UTF-16; save it as UTF-8 or ASCII")
        if re.search(rb"[\x00-\x08\x0e-\x1f]", token):
            return self.error("binary data, not DIMACS text")
        if self.declared_clauses < 0:
            return self.error(f"found {shown} before any 'p cnf' header")
        if re.fullmatch(rb"-?0*[1-9]\d*", token):
            if self.trailer_line:
                return self.error(f"a clause follows the end mark on line {self.trailer_line}")
            return self.error(f"literal {shown} is past the limit of {MAX_VARIABLE}")
        if re.match(rb"[ae][ \t]+\d", text[at : at + 40]):
            return self.error("this is a quantified formula (QDIMACS)")
        if re.fullmatch(rb"x-?\d*", token):
            return self.error("XOR lines are not DIMACS CNF; encode them as clauses")
        if token in (b"p", b"P"):
            return self.error("a second header")
        return self.error(f"expected a literal, found {shown}")

    def error(self, cause: str) -> FormulaError:
        return FormulaError(f"line {self.line}: {cause}")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_digit(byte: cython.uchar) -> cython.bint:
    return ord("0") <= byte <= ord("9")


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def is_blank(byte: cython.uchar) -> cython.bint:
    return byte == ord(" ") or ord("\t") <= byte <= ord("\r")


@cython.cfunc
def ends_inside_number(data: cython.p_const_uchar, at: int64_t, size: int64_t) -> cython.bint:
    end: int64_t = at + (data[at] == ord("-"))
    while is_digit(data[end]):
        end += 1
    return end == size and end - at <= MAX_DIGITS + 1
