"""Reduces a failing input to few points and round numbers.

It works on the input itself, so it serves built, drawn and stored cases of any size alike.
"""

import math
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from ..cases.drawn import ROUND
from ..cases.edits import without_entries, without_weights
from ..reference.fields import WHOLE_KINDS, Case, Field, axis_sizes, cells
from ..targets.binding import Binding
from ..targets.faults import Declined, Fault, Undecided
from .verdicts import judge

SECONDS = 2.0
_FEW = 24  # entries that are worth trying one by one


class _OutOfTime(Exception):
    pass


def fault_on(binding: Binding, inputs: Case) -> Fault | None:
    try:
        judge(binding, inputs)
    except Fault as fault:
        return fault
    except (Declined, Undecided):
        pass
    return None


def shrink(binding: Binding, fault: Fault, small_cases: Iterable[Case]) -> Fault:
    """`small_cases` are fresh starts, for a fault that needs other values to show on few points."""
    shrinker = _Shrinker(binding, fault)
    with suppress(_OutOfTime):
        shrinker.flatten_large_arrays()
        shrinker.drop_entries()
        if shrinker.sizes.get("points", 3) > 2:
            shrinker.start_afresh(small_cases)
        for _ in range(2):
            shrinker.drop_entries()
            shrinker.round_values()
    return shrinker.fault


def _severity(fault: Fault) -> float:
    """The relative error. Anything but a wrong finite number is as bad as can be."""
    got, expected = fault.got, fault.expected
    if isinstance(got, float) and isinstance(expected, float) and math.isfinite(got - expected):
        return abs(got - expected) / max(abs(got), abs(expected))
    return 1.0


class _Shrinker:
    def __init__(self, binding: Binding, fault: Fault) -> None:
        self.binding, self.fields, self.limits = binding, binding.fields, binding.limits
        self.fault, self.least_severity = fault, 0.0
        self.deadline = time.monotonic() + SECONDS

    @property
    def sizes(self) -> dict[str, int]:
        return axis_sizes(self.fields, self.fault.inputs)

    def attempt(self, inputs: Case, least_severity: float = 0) -> bool:
        if time.monotonic() > self.deadline:
            raise _OutOfTime
        fault = fault_on(self.binding, inputs)
        if fault is None or fault.kind != self.fault.kind or _severity(fault) < least_severity:
            return False
        self.fault = fault
        return True

    def start_afresh(self, cases: Iterable[Case]) -> None:
        for inputs in map(self.binding.slot.inputs, cases):
            if cells(inputs) < cells(self.fault.inputs):
                self.attempt(inputs)
            elif not self.sizes:
                self.attempt(inputs, 1.5 * _severity(self.fault))

    def flatten_large_arrays(self) -> None:
        """Where only size matters, this gets round numbers before the time can run out."""
        for name, field in self.fields.items():
            value = self.fault.inputs.get(name)
            if isinstance(value, np.ndarray) and value.size > _FEW and field.kind != "mass":
                self._simplest(name, [np.full_like(value, _simplest_value(field))])

    def drop_entries(self) -> None:
        for axis in self.sizes:
            chunk = self.sizes[axis] // 2
            while chunk:
                size = self.sizes[axis]
                starts = [*range(0, size - chunk, chunk), size - chunk][::-1]
                if size > _FEW and len(starts) > 4:
                    starts = [starts[0], starts[len(starts) // 2], starts[-1]]
                dropped = any(self._drop(axis, start, chunk) for start in starts)
                chunk = min(chunk if dropped else chunk // 2, self.sizes[axis] // 2)

    def _drop(self, axis: str, start: int, count: int) -> bool:
        inputs = self.fault.inputs
        return self.attempt(without_entries(self.fields, self.limits, inputs, axis, start, count))

    def round_values(self) -> None:
        # A gross error must not be rounded into one that looks like rounding.
        self.least_severity = min(_severity(self.fault) / 4, 0.05)
        inputs = self.fault.inputs
        if "sample_weight" in inputs:
            self.attempt(without_weights(inputs), self.least_severity)
        for name in self.fault.inputs:
            field, value = self.fields[name], self.fault.inputs[name]
            if not field.axes:
                self._simplest(name, _simpler_numbers(field, value))
            elif field.kind == "mass":
                self._simplest(name, _simpler_masses(value))
            else:
                self._round_entries(name, field, 0, value.size)

    def _round_entries(
        self, name: str, field: Field, start: int, stop: int, depth: int = 0
    ) -> None:
        """Make a stretch of an array one round number, or else try each half of it."""
        array = self.fault.inputs[name]
        if stop > array.size:  # rows were left out since
            return

        def filled(values: Any) -> Any:
            changed = array.copy()
            changed.flat[start:stop] = values
            return changed

        if stop - start == 1:
            self._simplest(name, map(filled, _simpler_numbers(field, array.flat[start].item())))
        elif not self._simplest(name, [filled(_simplest_value(field))]):
            if array.size > 16 * _FEW and depth == 3:
                self._simplest(name, [filled(1), filled(np.round(array.flat[start:stop], 1))])
                return
            middle = (start + stop) // 2
            self._round_entries(name, field, start, middle, depth + 1)
            self._round_entries(name, field, middle, stop, depth + 1)

    def _simplest(self, name: str, candidates: Iterable[Any]) -> bool:
        """Take the first candidate that still fails. They come simplest first."""
        field, inputs = self.fields[name], self.fault.inputs
        for value in candidates:
            if field.kind not in WHOLE_KINDS:
                value = self.limits.snap(value)
            elif value.max() >= self.sizes.get(field.indexes, math.inf):
                continue
            if np.array_equal(value, inputs[name]):
                return True
            admitted = self.limits.admits(field, value)
            if admitted and self.attempt(inputs | {name: value}, self.least_severity):
                return True
        return False


def _simplest_value(field: Field) -> float:
    return ROUND.get(field.kind, (0,))[0]


def _digits(value: float, count: int) -> float:
    return float(f"{value:.{count - 1}e}")


def _simpler_numbers(field: Field, value: float) -> Iterator[float]:
    if field.kind in WHOLE_KINDS:
        yield from (whole for whole in (0, 1, 2, 3, 10, 128, 256) if whole <= value)
        return
    yield from ROUND[field.kind]
    if value:
        yield math.copysign(float(f"1e{round(math.log10(abs(value)))}"), value)
    anchor = round(2 * value) / 2
    for count in (1, 2, 3):
        yield _digits(value, count)
        yield _digits(anchor + _digits(value - anchor, count), 16)
    yield from (_digits(value, count) for count in (4, 6, 9, 12))


def _simpler_masses(masses: Any) -> Iterator[Any]:
    yield np.full(masses.shape, 1 / masses.size)
    yield (masses > 0) / np.count_nonzero(masses)
    if masses.size > _FEW:
        return
    at_least = [np.ceil(masses * parts) / parts for parts in (4, 8, 10)]
    nearest = [np.round(masses * parts) / parts for parts in (1, 2, 4, 10, 100)]
    short = [np.vectorize(_digits)(masses, count) for count in (1, 2, 4)]
    for rounded in (*nearest[:3], *at_least, *nearest[3:], *short):
        rounded.flat[masses.argmax()] = 0
        rounded.flat[masses.argmax()] = _digits(1 - rounded.sum(), 15)
        yield rounded
