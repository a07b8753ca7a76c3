"""The reference formulas on exact numbers: rationals, and balls where a power is irrational."""

from contextlib import AbstractContextManager
from functools import lru_cache
from itertools import starmap
from typing import Any

import numpy as np
from flint import arb, ctx, fmpq

from ..reference import formulas
from ..reference.fields import Case

BITS = 128


def precise() -> AbstractContextManager[Any]:
    """The working precision of balls. It is global to flint, so it is set only while judging."""
    return ctx.workprec(BITS)


@formulas.raise_to.register(fmpq)
def _raise_exactly(exponent: fmpq, base: Any) -> Any:
    if exponent.q == 1 and abs(exponent) <= formulas.LARGEST_EXACT_EXPONENT:
        return base ** int(exponent.p)
    ball = arb(exponent)
    if isinstance(base, np.ndarray):
        return np.array([arb(item) ** ball for item in base.ravel()]).reshape(base.shape)
    return arb(base) ** ball


def rational(value: Any) -> Any:
    """A float or fraction, or an array of floats, with no rounding. Anything else is returned."""
    if not isinstance(value, np.ndarray):
        return value if isinstance(value, fmpq | arb) else fmpq(*value.as_integer_ratio())
    if value.dtype.kind != "f":
        return value
    return _rational_array(value.astype(float, copy=False).tobytes(), value.shape)


@lru_cache(maxsize=4096)  # a case is judged for each slot of its family
def _rational_array(data: bytes, shape: tuple[int, ...]) -> Any:
    ratios = map(float.as_integer_ratio, memoryview(data).cast("d"))
    items = np.fromiter(starmap(fmpq, ratios), object).reshape(shape)
    items.flags.writeable = False
    return items


def rationals(case: Case) -> Case:
    exact = {name: rational(value) for name, value in case.items()}
    if "y_true" in case and "sample_weight" not in case:
        exact["sample_weight"] = np.full(len(case["y_true"]), fmpq(1))
    return exact
