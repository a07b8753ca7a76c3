"""Hypothesis strategies for any set of fields.

Each value is a single choice from a palette. With more choices to a point, Hypothesis often fails
to shrink that point away.
"""

from functools import cache, lru_cache
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..judging.limits import Limits
from ..reference.fields import WHOLE_KINDS, Case, Field, Kind
from .edits import without_weights

ROUND: dict[Kind, tuple[float, ...]] = {
    "mass": (1, 0, 2, 3),
    "weight": (1, 0, 2, 3),
    "loss": (0, 1, 2, 3, 5),
    "real": (0, 1, -1, 2, 0.5),
    "positive": (1, 2, 0.5, 3),
    "unit": (0, 1, 0.5, 0.25, 0.75),
    "C": (1, 2, 4, 10),
    "alpha": (1, 2, 0.5, 4),
    "p": (1, 2, 3, 1.5),
    "delta": (0, 1, 0.25, 0.1, 0.01),
    "t": (1, 0.5, 0.25, 0.1),
}


@cache
def values(kind: Kind, limits: Limits) -> st.SearchStrategy[float]:
    """Round values, short decimals, then the edges and the whole range. They still need `fit`."""
    low, high = limits.ranges["mass" if kind == "weight" else kind]
    ordinary = min(high, 16)
    decimals = [np.round(np.linspace(0, ordinary, 200), digits) for digits in (1, 2, 3)]
    spread = np.geomspace(low, high, 200)
    steps = np.append([limits.roundoff * n for n in (1, 2, 4)], np.geomspace(1e-15, 0.1, 47))
    near = np.add.outer(np.append(-steps, steps), (0.5, 1) if high == 1 else (1, 2))
    irregular = ordinary * (np.arange(200) * 2**0.5 % 1)
    rest = np.concatenate([*decimals, spread, near.ravel(), irregular])
    if kind == "real":
        rest[1::2] *= -1
    return st.sampled_from([*map(float, ROUND[kind] * (600 // len(ROUND[kind]))), *rest.tolist()])


def _entries(field: Field, limits: Limits, sizes: dict[str, int], axes: tuple[str, ...]) -> Any:
    if axes:
        return st.tuples(*[_entries(field, limits, sizes, axes[1:])] * sizes[axes[0]])
    if field.kind in WHOLE_KINDS:
        return st.integers(0, sizes.get(field.indexes, 2 if field.kind == "binary" else 6) - 1)
    return values(field.kind, limits)


@lru_cache(maxsize=1024)
def _of_sizes(
    fields: tuple[tuple[str, Field], ...],
    limits: Limits,
    sizes: tuple[tuple[str, int], ...],
    most_points: int,
) -> st.SearchStrategy[Case]:
    """Points are a list of records, so that adding or deleting one leaves the rest in place."""
    pointwise = [(name, field) for name, field in fields if "points" in field.axes]
    shared = [(name, field) for name, field in fields if "points" not in field.axes]

    def record(group: list[tuple[str, Field]]) -> Any:
        return st.tuples(
            *(
                _entries(field, limits, dict(sizes), tuple(a for a in field.axes if a != "points"))
                for _, field in group
            )
        )

    def assemble(rest: Any, points: Any) -> Case:
        raw = {name: value for (name, _), value in zip(shared, rest, strict=True)}
        for (name, field), column in zip(pointwise, zip(*points, strict=True), strict=True):
            raw[name] = np.moveaxis(np.array(column), 0, field.axes.index("points")).copy()
        return {
            name: limits.fit(field, np.asarray(raw[name]) if field.axes else raw[name])
            for name, field in fields
        }

    points = st.lists(record(pointwise), min_size=1, max_size=most_points if pointwise else 1)
    return st.builds(assemble, record(shared), points)


def cases(
    fields: dict[str, Field], limits: Limits, most_points: int = 8, most_per_axis: int = 4
) -> st.SearchStrategy[Case]:
    axes = sorted({axis for field in fields.values() for axis in field.axes} - {"points"})
    sizes = st.tuples(*(st.tuples(st.just(axis), st.integers(1, most_per_axis)) for axis in axes))
    whole = sizes.flatmap(lambda s: _of_sizes(tuple(fields.items()), limits, s, most_points))
    if "sample_weight" not in fields:
        return whole
    return st.builds(_weighted_or_not, whole, st.booleans())


def _weighted_or_not(case: Case, weighted: bool) -> Case:
    return case if weighted else without_weights(case)
