"""Styles of masses, probabilities and real values: each edge, by construction.

A style may overshoot its range; `Limits.fit` brings it back, which is how the ends are reached.
"""

from typing import Any

import numpy as np

from ..reference.formulas import Array
from .dealer import Dealer, Shape, Styles


def with_one(d: Dealer, values: Array, other: Any) -> Array:
    """`values`, with a single entry taken from `other`."""
    changed = np.array(values, np.result_type(values, other))
    spot = d.spot(changed.size)
    changed.flat[spot] = np.broadcast_to(other, changed.shape).flat[spot]
    return changed


def mixture(d: Dealer, styles: Styles, names: tuple[str, ...], shape: Shape, *more: Any) -> Array:
    parts = [styles[name](d, shape, *more) for name in names]
    return np.asarray(d.below(len(parts), shape).choose(parts))


def _tiny(d: Dealer, shape: Shape) -> Array:
    return d.small("mass") * d.among((1, 1, 1.5), shape)


MASSES: Styles = {
    "equal": lambda d, s: np.ones(s),
    "uniform": lambda d, s: d.uniform(s),
    "skewed": lambda d, s: d.uniform(s) ** 4,
    "whole": lambda d, s: 1.0 + d.below(4, s),
    "sixteenths": lambda d, s: np.bincount(d.below(np.prod(s), 16), minlength=np.prod(s)),
    "zeros": lambda d, s: d.uniform(s) * d.below(2, s),
    "one zero": lambda d, s: with_one(d, d.uniform(s), 0),
    "equal or zero": lambda d, s: 1.0 * d.below(2, s),
    "one has all": lambda d, s: with_one(d, np.zeros(s), 1),
    "one heavy": lambda d, s: with_one(d, d.uniform(s), np.prod(s)),
    "one tiny": lambda d, s: with_one(d, MASSES["uniform"](d, s), d.small("one")),
    "all but one tiny": lambda d, s: with_one(d, _tiny(d, s), 1),
    "some tiny": lambda d, s: np.where(d.below(2, s), d.uniform(s), _tiny(d, s)),
    "every size": lambda d, s: d.anywhere("mass", s),
    "nearly equal": lambda d, s: 1 + d.small("spread") * d.uniform(s),
    "sorted": lambda d, s: np.sort(d.uniform(s), None)[:: d.deal("mass order", (1, -1))],
    "late mass": lambda d, s: (
        (u := d.uniform(s)) * (np.arange(u.size) >= 0.8 * u.size - 1).reshape(s)
    ),
    "equal but one": lambda d, s: with_one(d, np.ones(s), 3),
    "mixed": lambda d, s: mixture(d, MASSES, ("uniform", "zeros", "every size"), s),
}


def masses(d: Dealer, topic: str, shape: Shape) -> Array:
    return np.asarray(d.style(topic, MASSES, shape), float).reshape(shape)


def _totalling(d: Dealer, count: int, total: float) -> Array:
    weights = masses(d, "sample_weight spread", count)
    return weights * (total / (weights.sum() or 1))


WEIGHTS: Styles = {
    "omitted": lambda d, n: None,
    "none given": lambda d, n: None,
    "as drawn": lambda d, n: masses(d, "sample_weight spread", n),
    "total 1": lambda d, n: _totalling(d, n, 1),
    "total near 1": lambda d, n: _totalling(d, n, d.near("total", 1)),
    "mean 1": lambda d, n: _totalling(d, n, d.deal("mean", (n, n, d.near("mean", n)))),
    "any total": lambda d, n: _totalling(d, n, d.scale("total", "weight")),
    "extreme total": lambda d, n: _totalling(d, n, d.deal("end", d.limits.ranges["weight"])),
    "counts": lambda d, n: 1.0 * d.below(d.deal("counts", (3, 6, 400, 10**5, 10**10)), n),
}


def _from_0_to_1(steps: Array) -> Array:
    rising = steps.cumsum(axis=-1) - steps[..., :1]
    return np.asarray(rising / np.maximum(rising[..., -1:], 1e-300))


def _around(d: Dealer, middle: Any, shape: Shape) -> Array:
    """At one half, these are the tie and its nearest floats."""
    return np.asarray(middle + d.limits.roundoff * d.among((-1, -0.5, 0, 1, 2), shape))


UNITS: Styles = {
    "uniform": lambda d, s: d.uniform(s),
    "quarters": lambda d, s: d.below(5, s) / 4,
    "binary fractions": lambda d, s: d.below(65, s) / 64,
    "tenths": lambda d, s: d.below(11, s) / 10,
    "hundredths": lambda d, s: d.below(101, s) / 100,
    "ends": lambda d, s: 1.0 * d.below(2, s),
    "next to an end": lambda d, s: abs(d.below(2, s) - d.limits.ranges["unit"][0]),
    "one tie": lambda d, s: with_one(d, d.uniform(s), 0.5),
    "next to the tie": lambda d, s: _around(d, 0.5, s),
    "near the tie": lambda d, s: 0.5 + d.small("tie") * d.among((-2, -1, 1, 2), s),
    "one near the tie": lambda d, s: with_one(d, d.uniform(s), d.near("half", 0.5)),
    "every margin": lambda d, s: 0.5 + d.signs(s) * d.anywhere("unit", s) / 2,
    "near an end": lambda d, s: abs(d.below(2, s) - d.small("end") * d.among((1, 2), s)),
    "every size": lambda d, s: d.anywhere("unit", s),
    "constant": lambda d, s: np.full(s, d.deal("constant", (0, 0.25, 0.5, 0.7, 1))),
    "one side": lambda d, s: (d.uniform(s) + d.deal("side", (0, 1))) / 2,
    "duplicates": lambda d, s: d.among(d.uniform(d.deal("distinct", (1, 2, 3))), s),
    "mirrored": lambda d, s: 0.5 + d.signs(s) * d.among(d.below(512, 2) + 1, s) / 1024,
    "nearly equal": lambda d, s: d.random.random() + d.small("unit") * d.uniform(s),
    "even grid": lambda d, s: _from_0_to_1(np.ones(s)),
    "uneven grid": lambda d, s: _from_0_to_1(d.uniform(s)),
    "far from the tie": lambda d, s: 0.5 + d.signs(s) * (0.2 + 0.2 * d.uniform(s)),
    "mixed": lambda d, s: mixture(
        d, UNITS, ("uniform", "quarters", "next to the tie", "every margin", "every size"), s
    ),
}

REALS: Styles = {
    "uniform": lambda d, s: 20 * d.uniform(s) - 10,
    "whole": lambda d, s: d.below(9, s) - 4.0,
    "large whole": lambda d, s: 1.0 * d.below(10**9, s),
    "medium whole": lambda d, s: 1.0 * d.below(d.deal("whole", (128, 256, 2**15, 2**16, 10**5)), s),
    "probabilities": lambda d, s: d.style("probability", UNITS, s),
    "positive": lambda d, s: 10 * d.uniform(s),
    "negative": lambda d, s: -10 * d.uniform(s),
    "one scale": lambda d, s: d.scale("real", "real") * (4 * d.uniform(s) - 2),
    "every size": lambda d, s: d.signs(s) * d.anywhere("real", s),
    "offset": lambda d, s: d.deal("offset", (1e3, -1e5, 1e7)) + d.uniform(s),
    "large offset": lambda d, s: d.limits.ranges["real"][1] - 1 - d.uniform(s),
    "constant": lambda d, s: np.full(s, d.deal("level", (0, 1, -1, 2.5))),
    "extremes": lambda d, s: d.signs(s) * d.among((0, *d.limits.ranges["real"]), s),
    "zeros and ones": lambda d, s: 1.0 * d.below(2, s),
    "one spike": lambda d, s: with_one(d, d.uniform(s), d.limits.ranges["real"][1]),
    "mixed": lambda d, s: mixture(d, REALS, ("uniform", "whole"), s),
}


def _undecided(d: Dealer, truth: Array, fresh: Any, flip: Array) -> Array:
    """Halfway to the opposite, where the least step changes a label or a sign."""
    return _around(d, (truth + flip) / 2, truth.shape)


# How an estimate relates to the truth. `fresh` draws independent values, and `flip` opposite ones.
ESTIMATES: Styles = {
    "independent": lambda d, truth, fresh, flip: fresh(),
    "unrelated": lambda d, truth, fresh, flip: fresh(),
    "drawn afresh": lambda d, truth, fresh, flip: fresh(),
    "same": lambda d, truth, fresh, flip: truth,
    "opposite": lambda d, truth, fresh, flip: flip,
    "one differs": lambda d, truth, fresh, flip: with_one(d, truth, flip),
    "one outlier": lambda d, truth, fresh, flip: with_one(d, truth, fresh()),
    "some differ": lambda d, truth, fresh, flip: np.where(d.below(2, truth.shape), truth, flip),
    "permuted": lambda d, truth, fresh, flip: truth[..., ::-1],
}
NUMERIC_ESTIMATES: Styles = {
    **ESTIMATES,
    "nudged": lambda d, truth, *_: truth + d.small("nudge") * d.signs(truth.shape),
    "nudged in proportion": lambda d, truth, *_: truth * (1 + d.small("proportion")),
    "undecided": _undecided,
    "noisy": lambda d, truth, *_: truth + (d.uniform(truth.shape) - 0.5) / 2,
    "shifted": lambda d, truth, *_: truth + d.deal("shift", (-1, -0.25, 0.125, 1)),
}
