"""Cases as short lists of numbers, for a coverage-guided fuzzer.

Each value of a case is one code, which picks from a palette for its argument. Decoding does not
branch on the codes, so the only coverage that varies is the target's.
"""

import inspect
import math
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np

from ..judging.limits import MOST_PER_AXIS, Limits
from ..reference.fields import MASS_KINDS, WHOLE_KINDS, Case, Fields
from ..reference.formulas import Array
from . import sizes
from .dealer import Dealer
from .families import Family

CODES = 2**16
MOST_CODES = 96
"""A larger case uses its codes again."""


def literals(function: Any) -> list[float]:
    """The numbers written in a function's module. Its branches are likely to turn on them."""
    members = list(getattr(inspect.unwrap(function), "__globals__", {}).values())
    members += [item for m in members if inspect.isclass(m) for item in vars(m).values()]
    own = getattr(function, "__module__", None)
    codes = [m.__code__ for m in members if inspect.isfunction(m) and m.__module__ == own]
    numbers = _numbers([getattr(function, "__code__", None), *members, *codes])
    return sorted({float(number) for number in numbers if abs(number) < 1e300})


def _numbers(items: Any) -> Iterator[float]:
    for item in items:
        if type(item) is CodeType:
            yield from _numbers(item.co_consts)
        elif type(item) in (tuple, frozenset):
            yield from _numbers(item)
        elif type(item) in (int, float):
            yield item


class Codebook:
    def __init__(
        self, family: Family, fields: Fields, limits: Limits, written: list[float]
    ) -> None:
        self.fields, self.limits = fields, limits
        self.axes = sorted({axis for field in fields.values() for axis in field.axes})
        # A fixed seed, so that a corpus means the same in the next run.
        d = Dealer(f"palette {family.name}", limits)
        built = [family.deal(d, sizes.small(d, family.axes)) for _ in range(200)]
        self._palettes = {name: self._palette(d, name, built, written) for name in fields}
        lengths = [n + step for n in written if n % 1 == 0 for step in (-1, 0, 1, 2)]
        self._lengths = {axis: _lengths(d, axis, lengths) for axis in self.axes}

    def _palette(self, d: Dealer, name: str, built: list[Case], written: list[float]) -> Array:
        """Equal parts of built values, even and round ones, and those near the target's own."""
        kind, part = self.fields[name].kind, CODES // 4
        pool = np.concatenate([np.ravel(case[name]) for case in built if name in case])
        if kind in WHOLE_KINDS:
            whole = [n for n in written if n % 1 == 0 and 0 <= n < MOST_PER_AXIS] or [0]
            return np.concatenate([d.below(6, 3 * part), d.among(whole, part)]).astype(np.int64)
        low, high = self.limits.ranges["mass" if kind in MASS_KINDS else kind]
        signs = d.signs(part) if kind == "real" else 1
        spans = d.among((min(high, 1), min(high, 16), min(high, 16), min(high, 1000)), part)
        even = signs * (max(low, 0) + spans * d.uniform(part))
        short = np.round(even[::-1], 2)
        marks = np.array([0, *(n for n in written if n <= high and (n > 0 or kind == "real")), 1])
        marks.sort()
        at = d.below(len(marks) - 1, part)
        around = marks[at] + (marks[at + 1] - marks[at]) * d.among((0, 1, *d.uniform(4)), part)
        return np.concatenate([d.among(pool, part), even, short, around])

    def shape(self, codes: list[int]) -> dict[str, int]:
        """The size of each axis. Past the limit on cells, the other axes give way to the points."""
        lengths = {a: int(self._lengths[a][c]) for a, c in zip(self.axes, codes, strict=True)}
        crowded = math.prod(lengths.values()) > 20_000
        return {a: min(n, 2) if crowded and a != "points" else n for a, n in lengths.items()}

    def codes_needed(self, shape: dict[str, int]) -> int:
        entries = sum(math.prod(shape[a] for a in field.axes) for field in self.fields.values())
        return min(entries, MOST_CODES)

    def decode(self, shape: dict[str, int], codes: Array) -> Case:
        """Codes go to shared values, then point by point, so a new point moves no other."""
        case: Case = {}
        counts = {
            name: math.prod(shape[a] for a in field.axes if a != "points")
            for name, field in self.fields.items()
        }
        pointwise = {name for name, field in self.fields.items() if "points" in field.axes}
        stride, start = sum(counts[name] for name in pointwise), 0
        for name in sorted(self.fields, key=pointwise.__contains__):
            field = self.fields[name]
            places = start + np.arange(counts[name])
            start += counts[name]
            places = places.reshape([1 if a == "points" else shape[a] for a in field.axes])
            rows = np.arange(shape["points"] if name in pointwise else 1) * stride
            places = places + rows.reshape([-1 if a == "points" else 1 for a in field.axes])
            values = self._palettes[name].take(codes.take(places, mode="wrap"))
            count = shape.get(field.indexes, 2 if field.kind == "binary" else MOST_PER_AXIS)
            case[name] = self.limits.fit(
                field, values % count if field.kind in WHOLE_KINDS else values
            )
        return {name: case[name] for name in self.fields}


def _lengths(d: Dealer, axis: str, written: list[float]) -> Array:
    usual, rare, most = (10, 40, 5000) if axis == "points" else (4, 10, MOST_PER_AXIS)
    marks = [n for n in written if 1 <= n <= most] or [1]
    parts = [
        1 + d.below(usual, CODES // 2),
        1 + d.below(rare, CODES // 4),
        d.among(marks, CODES // 4),
    ]
    return np.concatenate(parts).astype(np.int64)
