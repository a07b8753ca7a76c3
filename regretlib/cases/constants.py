"""Styles of exponents, margin constants, errors and thresholds: each regime and each border."""

import math

from ..reference.fields import Kind
from .dealer import Dealer, Styles


def _between(d: Dealer, kind: Kind) -> float:
    return d.random.uniform(*d.limits.ranges[kind])


def _toward_an_end(d: Dealer, kind: Kind) -> float:
    """In the outer quarters of the range, on a log scale."""
    low, high = d.limits.ranges[kind]
    share = d.random.random() ** 2 / 4
    return float(low * (high / low) ** abs(d.deal(f"end {kind}", (0, 1)) - share))


POWERS: Styles = {
    "toward an end": lambda d: _toward_an_end(d, "p"),
    "large": lambda d: d.random.uniform(0.6, 1) * d.limits.ranges["p"][1],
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
    "toward an end": lambda d, p: _toward_an_end(d, "alpha"),
    "alpha = 1": lambda d, p: 1,
    "round": lambda d, p: d.deal("round alpha", (1 / 16, 0.25, 0.5, 2, 3, 4, 8, 16)),
    "near whole": lambda d, p: d.near("alpha", d.deal("whole alpha", (1, 1, 2))),
    "steep": lambda d, p: d.random.uniform(2.5, 6),
    "tied to p": lambda d, p: d.deal("tied alpha", (1, -1, 0)) + p,
    "ordinary": lambda d, p: d.random.uniform(0.25, 3),
    "every size": lambda d, p: d.scale("alpha", "alpha"),
    "any": lambda d, p: _between(d, "alpha"),
}
CONSTANTS: Styles = {
    "toward an end": lambda d: _toward_an_end(d, "C"),
    "1": lambda d: 1,
    "near 1": lambda d: 1 + d.small("C"),
    "round": lambda d: d.deal("round C", (1.5, 2, 3, 4, 10, 100, 1e9)),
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
    "toward an end": lambda d, *_: _toward_an_end(d, "delta"),
    "round": lambda d, *_: d.deal("round delta", (0, 0, 1, 0.5, 0.25, 0.1, 0.01, 0.001, 1e-30)),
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
    "toward an end": lambda d, marks: _toward_an_end(d, "t"),
    "round": lambda d, marks: d.deal("round t", (1, 1, 0.75, 0.25, 0.2, 0.1, 0)),
    "a half": lambda d, marks: 0.5,
    "uniform": lambda d, marks: d.random.random(),
    "every size": lambda d, marks: d.scale("t", "t"),
    "near 1": lambda d, marks: 1 - d.small("t"),
    "at a mark": lambda d, marks: d.random.choice(marks),
    "at a short mark": lambda d, marks: math.ceil(d.random.choice(marks) * 512) / 512,
    "near a mark": lambda d, marks: d.near("mark", d.random.choice(marks)),
    "just under a mark": lambda d, marks: d.random.choice(marks) - d.small("under"),
}
