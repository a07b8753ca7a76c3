"""New cases from old ones: fewer entries, another order, a split point, a changed argument."""

from collections.abc import Iterator

import numpy as np

from ..reference.fields import MASS_KINDS, WHOLE_KINDS, Case, Fields, axis_sizes
from ..reference.formulas import Array
from .dealer import Dealer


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


def twins(d: Dealer, fields: Fields, case: Case) -> Iterator[Case]:
    """Cases that differ in one argument only, and in ways that a careless cache key would miss."""
    for name, value in case.items():
        field = fields[name]
        change = d.deal(f"twin {name}", ("permute", "swap", "nudge", "replace"))
        step = d.small("twin") if change == "nudge" else 0.25
        if not field.axes:
            changed = value * (1 + step * d.deal("twin side", (-1, 1)))
        elif change == "permute":
            changed = value.ravel()[::-1].reshape(value.shape)
        else:
            changed, middle = value.copy(), value.size // 2
            flat = changed.reshape(-1)
            if change == "swap" or field.kind in WHOLE_KINDS:
                other = int((flat != flat[middle]).argmax()) if change != "swap" else middle - 1
                flat[[middle, other]] = flat[
                    [other, middle] if change == "swap" else [other, other]
                ]
            else:
                flat[middle] = flat[middle] * (1 - step) or step
        changed = d.limits.fit(field, changed)
        if not np.array_equal(changed, value):
            yield case | {name: changed}
    if "sample_weight" in case:
        yield {name: value for name, value in case.items() if name != "sample_weight"}
