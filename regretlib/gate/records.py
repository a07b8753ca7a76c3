"""What a run records. These types are the JSON formats, and the source of their schemas."""

from typing import Any, Literal

import numpy as np
from msgspec import Struct

from ..targets.faults import FaultKind
from ..targets.settings import Conventions

FORMAT = 1
Status = Literal["passed", "failed", "skipped", "xfailed"]


class Witness(Struct):
    """A problem in exact rationals that meets the failure's inputs and has more regret than got."""

    px: list[str]
    eta: list[str]
    eta_hat: list[str]


class Failure(Struct, kw_only=True, omit_defaults=True):
    """One fault. Numbers that are not finite are the strings "inf", "-inf" and "nan"."""

    law: str
    slot: str
    kind: FaultKind
    inputs: dict[str, Any]
    got: Any
    expected: Any
    tolerance: float | Literal["inf"] | None = None
    message: str = ""
    diagnosis: str | None = None
    call: str | None = None
    conventions: Conventions | None = None
    witness: Witness | None = None
    witness_regret: float | None = None


class LawResult(Struct, kw_only=True, omit_defaults=True):
    id: str
    status: Status
    cases: int
    declined: int = 0
    rows_left_out: int = 0
    reason: str | None = None
    reached: dict[str, int] | None = None
    slow: bool = False
    ratio_to_sharp: tuple[float | Literal["inf"], float | Literal["inf"]] | None = None


class Report(Struct, kw_only=True, omit_defaults=True):
    """The result of a run. A finding is a report with one failure."""

    format: Literal[1]
    passed: bool
    laws: list[LawResult]
    calls: int
    failures: list[Failure]
    expected_failures: list[Failure] = []
    slots: list[str] = []
    notes: list[str] = []
    seed: int | None = None
    error: str | None = None


class Vector(Struct, kw_only=True):
    """A result is right if it is within tolerance of expected, in every entry."""

    slot: str
    inputs: dict[str, Any]
    expected: float | Literal["inf"] | list[float]
    tolerance: float
    edge: str


class Vectors(Struct, kw_only=True):
    format: Literal[1]
    conventions: Conventions
    vectors: list[Vector]


class Outcome(Struct):
    """One run of one law."""

    result: LawResult
    calls: int = 0
    failure: Failure | None = None


def plain(value: Any) -> Any:
    """Numbers and arrays as JSON holds them."""
    if not isinstance(value, np.ndarray | float):
        return value
    array = np.asarray(value)
    if np.isfinite(array).all():
        return array.tolist()
    return [plain(item) for item in array] if array.ndim else str(float(array))
