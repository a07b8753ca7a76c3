"""The shapes of problems: small ones in bulk, and a ladder that climbs to the limits."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, TypeAlias

from ..judging.limits import MOST_CELLS, MOST_PER_AXIS, MOST_POINTS, most
from .dealer import Dealer

Mood: TypeAlias = tuple[str, ...]

# Few cases can be large, so these do not leave their styles to the deal.
_ORDINARY = ("uniform", "independent", "as drawn", "by cell")
PLAIN = ("p = 2", "alpha = 1", *_ORDINARY)
MIXED = ("mixed", "any total", "under 2", "a half", *_ORDINARY)
UNWEIGHTED = ("omitted", "equal", "mixed", "odd", *_ORDINARY)
REPEATS = (
    *("repeats", "equal actions", "quarters", "massless ties", "whole", "counts", "two labels"),
    *("a half", "ordinary", *_ORDINARY),
)
OFFSET = ("offset", "noisy", "zeros", "near the tie", "at a mark", "any total", *_ORDINARY)
ALL_WRONG = ("omitted", "opposite", "zero-one", "equal", "lone label", "last", "constant", "p = 1")
ALL_RIGHT = ("omitted", "same", "equal", "holds the rule", *_ORDINARY)
LAST_MATTERS = ("last", "one heavy", "one differs", "last is best", "holds the best", *_ORDINARY)
MOODS = (PLAIN, MIXED, UNWEIGHTED, REPEATS, OFFSET, ALL_WRONG, ALL_RIGHT, LAST_MATTERS)


class Rung(NamedTuple):
    sizes: dict[str, int]
    mood: Mood = ()

    @property
    def height(self) -> float:
        """Grows with both the points and the cells, so that neither jumps between rungs."""
        return max(self.sizes["points"], math.prod(self.sizes.values()) / 10)


def small(d: Dealer, axes: tuple[str, ...]) -> dict[str, int]:
    sizes = {axis: d.deal(f"few {axis}", (1, 2, 2, 2, 3, 3, 4, 5)) for axis in axes}
    if len(axes) == 1:
        return {axes[0]: d.deal("few", (1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 8))}
    if "actions" in axes and d.deal("square", (False, False, True)):
        sizes["actions"] = sizes["outcomes"]
    return sizes


def ladder(d: Dealer, axes: tuple[str, ...]) -> list[Rung]:
    if not axes:
        return []
    rungs = [*_long(d, axes), *_wide(d, axes), *_several_large(d, axes)]
    return sorted(rungs, key=lambda rung: rung.height)


def _rung(d: Dealer, axes: tuple[str, ...], large: dict[str, int], mood: Mood = ()) -> Rung:
    """The other axes get two or three entries, where the limit on cells leaves room."""
    sizes = dict.fromkeys(axes, 1) | large
    others = [axis for axis in axes if axis not in large]
    for extra in (2, 3):
        for axis in d.random.sample(others, len(others)):
            fits = math.prod((sizes | {axis: extra}).values()) <= MOST_CELLS
            if fits and (extra == 2 or d.deal("three", (False, True))):
                sizes[axis] = extra
    return Rung(sizes, mood)


def _long(d: Dealer, axes: tuple[str, ...]) -> Iterator[Rung]:
    def rung(points: int, mood: Mood = ()) -> Rung:
        return _rung(d, axes, {"points": points}, mood)

    scattered = [*d.log_uniform(70, 1000, 24), *d.log_uniform(1000, 2500, 24)]
    scattered += [*d.log_uniform(4100, 12_000, 6)]
    yield from map(rung, (*range(6, 41), 49, 50, 51, 63, 64, 65, 127, 255, *map(int, scattered)))
    for edge in (*(2**k for k in range(7, 16)), 100, 200, 500, 1000, 2000, 5000, 10_000):
        yield rung(edge, d.deal("at an edge", (PLAIN, MIXED, UNWEIGHTED)))
        yield rung(edge + 1, d.deal("past an edge", (PLAIN, LAST_MATTERS)))
    tops = {PLAIN: MOST_POINTS, REPEATS: 2**16, LAST_MATTERS: MOST_POINTS - 1}
    for mood in MOODS:
        yield rung(d.random.randrange(300, 1000), mood)
        yield rung(d.random.randrange(1025, 2500), mood)
        yield rung(tops.get(mood, d.random.randrange(2**16 + 1, 67_000)), mood)


def _wide(d: Dealer, axes: tuple[str, ...]) -> Iterator[Rung]:
    for axis in axes[1:]:
        for size in (*range(6, 19), 32, 33, 50, 64, 65, 100, 101, 128, 129, 200, 256):
            yield _rung(d, axes, {axis: size, "points": d.deal("beside", (1, 2, 3, 8, 20))})
        for mood in (*MOODS, *[()] * 6):
            size = d.deal("widest", (257, d.random.randrange(258, 300), MOST_PER_AXIS))
            yield _rung(d, axes, {axis: size, "points": d.deal("by", (2, 5, 30))}, mood)


def _several_large(d: Dealer, axes: tuple[str, ...]) -> Iterator[Rung]:
    for count in range(2, len(axes) + 1):
        for group in combinations(axes, count):
            room = MOST_CELLS // 2 ** (len(axes) - count)
            side = min(MOST_PER_AXIS, int(room ** (1 / count) + 1e-9))
            for size in (8, 12, 20):
                yield _rung(d, axes, dict.fromkeys(group, size))
                yield _rung(d, axes, {axis: d.random.randint(size // 2, size) for axis in group})
            yield _rung(d, axes, {a: d.random.randint(side // 4, side // 2) for a in group}, MIXED)
            yield _rung(d, axes, dict.fromkeys(group, side), PLAIN)
            if count == 2:
                first, second = group
                size = d.random.randint(258, MOST_PER_AXIS)
                longest = {first: min(most(first), room // size), second: size}
                yield _rung(d, axes, longest, d.deal("longest", (PLAIN, LAST_MATTERS)))
