"""The shapes of problems: small ones in bulk, and a ladder that climbs to the limits."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ..judging.limits import MOST_CELLS, MOST_PER_AXIS, MOST_POINTS, most
from .dealer import Dealer

# Few cases can be large, so these do not leave their styles to the deal.
PLAIN = ("uniform", "independent", "as drawn", "by cell", "p = 2", "alpha = 1")
MIXED = ("mixed", "independent", "uniform", "any total", "by cell", "under 2")
ALL_WRONG = ("omitted", "opposite", "zero-one", "equal", "lone label", "last", "constant", "p = 1")
ALL_RIGHT = ("omitted", "same", "equal", "uniform", "by cell", "holds the rule")
LAST_MATTERS = (
    *("last", "one heavy", "one differs", "last is best", "holds the best", "best"),
    *("uniform", "as drawn", "by cell"),
)
MOODS = (PLAIN, MIXED, ALL_WRONG, ALL_RIGHT, LAST_MATTERS)


class Rung(NamedTuple):
    sizes: dict[str, int]
    mood: tuple[str, ...] = ()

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


def _rung(d: Dealer, axes: tuple[str, ...], mood: tuple[str, ...] = (), **large: int) -> Rung:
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
    powers = [2**k for k in range(7, 16)]
    decimals = [100, 200, 500, 1000, 2000, 5000, 10_000]
    scattered = [*d.log_uniform(70, 1000, 30), *d.log_uniform(1000, 3000, 24)]
    scattered += [*d.log_uniform(4100, 12_000, 10), 20_001, 50_001, 2**16]
    for points in (*range(6, 71), 127, 255, *powers, *decimals, *map(int, scattered)):
        yield _rung(d, axes, points=points)
    for edge in (*powers, *decimals):
        yield _rung(d, axes, d.deal("past an edge", (PLAIN, MIXED, LAST_MATTERS)), points=edge + 1)
    for mood in MOODS:
        yield _rung(d, axes, mood, points=d.random.randrange(300, 1000))
        top = (
            MOST_POINTS if mood in (PLAIN, LAST_MATTERS) else d.random.randrange(2**16 + 1, 70_000)
        )
        yield _rung(d, axes, mood, points=top)


def _wide(d: Dealer, axes: tuple[str, ...]) -> Iterator[Rung]:
    for axis in axes[1:]:
        for size in (*range(6, 19), 32, 33, 50, 64, 65, 100, 101, 128, 129, 200, 256):
            yield _rung(d, axes, **{axis: size, "points": d.deal("beside", (1, 2, 3, 8, 20))})
        for mood in (*MOODS, *[()] * 8):
            size = d.deal("widest", (257, d.random.randrange(258, 300), MOST_PER_AXIS))
            yield _rung(d, axes, mood, **{axis: size, "points": d.deal("by", (2, 5, 30))})


def _several_large(d: Dealer, axes: tuple[str, ...]) -> Iterator[Rung]:
    for count in range(2, len(axes) + 1):
        for group in combinations(axes, count):
            room = MOST_CELLS // 2 ** (len(axes) - count)
            side = min(MOST_PER_AXIS, int(room ** (1 / count) + 1e-9))
            for size in (8, 12, 20):
                yield _rung(d, axes, **dict.fromkeys(group, size))
                yield _rung(d, axes, **{axis: d.random.randint(size // 2, size) for axis in group})
            yield _rung(
                d, axes, MIXED, **{a: d.random.randint(side // 4, side // 2) for a in group}
            )
            yield _rung(d, axes, PLAIN, **dict.fromkeys(group, side))
            if count == 2:
                first, second = group
                size = d.random.randint(258, MOST_PER_AXIS)
                longest = {first: min(most(first), room // size), second: size}
                yield _rung(d, axes, d.deal("longest", (PLAIN, LAST_MATTERS)), **longest)
