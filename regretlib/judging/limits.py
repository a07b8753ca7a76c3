"""The range of inputs that a target must handle, for each precision."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from ..reference.fields import MASS_KINDS, WHOLE_KINDS, Case, Field, Fields, Kind, axis_sizes
from ..reference.formulas import Array

Precision: TypeAlias = Literal["float64", "float32"]

MOST_POINTS = 100_000
MOST_PER_AXIS = 300
MOST_CELLS = 1_000_000
_MAY_BE_ZERO = ("mass", "weight", "loss", "real", "unit", "delta")


@dataclass(frozen=True, eq=False)
class Limits:
    precision: Precision
    roundoff: float
    underflow: float
    ranges: dict[Kind, tuple[float, float]]
    """The least and largest size of a value that is not 0. For weights, of their total."""

    def snap(self, value: Any) -> Any:
        """The nearest value that this precision holds, as float64."""
        if not isinstance(value, np.ndarray):
            return float(value if self.precision == "float64" else np.float32(value))
        return value.astype(self.precision, copy=False).astype(float, copy=False)

    def fit(self, field: Field, value: Any) -> Any:
        """Move a value into range. Masses are normalised; weights keep their total if they can."""
        kind = field.kind
        if kind in WHOLE_KINDS:
            return value.astype(np.int64, copy=False)
        if kind in MASS_KINDS:
            return self.snap(self._masses(value) if kind == "mass" else self._weights(value))
        low, high = self.ranges[kind]
        if not field.axes:
            zero = value <= 0 and kind in _MAY_BE_ZERO
            return self.snap(0 if zero else min(max(value, low), high))
        fitted = np.minimum(np.maximum(abs(value), low), high)
        if kind in _MAY_BE_ZERO:
            fitted *= np.sign(value) if kind == "real" else value > 0
        return self.snap(fitted)

    def _masses(self, weights: Array) -> Array:
        if not (total := weights.sum()) > 0:
            return np.full(weights.shape, 1 / weights.size)
        masses: Array = weights / total
        raised = np.maximum(masses, self.ranges["mass"][0]) * (masses > 0)
        return np.asarray(raised / raised.sum() if (raised > masses).any() else masses)

    def _weights(self, weights: Array) -> Array:
        low, high = self.ranges["weight"]
        if self.admits(Field("weight", ("points",)), weights):
            return weights.astype(float, copy=False)
        return self._masses(weights) * min(max(float(weights.sum()), low), high)

    def admits(self, field: Field, value: Any) -> bool:
        kind = field.kind
        if kind in WHOLE_KINDS:
            return bool(value.max() < MOST_PER_AXIS)
        low, high = self.ranges[kind]
        if not field.axes:
            return bool(low <= value <= high or (value == 0 and kind in _MAY_BE_ZERO))
        sizes = abs(value) if kind == "real" else value
        if kind in _MAY_BE_ZERO:
            sizes = sizes[sizes != 0]
        if kind not in MASS_KINDS:
            return bool(not sizes.size or (sizes.min() >= low and sizes.max() <= high))
        total = sizes.sum()
        # The sum that normalised them and this one are in float64; then each value was rounded.
        slack = 2 * sizes.size * 2.0**-53 + 4 * self.roundoff
        low, high = (1, 1) if kind == "mass" else (low, high)
        in_total = low * (1 - slack) <= total <= high * (1 + slack)
        return bool(in_total and sizes.min() >= 0.99 * self.ranges["mass"][0] * total)

    def admits_case(self, fields: Fields, case: Case) -> bool:
        return admits_sizes(axis_sizes(fields, case)) and all(
            self.admits(fields[name], value) and np.array_equal(self.snap(value), value)
            for name, value in case.items()
        )


def most(axis: str) -> int:
    return MOST_POINTS if axis == "points" else MOST_PER_AXIS


def admits_sizes(sizes: dict[str, int]) -> bool:
    cells = 1
    for axis, size in sizes.items():
        cells *= size
        if size > most(axis):
            return False
    return cells <= MOST_CELLS


FLOAT64 = Limits(
    "float64",
    roundoff=2.0**-53,
    underflow=2.0**-1022,
    ranges={
        "mass": (1e-15, 1.0),
        "weight": (1e-12, 1e12),
        "loss": (1e-9, 1e9),
        "real": (1e-9, 1e9),
        "positive": (1e-9, 1e9),
        "unit": (1e-15, 1.0),
        "C": (1.0, 1e9),
        "alpha": (1 / 16, 16.0),
        "p": (1.0, 16.0),
        "delta": (1e-30, 1.0),
        "t": (1e-12, 1.0),
    },
)
# Ends are powers of two, so that rounding to float32 never leaves the range.
FLOAT32 = Limits(
    "float32",
    roundoff=2.0**-24,
    underflow=2.0**-126,
    ranges={
        "mass": (2.0**-24, 1.0),
        "weight": (2.0**-20, 2.0**20),
        "loss": (2.0**-20, 2.0**20),
        "real": (2.0**-20, 2.0**20),
        "positive": (2.0**-20, 2.0**20),
        "unit": (2.0**-24, 1.0),
        "C": (1.0, 2.0**13),
        "alpha": (1 / 4, 4.0),
        "p": (1.0, 6.0),
        "delta": (2.0**-40, 1.0),
        "t": (2.0**-13, 1.0),
    },
)
LIMITS: dict[Precision, Limits] = {"float64": FLOAT64, "float32": FLOAT32}
