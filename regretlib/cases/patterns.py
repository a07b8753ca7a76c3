"""Patterns laid over a whole case, whatever its styles. Fast paths look for these."""

import numpy as np

from ..reference.fields import MASS_KINDS, WHOLE_KINDS, Case, Fields
from .dealer import Dealer, Styles


def _leave(d: Dealer, case: Case, fields: Fields) -> None:
    pass


def _disturb(d: Dealer, case: Case, fields: Fields) -> None:
    """Whatever pattern one array has, make it only nearly so."""
    if names := [name for name, field in fields.items() if field.kind not in WHOLE_KINDS]:
        name = d.random.choice(names)
        array = case[name]
        case[name] = array + d.small("disturbance") * abs(array).max() * d.uniform(array.shape)


def _sort(d: Dealer, case: Case, fields: Fields) -> None:
    direction = d.deal("direction", (1, 1, -1))
    for name, field in fields.items():
        if field.axes[-1] == "points" and field.kind not in MASS_KINDS:
            case[name] = np.sort(case[name])[..., ::direction]


def _thin_out(d: Dealer, case: Case, fields: Fields) -> None:
    for name, field in fields.items():
        if "points" in field.axes and field.kind not in MASS_KINDS and case[name].size > 8:
            case[name] = case[name] * (d.below(16, case[name].shape) == 0)


PATTERNS: Styles = {
    **dict.fromkeys(("no pattern", "as built", "left alone", "untouched", "unchanged"), _leave),
    "slightly disturbed": _disturb,
    "in order": _sort,
    "sparse": _thin_out,
}
