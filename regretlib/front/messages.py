"""What the supervisor tells a child to do, and what the child tells it back."""

from typing import Literal, TypeAlias

from msgspec import Struct

from ..gate.records import Failure, Outcome
from ..targets.binding import Origin
from ..targets.settings import Conventions, Settings
from .files import Stored

Mode: TypeAlias = Literal["check", "fuzz", "replay", "shrink crashes"]


class Job(Struct, kw_only=True):
    mode: Mode
    settings: Settings
    folder: str
    stored: list[Stored]
    keyword: str | None = None
    stop_at_first: bool = False
    wants_curve: bool = False
    corpus: str = ""
    seconds: float = 0
    worker: int = 0
    # What an earlier child of this worker settled before it died.
    deadline: float | None = None
    finished: tuple[str, ...] = ()
    faulty: tuple[str, ...] = ()


class Planned(Struct):
    id: str
    slots: tuple[str, ...]
    obstacle: str | None
    essential: bool
    """Its slot is unchecked if it can judge no case."""


class Loaded(Struct, tag=True):
    slots: dict[str, tuple[Origin, Conventions]]
    laws: list[Planned]
    notes: list[str]
    deadline: float | None = None


class Started(Struct, tag=True):
    law: str


class Found(Struct, tag=True):
    failure: Failure


class Finished(Struct, tag=True):
    outcome: Outcome


class Curve(Struct, tag=True):
    """A claimed bound against delta. None stands for no finite answer."""

    constants: dict[str, float]
    deltas: list[float]
    claims: list[float | None]


class Ended(Struct, tag=True):
    """The record of completion. Without it there is no exit status 0."""

    error: str | None = None


Event: TypeAlias = Loaded | Started | Found | Finished | Curve | Ended
