"""The ways in which a call can end without a right answer."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from ..reference.fields import Case

FaultKind: TypeAlias = Literal[
    "value", "law", "exception", "shape", "mutation", "state", "timeout", "crash"
]


@dataclass(eq=False)
class Fault(Exception):
    slot: str
    kind: FaultKind
    inputs: Case
    message: str
    got: Any = None
    expected: Any = None
    tolerance: float | None = None


class Declined(Exception):
    """The target raised NotImplementedError."""


class Undecided(Exception):
    """The case cannot be judged, through no fault of the target."""


def printable(text: str, limit: int = 500) -> str:
    """A target's text on one line, safe for terminals and XML."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:limit])
    return shown + "..." * (len(text) > limit)


def describe(error: BaseException) -> str:
    try:
        text = str(error)
    except Exception:
        text = "(no readable message)"
    return printable(f"{type(error).__name__}: {text}" if text else type(error).__name__)
