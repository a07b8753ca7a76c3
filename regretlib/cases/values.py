"""Styles of masses, probabilities, real values and constants: each edge, by construction.

A style may overshoot its range; `Limits.fit` brings it back, which is how the ends are reached.
"""

import math
from typing import Any

import numpy as np

from ..reference import formulas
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
    "binary fractions": lambda d, s: d.numpy.multinomial(16, np.ones(s).ravel() / np.prod(s)),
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

UNITS: Styles = {
    "uniform": lambda d, s: d.uniform(s),
    "quarters": lambda d, s: d.below(5, s) / 4,
    "binary fractions": lambda d, s: d.below(65, s) / 64,
    "tenths": lambda d, s: d.below(11, s) / 10,
    "hundredths": lambda d, s: d.below(101, s) / 100,
    "ends": lambda d, s: 1.0 * d.below(2, s),
    "one tie": lambda d, s: with_one(d, d.uniform(s), 0.5),
    "next to the tie": lambda d, s: 0.5 + d.limits.roundoff * d.among((-1, -0.5, 0, 1, 2), s),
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
    "sorted": lambda d, s: np.sort(d.uniform(s))[..., :: d.deal("order", (1, -1))],
    "mixed": lambda d, s: mixture(
        d, UNITS, ("uniform", "quarters", "next to the tie", "every margin", "every size"), s
    ),
}

REALS: Styles = {
    "uniform": lambda d, s: 20 * d.uniform(s) - 10,
    "whole": lambda d, s: d.below(9, s) - 4.0,
    "large whole": lambda d, s: 1.0 * d.below(d.deal("whole", (300, 10**5, 10**9)), s),
    "probabilities": lambda d, s: d.style("probability", UNITS, s),
    "one sign": lambda d, s: 10 * d.uniform(s) * d.deal("sign", (-1, 1)),
    "one scale": lambda d, s: d.scale("real", "real") * (4 * d.uniform(s) - 2),
    "every size": lambda d, s: d.signs(s) * d.anywhere("real", s),
    "offset": lambda d, s: d.deal("offset", (1e3, -1e5, 1e7, 9e8)) + d.uniform(s),
    "constant": lambda d, s: np.full(s, d.deal("level", (0, 1, -1, 2.5))),
    "extremes": lambda d, s: d.signs(s) * d.among((0, *d.limits.ranges["real"]), s),
    "sorted": lambda d, s: np.sort(REALS["uniform"](d, s)),
    "mixed": lambda d, s: mixture(d, REALS, ("uniform", "whole"), s),
}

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
    "noisy": lambda d, truth, *_: truth + (d.uniform(truth.shape) - 0.5) / 2,
    "shifted": lambda d, truth, *_: truth + d.deal("shift", (-1, -0.25, 0.125, 1)),
}


def _between(d: Dealer, kind: Any) -> float:
    return d.random.uniform(*d.limits.ranges[kind])


POWERS: Styles = {
    "p = 1": lambda d: 1,
    "p = 2": lambda d: 2,
    "near 1": lambda d: 1 + abs(d.near("p1", 1) - 1),
    "near 2": lambda d: d.near("p2", 2),
    "whole": lambda d: d.deal("whole p", range(1, 17)),
    "odd": lambda d: d.deal("odd p", (3, 5)),
    "near whole": lambda d: d.near("p", d.random.randint(3, 16)),
    "halves": lambda d: d.deal("half p", (1.25, 1.5, 1.5, 2.5, 3.5, 16)),
    "under 2": lambda d: d.random.uniform(1, 2),
    "ordinary": lambda d: d.random.uniform(1, 5),
    "any": lambda d: _between(d, "p"),
}
ALPHAS: Styles = {
    "alpha = 1": lambda d, p: 1,
    "round": lambda d, p: d.deal("round alpha", (1 / 16, 0.25, 0.5, 2, 3, 4, 8, 16)),
    "near whole": lambda d, p: d.near("alpha", d.deal("whole alpha", (1, 1, 2))),
    "tied to p": lambda d, p: d.deal("tied alpha", (1, -1, 0)) + p,
    "ordinary": lambda d, p: d.random.uniform(0.25, 3),
    "every size": lambda d, p: d.scale("alpha", "alpha"),
    "any": lambda d, p: _between(d, "alpha"),
}
CONSTANTS: Styles = {
    "1": lambda d: 1,
    "near 1": lambda d: 1 + d.small("C"),
    "round": lambda d: d.deal("round C", (1.5, 2, 3, 4, 10, 100)),
    "ordinary": lambda d: 10 ** d.random.random(),
    "large": lambda d: 1000 ** d.random.random(),
    "every size": lambda d: d.scale("C", "C"),
}


def _borders(C: float, alpha: float, p: float) -> list[float]:
    """The errors at which a bound changes regime: the three of S, then the cap of t*."""
    saturated = C ** (-p / alpha) / 2**p
    shape = alpha + (p ** (-(alpha + 1) / (p - 1)) if p > 1 else 0)
    cap = C * (alpha + 1) / (2**p * (p - 1)) if p > 1 else 1
    return [saturated * shape / (alpha + p), saturated, 2**-p, cap]


ERRORS: Styles = {
    "round": lambda d, *_: d.deal("round delta", (0, 0, 1, 0.5, 0.25, 0.1, 0.01, 0.001)),
    "uniform": lambda d, *_: d.random.random(),
    "ordinary": lambda d, *_: 10 ** (-6 * d.random.random()),
    "every size": lambda d, *_: d.scale("delta", "delta"),
    "at a border": lambda d, *c: _borders(*c)[d.deal("at", range(4))],
    "near a border": lambda d, *c: d.near("border", _borders(*c)[d.deal("by", range(4))]),
    "around a border": lambda d, *c: d.random.choice(_borders(*c)) * 4 ** d.random.uniform(-1, 1),
    "middle regime": lambda d, *c: d.random.uniform(*_borders(*c)[:2]),
    "low regime": lambda d, *c: _borders(*c)[0] * 10 ** (-4 * d.random.random()),
}
# `marks` are thresholds at which something happens: the margins, or the best threshold.
THRESHOLDS: Styles = {
    "round": lambda d, marks: d.deal("round t", (1, 1, 0.75, 0.25, 0.2, 0.1)),
    "a half": lambda d, marks: 0.5,
    "uniform": lambda d, marks: d.random.random(),
    "every size": lambda d, marks: d.scale("t", "t"),
    "near 1": lambda d, marks: 1 - d.small("t"),
    "at a mark": lambda d, marks: d.random.choice(marks),
    "at a short mark": lambda d, marks: math.ceil(d.random.choice(marks) * 512) / 512,
    "near a mark": lambda d, marks: d.near("mark", d.random.choice(marks)),
    "just under a mark": lambda d, marks: d.random.choice(marks) - d.small("under"),
}


def _table(d: Dealer, shape: tuple[int, int]) -> Array:
    return 4 * d.uniform(shape)


def _symmetric(d: Dealer, shape: tuple[int, int]) -> Array:
    square = d.uniform((max(shape),) * 2)
    return np.asarray(square + square.T)[: shape[0], : shape[1]]


LOSSES: Styles = {
    "uniform": _table,
    "zero-one": lambda d, s: 1 - np.eye(*s),
    "zero-one but one": lambda d, s: with_one(d, 1 - np.eye(*s), d.below(3, s)),
    "scaled zero-one": lambda d, s: d.deal("factor", (2, 0.5, 10)) * (1 - np.eye(*s)),
    "by outcome": lambda d, s: _table(d, (s[0], 1)) * (1 - np.eye(*s)),
    "distance": lambda d, s: abs(np.subtract(*np.indices(s))) ** d.deal("distance", (1.0, 2.0)),
    "diagonal": lambda d, s: _table(d, s) * np.eye(*s),
    "equal outcomes": lambda d, s: _table(d, s)[d.below(s[0], s[0]) // 2],
    "zeros and ones": lambda d, s: 1.0 * d.below(2, s),
    "whole": lambda d, s: 1.0 * d.below(6, s),
    "large whole": lambda d, s: REALS["large whole"](d, s),
    "under 1": lambda d, s: d.uniform(s),
    "zero diagonal": lambda d, s: _table(d, s) * (1 - np.eye(*s)),
    "sparse": lambda d, s: _table(d, s) * (d.below(3, s) == 0),
    "symmetric": _symmetric,
    "constant": lambda d, s: np.full(s, d.deal("flat", (0, 1, 2.5))),
    "one scale": lambda d, s: d.scale("loss", "loss") * _table(d, s),
    "every size": lambda d, s: d.anywhere("loss", s),
    "extremes": lambda d, s: d.among((0, *d.limits.ranges["loss"]), s),
    "one huge": lambda d, s: with_one(d, _table(d, s), d.limits.ranges["loss"][1]),
    "offset": lambda d, s: abs(REALS["offset"](d, s)),
    "equal actions": lambda d, s: _table(d, s)[:, d.below(s[1], s[1]) // 2],
    "nearly equal actions": lambda d, s: _table(d, (s[0], 1)) + d.small("gap") * d.uniform(s),
    "last is best": lambda d, s: (d.uniform(s) + np.arange(s[1], 0, -1)) / s[1],
    "mixed": lambda d, s: mixture(d, LOSSES, ("uniform", "whole"), s),
}

RULES: Styles = {
    "uniform": lambda d, costs: d.below(costs.shape[1], len(costs)),
    "any": lambda d, costs: d.below(costs.shape[1], len(costs)),
    "constant": lambda d, costs: np.full(len(costs), d.spot(costs.shape[1])),
    "each in turn": lambda d, costs: np.arange(len(costs)) % costs.shape[1],
    "best": lambda d, costs: costs.argmin(axis=1),
    "worst": lambda d, costs: costs.argmax(axis=1),
}
LABELS: Styles = {
    "uniform": lambda d, n, count: d.below(count, n),
    "any": lambda d, n, count: d.below(count, n),
    "lone label": lambda d, n, count: np.full(n, d.spot(count)),
    "two labels": lambda d, n, count: d.among(d.below(count, 2), n),
    "one rare": lambda d, n, count: with_one(d, np.zeros(n, int), count - 1),
    "sorted": lambda d, n, count: np.sort(d.below(count, n)),
}


def threshold(d: Dealer, eta: Array) -> float:
    return float(d.style("t", THRESHOLDS, formulas.margin(eta[-50:]).tolist()))
