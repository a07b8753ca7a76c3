"""Styles of loss tables, rules and labels."""

import numpy as np

from ..judging.limits import MOST_PER_AXIS
from ..reference.formulas import Array
from .dealer import Dealer, Styles
from .values import REALS, mixture, with_one


def _table(d: Dealer, shape: tuple[int, int]) -> Array:
    return 4 * d.uniform(shape)


def _steps(shape: tuple[int, int]) -> Array:
    return np.subtract.outer(np.arange(shape[0]), np.arange(shape[1]))


def _symmetric(d: Dealer, shape: tuple[int, int]) -> Array:
    square = d.uniform((max(shape),) * 2)
    return np.asarray(square + square.T)[: shape[0], : shape[1]]


LOSSES: Styles = {
    "uniform": _table,
    "zero-one": lambda d, s: 1 - np.eye(*s),
    "zero-one but one": lambda d, s: with_one(d, 1 - np.eye(*s), d.below(3, s)),
    "scaled zero-one": lambda d, s: d.deal("factor", (2, 0.5, 10)) * (1 - np.eye(*s)),
    "by outcome": lambda d, s: _table(d, (s[0], 1)) * (1 - np.eye(*s)),
    "distance": lambda d, s: 1.0 * abs(_steps(s)),
    "squared distance": lambda d, s: 1.0 * _steps(s) ** 2,
    "one-sided distance": lambda d, s: np.maximum(_steps(s), -3.0 * _steps(s)),
    "root distance": lambda d, s: abs(np.arange(s[1]) - s[1] * d.uniform((s[0], 1))) ** 0.5,
    "diagonal": lambda d, s: _table(d, s) * np.eye(*s),
    "equal outcomes": lambda d, s: _table(d, s)[d.below(s[0], s[0]) // 2],
    "zeros and ones": lambda d, s: 1.0 * d.below(2, s),
    "whole": lambda d, s: 1.0 * d.below(6, s),
    "medium whole": REALS["medium whole"],
    "large whole": REALS["large whole"],
    "under 1": lambda d, s: d.uniform(s),
    "zero diagonal": lambda d, s: _table(d, s) * (1 - np.eye(*s)),
    "mostly zero": lambda d, s: _table(d, s) * (d.below(3, s) == 0),
    "symmetric": _symmetric,
    "constant": lambda d, s: np.full(s, d.deal("flat", (0, 1, 2.5))),
    "one scale": lambda d, s: d.scale("loss", "loss") * _table(d, s),
    "every size": lambda d, s: d.anywhere("loss", s),
    "extremes": lambda d, s: d.among((0, *d.limits.ranges["loss"]), s),
    "one huge": lambda d, s: with_one(d, _table(d, s), d.limits.ranges["loss"][1]),
    "offset": lambda d, s: abs(REALS["offset"](d, s)),
    "large offset": REALS["large offset"],
    "equal actions": lambda d, s: _table(d, s)[:, d.below(s[1], s[1]) // 2],
    "nearly equal actions": lambda d, s: _table(d, (s[0], 1)) + d.small("gap") * d.uniform(s),
    "last is best": lambda d, s: (d.uniform(s) + np.arange(s[1], 0, -1)) / s[1],
    "mixed": lambda d, s: mixture(d, LOSSES, ("uniform", "whole"), s),
}

RULES: Styles = {
    "uniform": lambda d, costs: d.below(costs.shape[1], len(costs)),
    "any": lambda d, costs: d.below(costs.shape[1], len(costs)),
    "one action": lambda d, costs: np.full(len(costs), d.spot(costs.shape[1])),
    "each in turn": lambda d, costs: np.arange(len(costs)) % costs.shape[1],
    "best": lambda d, costs: costs.argmin(axis=1),
    "worst": lambda d, costs: costs.argmax(axis=1),
}
CLASS_COUNTS: Styles = {
    "two classes": lambda d: 2,
    "binary": lambda d: 2,
    "few classes": lambda d: d.deal("classes", (3, 3, 4, 5)),
    "some classes": lambda d: d.deal("more classes", (3, 6, 10, 11, 17, 33, 65, 129, 200)),
    "most classes": lambda d: d.deal("most classes", (257, MOST_PER_AXIS, MOST_PER_AXIS)),
}
LABELS: Styles = {
    "uniform": lambda d, n, count: d.below(count, n),
    "any": lambda d, n, count: d.below(count, n),
    "lone label": lambda d, n, count: np.full(n, d.spot(count)),
    "two labels": lambda d, n, count: d.among(d.below(count, 2), n),
    "one odd": lambda d, n, count: with_one(d, d.below(count - 1, n), count - 1),
    "one rare": lambda d, n, count: with_one(
        d, np.full(n, (d.spot(count) + 1) % count), d.spot(count)
    ),
    "sorted": lambda d, n, count: np.sort(d.below(count, n)),
}
