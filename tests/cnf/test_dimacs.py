import bz2
import gzip
import io
import lzma
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from portfolio import FormulaError
from portfolio.cnf import dimacs as reader
from portfolio.cnf.formula import Formula
from portfolio.cnf.writer import write_dimacs
from support import dimacs, small_formulas

CLEAN = b"p cnf 3 2\n1 -2 0\n2 3 0\n"
CLAUSES = [[1, -2], [2, 3]]
PACKERS = [
    gzip.compress,
    bz2.compress,
    lzma.compress,
    lambda x: lzma.compress(x, lzma.FORMAT_ALONE),
]


def parse(text, relaxed=False):
    return reader.parse(io.BytesIO(text), relaxed)


def named_clauses(instance):
    names = instance.names
    return [[names[x] if x > 0 else -names[-x] for x in clause] for clause in instance.formula]


@pytest.mark.parametrize(
    "text",
    [
        b"c first\n" + CLEAN + b"c last",
        b"c \xff\x00 p cnf 9 9\np cnf 3 2\n1 -2 0 c here\nc " + b"x" * 600_000 + b"\n2 3 0\n",
        b"\n\n  p\tcnf  3 2 \n\t1 -2 0\n\n 2 3 0",
        CLEAN.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + CLEAN,
        CLEAN.upper(),
        b"p cnf 3 2\n1\n-2\n0 2 3 0\n",
        CLEAN + b"%\n0\n\n",
        CLEAN + b"0\n",
        *(pack(CLEAN) for pack in PACKERS),
    ],
    ids=range(13),
)
def test_reads_as_the_clean_file(text):
    instance = parse(text)
    assert (list(instance.formula), instance.warnings) == (CLAUSES, ())


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (CLEAN[:-3], "no closing 0"),
        (CLEAN.replace(b"3 2", b"3 1"), "declares 1 clauses"),
        (CLEAN.replace(b"3 2", b"2 2"), "uses variable 3"),
    ],
)
def test_warns(text, warning):
    instance = parse(text)
    assert list(instance.formula) == CLAUSES
    assert warning in instance.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b"", "line 1: .*header"),
        (b"1 2 0\n", "line 1: .*header"),
        (b"c comment\rp cnf 1 1\r1 0\r", "bare CR"),
        (b"p cnf 3 3\n1 0\n", "cut short"),
        (b"p cnf 3 1\n1 y 0\n", "line 2: .*'y'"),
        (b"p cnf 3 1\n1 2.5 0\n", "line 2: .*'2.5'"),
        (b"p wcnf 3 1 9\n", "WCNF"),
        (b"p cnf 3 1\ne 1 2 0\n", "QDIMACS"),
        (b"p cnf 3 1\nx1 2 0\n", "XOR"),
        (b"\x7fELF\x02\x01\x00", "binary"),
        (CLEAN.decode().encode("utf-16"), "UTF-16"),
        (CLEAN + CLEAN, "line 4: a second header"),
        (CLEAN + b"%\n1 0\n", "follows the end mark"),
        (b"p cnf 3 1\n2147483648 0\n", "limit of 2147483647"),
        (b"p cnf 3 99999999999\n", "limit of 2147483646"),
        *((pack(CLEAN)[:-6], "cut off") for pack in PACKERS),
    ],
)
def test_refuses_and_names_the_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        parse(text)


def test_relaxed_takes_a_short_count():
    assert list(parse(CLEAN.replace(b"3 2", b"3 5"), relaxed=True).formula) == CLAUSES


@pytest.mark.parametrize("filler", [b" ", b"c filler\n", b"1 -2 0\n"])
@pytest.mark.parametrize("pack", PACKERS[:3])
def test_refuses_an_endless_archive(monkeypatch, pack, filler):
    monkeypatch.setattr(reader, "FREE_MEGABYTES", 4)
    with pytest.raises(FormulaError, match="limit of 4 MB and 250 times"):
        parse(pack(CLEAN) + pack(filler * (2**21 // len(filler))) * 500)


def test_sparse_variables_are_renumbered():
    instance = parse(b"p cnf 2000000000 1\n-2000000000 7 0\n")
    assert instance.formula.variables == 2
    assert named_clauses(instance) == [[-2_000_000_000, 7]]


@given(small_formulas)
def test_writer_writes_the_plain_form(clauses):
    write_dimacs(Formula(clauses), file := io.BytesIO())
    assert file.getvalue().decode() == dimacs(clauses)


def reference(text):
    """The clauses, or None for a refusal."""
    text = re.sub(rb"(?i)(?<!p )c[^\n]*", b"", text)
    header = re.match(rb"\s*p cnf[ \t]+(\d+)[ \t]+(\d+)[ \t]*([\r\n]|$)", text)
    if not header:
        return None
    declared, clauses, clause, ended = int(header[2]), [], [], False
    for word in re.sub(rb"(?<![^\s%])%", b"% ", text[header.end() :]).split():
        if word == b"%" and not clause:
            ended = True
        elif not re.fullmatch(rb"-?\d{1,18}", word) or re.fullmatch(rb"-0+", word):
            return None
        elif int(word):
            if ended or abs(int(word)) >= 2**31:
                return None
            clause.append(int(word))
        elif clause or (not ended and len(clauses) < declared):
            clauses.append(clause)
            clause = []
        else:
            ended = True
    if clause:
        return [*clauses, clause] if len(clauses) + 1 == declared else None
    return clauses if len(clauses) >= declared else None


USUAL = [b"1 ", b"-2 ", b"34\t", b"0\n", b"0\n", b"5 0 ", b"\r\n", b"c 1 0\n"]
ODD = [b"0", b"7", b"-", b"%", b"c", b"x", b"\0", b"\xff", b"2147483647", b"9" * 19, b"p", b"\n"]


@settings(max_examples=1500)
@given(st.integers(0, 3), st.lists(st.sampled_from(USUAL * 6 + ODD)), st.integers(1, 40))
def test_agrees_with_the_reference_wherever_chunks_are_cut(declared, pieces, chunk):
    text = b"c top\np cnf 5 %d\n" % declared + b"".join(pieces)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "CHUNK_BYTES", chunk)
        try:
            found = named_clauses(parse(text))
        except FormulaError:
            found = None
    assert found == reference(text)
