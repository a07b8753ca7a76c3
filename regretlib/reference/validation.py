"""Turns a caller's arguments into arrays and scalars that a formula can trust."""

import math
import sys
from collections.abc import Callable
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

import numpy as np

from .fields import WHOLE_KINDS, Case, Field, Fields, Kind
from .formulas import Array

SUM_TOLERANCE = 1e-6  # admits probabilities that were normalised in float32

_LARGEST = sys.float_info.max
_ABOVE_ZERO = math.ulp(0)
_DOMAINS: dict[Kind, tuple[float, float, str]] = {
    "mass": (0, _LARGEST, "finite and not negative"),
    "weight": (0, 1e150, "finite and not negative, and at most 1e150"),
    "loss": (0, _LARGEST, "finite and not negative"),
    "real": (-_LARGEST, _LARGEST, "finite"),
    "positive": (_ABOVE_ZERO, _LARGEST, "finite and above 0"),
    "unit": (0, 1, "in [0, 1]"),
    "binary": (0, 1, "0 or 1"),
    "label": (0, 2**62, "whole and not negative"),
    "index": (0, 2**62, "whole and not negative"),
    "C": (1, _LARGEST, "finite and at least 1"),
    "alpha": (_ABOVE_ZERO, _LARGEST, "finite and above 0"),
    "p": (1, _LARGEST, "finite and at least 1"),
    "delta": (0, _LARGEST, "finite and not negative"),
    "t": (_ABOVE_ZERO, 1, "in (0, 1]"),
}
_to_fractions = np.frompyfunc(Fraction, 1, 1)


def evaluate(formula: Callable[..., Any], fields: Fields, **arguments: Any) -> float | Fraction:
    """Apply a formula to validated arguments, in fractions if they hold any, else in floats."""
    case, exact = _prepared(fields, arguments)
    try:
        result = formula(**case)
    except OverflowError:
        raise ValueError(f"p = {arguments['p']} overflows floats with these arguments") from None
    return Fraction(result) if exact and isinstance(result, Rational) else float(result)


def evaluate_each(formula: Callable[..., Array], fields: Fields, **arguments: Any) -> Array:
    """As `evaluate`, for a formula with a value at each point."""
    return formula(**_prepared(fields, arguments)[0])


def _prepared(fields: Fields, arguments: Case) -> tuple[Case, bool]:
    options = {"ties": checked_ties(arguments.pop("ties"))} if "ties" in arguments else {}
    unweighted = arguments.get("sample_weight", ()) is None
    if unweighted:
        del arguments["sample_weight"]
    case = validated(fields, arguments)
    if not _holds_fractions(case):
        return in_floats(fields, case) | options, False
    if unweighted:
        case["sample_weight"] = np.ones(len(case["y_true"]), int)
    return _in_fractions(fields, case) | options, True


def checked_ties(ties: int) -> int:
    if ties not in (0, 1):
        raise ValueError(f"ties must be 0 or 1, not {ties!r}")
    return ties


def validated(fields: Fields, arguments: Case) -> Case:
    """Check each argument alone and against the others, or raise a ValueError that names it."""
    case: Case = {}
    sizes: dict[str, tuple[int, str]] = {}
    for name, value in arguments.items():
        if not fields[name].axes:
            case[name] = _scalar(name, value)
            continue
        case[name] = array = _array(name, fields[name], value)
        for axis, size in zip(fields[name].axes, array.shape, strict=True):
            known, source = sizes.setdefault(axis, (size, name))
            if size != known:
                raise ValueError(f"{name} has {size} {axis}, but {source} has {known}")
    for name, value in case.items():
        field = fields[name]
        largest = _check_values(name, field, value)
        if field.indexes and largest >= (count := sizes[field.indexes][0]):
            raise ValueError(f"{name} holds {largest}, but loss has only {count} {field.indexes}")
    return case


def in_floats(fields: Fields, case: Case) -> Case:
    return {
        name: value.astype(np.int64 if fields[name].kind in WHOLE_KINDS else float, copy=False)
        if fields[name].axes
        else float(value)
        for name, value in case.items()
    }


def _in_fractions(fields: Fields, case: Case) -> Case:
    return {
        name: value.astype(np.int64) if fields[name].kind in WHOLE_KINDS else _to_fractions(value)
        for name, value in case.items()
    }


def _holds_fractions(case: Case) -> bool:
    """A lone fraction among arrays of floats does not make the result exact."""
    types = {getattr(value, "dtype", type(value)) for value in case.values()}
    return np.dtype(object) in types or (Fraction in types and np.dtype(float) not in types)


def _scalar(name: str, value: Any) -> Any:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, float | Real):
        raise ValueError(f"{name} must be a number, not {type(value).__name__}")
    return value


def _array(name: str, field: Field, value: Any) -> Array:
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} has rows of unequal length") from None
    if array.size == 0:
        raise ValueError(f"{name} is empty")
    if array.ndim != len(field.axes):
        raise ValueError(f"{name} must have shape ({', '.join(field.axes)}), not {array.shape}")
    if array.dtype.kind in "biu":
        return array
    if array.dtype.kind == "f":
        return array.astype(float, copy=False)
    items = [_scalar(f"each entry of {name}", item) for item in array.flat]
    if not all(-_LARGEST <= item <= _LARGEST for item in items):
        raise ValueError(f"{name} must be finite")
    dtype = object if any(isinstance(item, Fraction) for item in items) else float
    return np.array(items, dtype).reshape(array.shape)


def _check_values(name: str, field: Field, value: Any) -> Any:
    """Return the largest value, once all are in the field's domain."""
    low, high, rule = _DOMAINS[field.kind]
    least = largest = value
    if field.axes:  # quicker than min and max on a small array, and a NaN is still picked
        least, largest = value.item(value.argmin()), value.item(value.argmax())
    if not low <= least or not largest <= high:
        raise ValueError(f"{name} must be {rule}; got {largest if low <= least else least}")
    if field.kind in WHOLE_KINDS and value.dtype.kind in "fO" and (value % 1 != 0).any():
        raise ValueError(f"{name} must hold whole numbers")
    if field.kind == "weight" and largest == 0:
        raise ValueError(f"{name} must not be all zero")
    if field.kind == "mass":
        rational = value.dtype == object and all(isinstance(v, Rational) for v in value.flat)
        if abs(value.sum() - 1) > (0 if rational else SUM_TOLERANCE):
            raise ValueError(f"{name} must sum to 1, not {value.sum()}")
    return largest
