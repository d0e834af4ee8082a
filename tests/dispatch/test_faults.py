import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from faulty_solver import FAULTS
from inject_faults import faulty, survivors
from portfolio.cnf.families import pigeonhole
from portfolio.cnf.generators import random_ksat
from support import (
    KISSAT,
    ROOT,
    SAT,
    answer_of,
    configure,
    refusal,
    run,
    satisfies,
    start,
    status_of,
    wait_for,
    write,
)

pytestmark = pytest.mark.usefixtures("no_litter")
HARD = random_ksat(3, 900, 4100, 0)
SOUND = {"pysat": "minisat22"}
ENDLESS = ("hang", "breed", "flood", "hoard", "half-model-then-hang")


def limited(kind, limit):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (limit, limit))}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_next_solver_answers(fault):
    done = run("solve", write(SAT), "--config", configure(bad=faulty(fault), sound=SOUND))
    assert satisfies(answer_of(done.stdout, done.returncode)[1], SAT)


@pytest.mark.parametrize("fault", sorted(FAULTS.keys() - ENDLESS))
def test_a_comment_says_what_went_wrong(fault):
    done = run("solve", write(SAT), "--config", configure(bad=faulty(fault)))
    assert status_of(done) == "UNKNOWN"
    assert ("gave up" if fault == "unknown" else "crashed: ") in done.stdout


@pytest.mark.parametrize("fault", ENDLESS)
def test_the_timeout_ends_a_solver_and_its_children(fault):
    done = run("solve", write(SAT), "--config", configure(bad=faulty(fault)), "--timeout", 0.4)
    assert status_of(done) == "UNKNOWN"


def test_a_solver_that_takes_the_memory_is_ended():
    done = run("solve", write(SAT), "--config", configure(bad=faulty("hoard")), "--memory", 100)
    assert "out of memory" in done.stdout


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_suspended_solvers_too(no_litter, number):
    config = configure(a=faulty("breed"), b=faulty("breed"), sound=SOUND)
    with start("solve", write(HARD), "--config", config, "--proof", "out") as process:
        wait_for(lambda: len(survivors(no_litter)) >= 11)
        wait_for(lambda: psutil.STATUS_STOPPED in [p.status() for p in survivors(no_litter)])
        process.send_signal(number)
        output, _ = process.communicate()
    if number != signal.SIGKILL:
        assert answer_of(output, process.returncode)[0] == "UNKNOWN"
    assert survivors(no_litter, patience=2) == []


def test_the_timeout_interrupts_reading():
    with start("solve", "-", "--timeout", 0.2, stdin=subprocess.PIPE) as process:
        assert answer_of(process.stdout.read(), process.wait())[0] == "UNKNOWN"


def test_an_answer_at_the_deadline_is_given_once():
    seconds = json.loads(run("solve", write(pigeonhole(6, 5)), "--json").stdout)["seconds"]
    timeouts = [seconds * step / 8 for step in range(16)] + [60]
    statuses = {status_of(run("solve", "formula.cnf", "--timeout", each)) for each in timeouts}
    assert statuses == {"UNKNOWN", "UNSATISFIABLE"}


def test_a_limit_on_cpu_time_binds_all_solvers_together():
    done = run("solve", write(HARD), **limited(resource.RLIMIT_CPU, 1))
    assert status_of(done) == "UNKNOWN"
    assert "CPU time is up" in done.stdout


def test_a_huge_variable_needs_little_memory():
    done = run("solve", write([[2_000_000_000]]), **limited(resource.RLIMIT_AS, 500 << 20))
    assert answer_of(done.stdout, done.returncode)[1] == [2_000_000_000]


@pytest.mark.parametrize("solver", ["kissat", "cadical", "varsat", "lookahead"])
def test_a_full_disk_is_a_clear_error(solver):
    words = write(random_ksat(3, 170, 800, 0)), "--solver", solver, "--proof", "out"
    done = run("solve", *words, **limited(resource.RLIMIT_FSIZE, 2000))
    assert "cannot write the proof" in refusal(done)
    assert not Path("out").exists()


def test_output_into_a_closed_pipe():
    with start("solve", write([[v] for v in range(1, 99_999)])) as process:
        process.stdout.close()
        assert process.stderr.read() == ""


def test_no_temporary_space():
    config = configure(bad=faulty("hang"), kissat=KISSAT)
    done = run("solve", write(SAT), "--config", config, env={**os.environ, "TMPDIR": "/absent"})
    assert status_of(done) == "SATISFIABLE"


def test_faults_at_random():
    words = [sys.executable, ROOT / "tools" / "inject_faults.py", "--count", "30"]
    assert "python" in subprocess.check_output(words, text=True)
