"""How far a correct result can be from the exact one: rounding-error bounds for each slot.

Each function takes the limits of a precision, the size of the result, and the call's arguments.
docs/tolerances.md gives the reasoning.
"""

import math
from typing import Any

import numpy as np

from ..reference import formulas
from ..reference.formulas import Array
from .limits import Limits

FEW = 4
"""Roundings of absolute error that a probability, margin or mass may carry."""


def summation(limits: Limits, terms: int) -> float:
    """Relative error of a weighted sum in any order, renormalised or taken from a complement."""
    return (3 * terms + 2 * FEW) * limits.roundoff


def _logarithms(limits: Limits, size: float) -> float:
    """Relative error of a product of powers whose logarithms add up to `size` in magnitude."""
    return FEW * (FEW + size) * limits.roundoff


def _through_logarithms(limits: Limits, value: float) -> float:
    return FEW * _log_size(value) * limits.roundoff


def _log_size(*values: float) -> float:
    return sum(abs(math.log(value)) for value in values if 0 < value < math.inf)


def mean_of(limits: Limits, weights: Array | None, terms: Array, errors: Any = 0.0) -> float:
    """For a weighted mean of nonnegative `terms`, each of which may be off by `errors`."""
    if weights is None:
        weights = np.ones(terms.shape)
    total = weights.sum()
    spread = summation(limits, terms.size) * terms + errors
    peak = (terms * (weights > 0)).max()
    floor = terms.size * limits.underflow / min(total, 1)
    mean = np.vdot(weights, terms) / total
    floor += _through_logarithms(limits, mean) * mean
    return float(np.vdot(weights, spread) / total + FEW * limits.roundoff * peak + floor)


def _is_zero_one(loss: Array) -> bool:
    return bool(((loss == 0) | (loss == 1)).all())


def _of_risks(limits: Limits, joint: Array, loss: Array, rules: Array, terms: int) -> float:
    """For the largest risk among `rules`, added up from `terms` terms."""
    size = 1.0 if _is_zero_one(loss) else formulas.risks(joint, loss, rules).max()
    peak = loss[joint.any(axis=0)].max(axis=0)[rules].max()
    relative = summation(limits, terms) + _through_logarithms(limits, size)
    return float(relative * size + FEW * limits.roundoff * peak + limits.underflow)


def risks(
    limits: Limits, value: float, joint: Array, loss: Array, probs: Any = (1,), **rules: Array
) -> float:
    """For sums and differences of the risks of each rule or class in the call."""
    terms = joint.size * len(probs)
    return sum(_of_risks(limits, joint, loss, np.atleast_2d(r), terms) for r in rules.values())


def action_costs(limits: Limits, value: Any, joint: Array, loss: Array) -> Array:
    """For the conditional loss of each action at each point."""
    px = joint.sum(axis=1, keepdims=True)
    costs = px if _is_zero_one(loss) else joint @ loss
    absolute = FEW * limits.roundoff * px * loss.max(axis=0)
    return np.asarray(summation(limits, len(loss)) * costs + absolute + limits.underflow)


def none(limits: Limits, value: Any, **arguments: Any) -> float:
    return 0.0


def margins(limits: Limits, value: Any, eta: Array) -> float:
    return FEW * limits.roundoff


def probability(limits: Limits, value: float, **arguments: Array) -> float:
    """For zero-one risks and regrets, which may come from one minus a sum."""
    return summation(limits, max(array.size for array in arguments.values()))


def powers(
    limits: Limits,
    value: float,
    px: Array | None,
    eta: Array,
    eta_hat: Array,
    p: float,
    scale: Any = 1.0,
) -> float:
    """For a mean of |eta_hat - eta|^p, where what is subtracted has size `scale`."""
    gaps = abs(eta_hat - eta)
    terms, shift = gaps**p, FEW * limits.roundoff * scale
    errors = p * shift * (gaps + shift) ** (p - 1)
    through_logs = _logarithms(limits, p) * value
    return mean_of(limits, px, terms, errors) + through_logs


def powers_of_fits(
    limits: Limits, value: float, px: Array, eta: Array, fits: Array, probs: Array, p: float
) -> float:
    return powers(limits, value, np.outer(probs, px), eta, fits, p)


def _errors(p: float) -> Any:
    def tolerance(
        limits: Limits, value: float, y_true: Array, y_pred: Array, sample_weight: Any = None
    ) -> float:
        # A label and a probability have absolute error; real values have it in their own size.
        scale = 1.0 if y_true.dtype.kind == "i" else np.maximum(abs(y_true), abs(y_pred))
        return powers(limits, value, sample_weight, y_true, y_pred, p, scale)

    return tolerance


absolute_errors, squared_errors = _errors(1), _errors(2)


def costs(
    limits: Limits,
    value: float,
    y_true: Array,
    y_pred: Array,
    loss: Array,
    sample_weight: Array | None = None,
) -> float:
    complement = summation(limits, len(y_true)) if _is_zero_one(loss) else 0.0
    return mean_of(limits, sample_weight, loss[y_true, y_pred]) + complement


def unknown_losses(
    limits: Limits, losses: Array, y_true: Array, y_pred: Array, sample_weight: Array | None = None
) -> float:
    """For a mean of `losses` whose formula may subtract the values themselves, or 1."""
    sizes = abs(losses) + 1 + (abs(y_true) + abs(y_pred) if y_pred.dtype.kind == "f" else 0)
    return 2 * mean_of(limits, sample_weight, sizes)


def margin_mass(limits: Limits, value: float, px: Array, eta: Array, t: float) -> float:
    doubtful = abs(formulas.margin(eta) - t) <= FEW * limits.roundoff
    grid = 2.0 ** (-math.log2(limits.roundoff) // 2)
    if t * grid % 1 == 0:  # nothing rounds on short binary fractions
        doubtful &= eta * grid % 1 != 0
    return float(px @ doubtful + summation(limits, len(px)))


def margin_constant(limits: Limits, value: float, px: Array, eta: Array, alpha: float) -> float:
    least = float(formulas.margin(eta[px > 0]).min())
    lowered = least - FEW * limits.roundoff
    if lowered <= 0:
        return math.inf if least else 0.0
    relative = math.expm1(-alpha * math.log1p(-FEW * limits.roundoff / least))
    relative += _logarithms(limits, _log_size(value) + alpha * _log_size(least))
    return float(value * relative + summation(limits, len(px)) / lowered**alpha)


def bounds(
    limits: Limits, value: float, C: float, alpha: float, p: float, delta: float, t: float = 1.0
) -> float:
    size = p + alpha + _log_size(C, delta, p - 1) + (alpha + p) * _log_size(t)
    return _logarithms(limits, size) * abs(value) + limits.underflow
