"""The shapes of problems: small ones in bulk, and a ladder that climbs to the limits."""

import math
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple, TypeAlias

from ..judging.limits import MOST_CELLS, MOST_PER_AXIS, MOST_POINTS, most
from .dealer import Dealer
from .tables import LOSSES

Mood: TypeAlias = tuple[str, ...]


def _mood(names: str) -> Mood:
    """Few cases can be large, so they do not leave their styles to the deal. Earlier names win."""
    ordinary = "uniform, independent, as drawn, by cell, no pattern, few classes"
    return tuple(f"{names}, {ordinary}".split(", "))


PLAIN = _mood("p = 2, alpha = 1, most classes")
ALL_WRONG = _mood("omitted, equal, opposite, zero-one, lone label, last, one action, p = 1")
ALL_RIGHT = _mood("omitted, equal, same, one rare, holds the rule")
LAST_MATTERS = _mood("last, one heavy, one differs, last is best, holds the best, most classes")
STAPLES = (PLAIN, ALL_WRONG, ALL_RIGHT, LAST_MATTERS)
FAR_CORNER = _mood("last, one heavy, lone label, one action, same, holds the best")
MIXED = _mood("mixed, any total, under 2, a half, some differ")
_WEIGHTED = (
    MIXED,
    _mood("repeats, equal actions, quarters, massless ties, whole, a half"),
    _mood("large offset, noisy, holds the rule, zeros, near the tie, at a mark, odd, any total"),
    _mood("late mass, last, holds the best, negative, one side, large, most classes"),
    _mood("large whole, counts, binary fractions, in order, two labels"),
    _mood("sparse, far from the tie, skewed, steep, ordinary, most classes"),
)
FLAVOURS = (*_WEIGHTED, *(("omitted", "equal", *flavour) for flavour in _WEIGHTED))
CLIMBS_PER_ROUND = 3
"""The costliest rungs take a third of the flavours on each climb."""


class Rung(NamedTuple):
    sizes: dict[str, int]
    mood: Mood = ()

    @property
    def height(self) -> float:
        """Grows with both the points and the cells, so that neither jumps between rungs."""
        return max(self.sizes["points"], math.prod(self.sizes.values()) / 10)


def small(d: Dealer, axes: tuple[str, ...]) -> dict[str, int]:
    if len(axes) == 1:
        return {axes[0]: d.deal("few", (1, 1, 2, 2, 2, 3, 3, 4, 5, 6, 7, 8))}
    sizes = {axis: d.deal(f"few {axis}", (1, 2, 2, 2, 3, 3, 4, 5)) for axis in axes}
    if "actions" in axes and (alike := d.deal("alike", (0, 0, 0, 2, 2, 3))):
        sizes |= dict.fromkeys(("actions", "outcomes", "points")[:alike], sizes["outcomes"])
    return sizes


def ladder(d: Dealer, axes: tuple[str, ...], climb: int = 0) -> list[Rung]:
    if not axes:
        return []
    in_turn = FLAVOURS[climb % CLIMBS_PER_ROUND :: CLIMBS_PER_ROUND]
    rungs = [*_long(d, axes, in_turn), *_wide(d, axes), *_several_large(d, axes, in_turn)]
    if {"members", "actions"} <= set(axes):  # as many rules as there are in all
        shapes = [{"points": x, "actions": a, "members": a**x} for x, a in ((3, 3), (4, 2), (6, 2))]
        rungs += [_rung(d, axes, shape, mood) for shape in shapes for mood in (PLAIN, MIXED)]
    return sorted(rungs, key=lambda rung: rung.height)


def _rung(d: Dealer, axes: tuple[str, ...], large: dict[str, int], mood: Mood = ()) -> Rung:
    """The other axes get two or three entries, where the limit on cells leaves room."""
    sizes = dict.fromkeys(axes, 1) | large
    others = sorted(set(axes) - set(large))  # actions come first: with one, all rules are alike
    for extra, room in ((2, MOST_CELLS), (3, 410_000)):
        for axis in others:
            fits = math.prod((sizes | {axis: extra}).values()) <= room
            if fits and (extra == 2 or d.deal("three", (False, True))):
                sizes[axis] = extra
    return Rung(sizes, mood)


def _long(d: Dealer, axes: tuple[str, ...], in_turn: tuple[Mood, ...]) -> Iterator[Rung]:
    def rung(points: int, mood: Mood = ()) -> Rung:
        return _rung(d, axes, {"points": points}, mood)

    scattered = [*d.log_uniform(33, 300, 110), *d.log_uniform(300, 2500, 30)]
    yield from map(rung, (*range(6, 41), 49, 50, 51, 63, 64, 65, 127, 255, *map(int, scattered)))
    for edge in (*(2**k for k in range(7, 14)), 100, 200, 500, 1000, 2000, 5000, 10_000):
        yield rung(edge, d.deal("at an edge", (PLAIN, MIXED)))
        yield rung(edge + 1, d.deal("past an edge", (PLAIN, LAST_MATTERS)))
    for mood in (*STAPLES, *FLAVOURS):
        yield rung(d.random.randrange(130, 300), mood)
        yield rung(d.random.randrange(1025, 2500), mood)
    yield from (rung(d.random.randrange(10_001, 12_000), mood) for mood in FLAVOURS)
    yield from (rung(2**k + 1, PLAIN) for k in (14, 15))
    tops = {PLAIN: MOST_POINTS, LAST_MATTERS: MOST_POINTS - 1, in_turn[0]: 2**16}
    for mood in (*STAPLES, *in_turn):
        yield rung(tops.get(mood, d.random.randrange(2**16 + 2, 67_000)), mood)


def _wide(d: Dealer, axes: tuple[str, ...]) -> Iterator[Rung]:
    for style in LOSSES if "actions" in axes else ["uniform"] * 10 * (len(axes) - 1):
        yield _rung(d, axes, {axis: d.random.randint(6, 10) for axis in axes}, (style,))
    for axis in axes[1:]:
        for size in (*range(6, 19), 32, 33, 50, 64, 65, 100, 101, 128, 129, 200, 256):
            yield _rung(d, axes, {axis: size, "points": d.deal("beside", (1, 2, 3, 8, 20))})
        for mood in (*STAPLES, *FLAVOURS):
            size = d.deal("widest", (257, d.random.randrange(258, 300), MOST_PER_AXIS))
            yield _rung(d, axes, {axis: size, "points": d.deal("by", (2, 5, 30))}, mood)


def _several_large(d: Dealer, axes: tuple[str, ...], in_turn: tuple[Mood, ...]) -> Iterator[Rung]:
    for count in range(2, len(axes) + 1):
        for group in combinations(axes, count):
            room = MOST_CELLS // (1 if count == len(axes) else 2)
            side = min(MOST_PER_AXIS, int(room ** (1 / count) + 1e-9))
            for size in (4, 8, 12, 20):
                yield _rung(d, axes, dict.fromkeys(group, size))
                yield _rung(d, axes, {axis: d.random.randint(size // 2, size) for axis in group})
            yield _rung(d, axes, {a: d.random.randint(side // 4, side // 2) for a in group}, MIXED)
            yield _rung(d, axes, dict.fromkeys(group, side), PLAIN)
            if count == 2:
                first, second = group
                size = d.random.randint(258, MOST_PER_AXIS)
                longest = {first: min(most(first), room // size), second: size}
                placed = ("last", "holds the best") if MIXED in in_turn else ()
                yield _rung(d, axes, longest, (*placed, "some differ", *PLAIN))
                if first != "points":
                    yield _rung(d, axes, dict.fromkeys(group, side), FAR_CORNER)
                for mood in (LAST_MATTERS, *in_turn[:2]) if first == "points" else ():
                    sizes = {
                        first: d.random.randrange(1300, 1600),
                        second: d.random.randint(65, 80),
                    }
                    yield _rung(d, axes, sizes, mood)
