"""What a solver says about a formula."""

from typing import NamedTuple


class Answer(NamedTuple):
    """`satisfiable` is None when the solver gave up, and `reason` then says why."""

    satisfiable: bool | None
    model: bytes = b""
    reason: str = ""


UNSATISFIABLE = Answer(False)

STATUS = {True: "SATISFIABLE", False: "UNSATISFIABLE", None: "UNKNOWN"}
EXIT_CODE = {True: 10, False: 20, None: 0}


def satisfied_by(model: bytes) -> Answer:
    return Answer(True, model)


def give_up(reason: str) -> Answer:
    return Answer(None, reason=reason)
