"""New cases from old ones: fewer entries, another order, a split point, a changed argument."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ..judging.limits import Limits
from ..reference.fields import MASS_KINDS, WHOLE_KINDS, Case, Field, Fields, axis_sizes
from ..reference.formulas import Array
from .dealer import Dealer, Styles


def take(fields: Fields, case: Case, axis: str, positions: Array) -> Case:
    """Keep these positions of an axis. An index follows its entry, or falls back to the first."""
    taken = dict(case)
    for name, value in case.items():
        field = fields[name]
        if axis in field.axes:
            taken[name] = value.take(positions, axis=field.axes.index(axis))
        elif field.indexes == axis:
            moved = np.zeros(axis_sizes(fields, case)[axis], np.int64)
            moved[positions] = np.arange(len(positions))
            taken[name] = moved[value]
    return taken


def without_entries(
    fields: Fields, limits: Limits, case: Case, axis: str, start: int, count: int
) -> Case:
    """Drop a stretch of an axis, and normalise the masses that are left."""
    kept = np.delete(np.arange(axis_sizes(fields, case)[axis]), slice(start, start + count))
    return {
        name: limits.fit(fields[name], value) if fields[name].kind in MASS_KINDS else value
        for name, value in take(fields, case, axis, kept).items()
    }


def with_copy(fields: Fields, case: Case, axis: str, position: int, halve: bool) -> Case:
    """Repeat one entry of an axis. The copy gets half of its mass, or none."""
    if "y_true" in case and "sample_weight" not in case:
        case = case | {"sample_weight": np.ones(len(case["y_true"]))}
    longer = take(
        fields, case, axis, np.append(np.arange(axis_sizes(fields, case)[axis]), position)
    )
    for name, value in longer.items():
        if fields[name].kind in MASS_KINDS and axis in fields[name].axes:
            along = value.swapaxes(0, fields[name].axes.index(axis))
            along[-1] = along[-1] / 2 if halve else along[-1] * 0
            along[position] = along[position] - along[-1]
    return longer


def twins(d: Dealer, fields: Fields, case: Case, count: int) -> Iterator[Case]:
    """A chain of cases, each so like the one before that a careless cache key is the same."""
    if long_axes := [axis for axis, size in axis_sizes(fields, case).items() if size > 1]:
        yield without_entries(fields, d.limits, case, d.random.choice(long_axes), 0, 1)
        yield case
    for _ in range(count):
        name = d.deal("twin", fields)
        if name not in case:
            changes = {name: 1 + d.uniform(len(case["y_true"]))}
        elif fields[name].axes:
            changes = {name: d.style(f"{name} twin", _ARRAY_TWINS, fields[name], case[name])}
        else:
            changes = d.style("scalar twin", _SCALAR_TWINS, case, name, _partner(d, fields, name))
        changes = {name: d.limits.fit(fields[name], value) for name, value in changes.items()}
        if not all(np.array_equal(value, case.get(name, ())) for name, value in changes.items()):
            case = case | changes
            yield case
    if "sample_weight" in case:
        yield without_weights(case)


def without_weights(case: Case) -> Case:
    return {name: value for name, value in case.items() if name != "sample_weight"}


def _partner(d: Dealer, fields: Fields, name: str) -> str:
    return d.random.choice([n for n in fields if not fields[n].axes and n != name] or [name])


def _step(d: Dealer) -> float:
    return d.small("twin") * d.deal("twin side", (-1, 1))


def _inner_entry_changed(d: Dealer, field: Field, array: Array, swap: bool) -> Array:
    """Keys that sample an array look at its ends, or at its start."""
    flat = array.flatten()
    spot = int(flat.size * d.deal("depth", (0.5, 0.9)))
    before = flat[max(spot - 20, 0) : spot + 1][::-1]
    other = spot - int(abs(before - flat[spot]).argmax())
    if swap:
        flat[[spot, other]] = flat[[other, spot]]
    else:
        flat[spot] = flat[other] if field.kind in WHOLE_KINDS else flat[spot] * 0.75 or 0.25
    return flat.reshape(array.shape)


def _same_sums(d: Dealer, field: Field, array: Array) -> Array:
    """Each row and each column keeps its sum, or, for labels, each column its entries."""
    if field.kind in WHOLE_KINDS or array.ndim == 1 or min(array.shape) == 1:
        return d.numpy.permuted(array, axis=0)
    changed = array.copy()
    changed[:2, :2] += min(array[0, 0], array[1, 1]) * np.array([[-1, 1], [1, -1]])
    return changed


def _nudged(d: Dealer, field: Field, array: Array) -> Array:
    if field.kind in WHOLE_KINDS:
        return np.roll(array, 1, axis=-1)
    return array * (1 + _step(d) * d.signs(array.shape))


def _toward_the_middle(d: Dealer, field: Field, array: Array) -> Array:
    """Probabilities move onto the tie or off it. Other arrays change, but for their two ends."""
    if field.kind == "unit":
        return np.where(array < 0.5, 0.5, array - 0.25 * (array == 0.5))
    return np.concatenate([array[:1], np.roll(array[1:-1], 1), array[1:][-1:]])


def _mirrored(d: Dealer, field: Field, array: Array) -> Array:
    return {"unit": 1 - array, "binary": 1 - array, "real": -array}.get(field.kind, array[::-1])


_ARRAY_TWINS: Styles = {
    "reversed": lambda d, field, array: np.flip(array),
    "swapped": partial(_inner_entry_changed, swap=True),
    "replaced": partial(_inner_entry_changed, swap=False),
    "same sums": _same_sums,
    "nudged": _nudged,
    "nudged again": _nudged,
    "toward the middle": _toward_the_middle,
    "mirrored": _mirrored,
}
_SCALAR_TWINS: Styles = {
    "nudged": lambda d, case, name, other: {name: case[name] * (1 + _step(d))},
    "nudged again": lambda d, case, name, other: {name: case[name] * (1 + _step(d))},
    "moved": lambda d, case, name, other: {name: case[name] * d.deal("move", (0.75, 1.25))},
    "exchanged": lambda d, case, name, other: {name: case[other], other: case[name]},
    "same sum": lambda d, case, name, other: {name: case[name] + 0.5, other: case[other] - 0.5},
    "same ratio": lambda d, case, name, other: {name: case[name] * 2, other: case[other] * 2},
}
