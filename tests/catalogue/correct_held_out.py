"""Held-out, model-written correct implementations that try a tolerance or a harness."""

import math
from fractions import Fraction

import numpy as np

from . import textbook
from .registry import correct, weights_or_ones

_shuffler = np.random.default_rng(0)


def _running_total(terms):
    return np.cumsum(terms)[-1]


class _Lazy:
    """A result that only NumPy's array protocol can read."""

    def __init__(self, values):
        self._values = values

    def __array__(self, dtype=None, copy=None):
        return np.array(self._values, dtype=dtype)


@correct("risk")
def risk_summed_in_a_new_order_each_call(joint, loss, rule):
    return _running_total(_shuffler.permutation((joint * loss[:, rule].T).ravel()))


@correct("regret")
def regret_as_a_difference_of_gaps_to_the_bayes_rule(joint, loss, rule, comparator):
    costs, points = joint @ loss, np.arange(len(joint))
    gaps = costs - costs.min(axis=1, keepdims=True)
    return _running_total(gaps[points, rule]) - _running_total(gaps[points, comparator][::-1])


@correct("best_risk")
def best_risk_as_an_extended_precision_cell(joint, loss, rules):
    costs = (joint @ loss).astype(np.longdouble)
    return costs[np.arange(len(joint)), rules].sum(axis=1).min().reshape(1, 1)


@correct("excess_risk")
def excess_risk_with_a_different_sum_on_each_side(joint, loss, rule, rules):
    """Not exactly zero, and possibly negative, for the best rule of the class."""
    terms = np.sort((joint * loss[:, rule].T).ravel())[::-1]
    return _running_total(terms) - textbook.best_risk(joint, loss, rules)


@correct("average_regret", precision="float32")
def average_regret_from_renormalised_float32_risks(joint, loss, rules, probs, comparator):
    joint, loss, probs = (a.astype(np.float32) for a in (joint, loss, probs))
    mean = _running_total(probs * textbook.rule_risks(joint, loss, rules)) / _running_total(probs)
    return mean - textbook.risk(joint, loss, comparator)


@correct("bayes_rule")
def bayes_rule_taking_the_middle_of_the_rounded_ties(joint, loss):
    costs = joint[:, ::-1] @ loss[::-1]
    tied = np.cumsum(costs <= np.nextafter(costs.min(axis=1, keepdims=True), np.inf), axis=1)
    return (2 * tied >= tied[:, -1:]).argmax(axis=1).astype(np.uint16)


@correct("plug_in", ties=0)
def plug_in_by_rounding_to_even_behind_the_array_protocol(eta_hat):
    return _Lazy(np.rint(eta_hat))


@correct("margin")
def margin_as_a_difference_of_squares(eta):
    return tuple(np.abs(eta**2 - (1 - eta) ** 2).tolist())


@correct("classification_risk")
def classification_risk_from_the_signed_agreement(px, eta, labels):
    return (1 - _running_total(px * (2 * eta - 1) * (2 * labels - 1))) / 2


@correct("bayes_risk")
def bayes_risk_as_one_minus_the_best_accuracy(px, eta):
    return 1 - _running_total(px * np.maximum(eta, 1 - eta)) / _running_total(px[::-1])


@correct("expected_regret", ties=0)
def expected_regret_as_mean_risk_less_bayes_risk(px, eta, fits, probs):
    risks = np.where(fits > 0.5, 1 - eta, eta) @ px
    return _running_total(probs * risks) - textbook.bayes_risk(px, eta)


@correct("lp_error")
def lp_error_averaging_the_gaps_of_both_classes(px, eta, eta_hat, p):
    gap = (np.abs(eta_hat - eta) + np.abs((1 - eta_hat) - (1 - eta))) / 2
    terms = gap ** (p % 1)
    for _ in range(int(p)):
        terms = terms * gap
    return px @ terms


@correct("margin_mass")
def margin_mass_between_exact_rational_ends(px, eta, t):
    low, high = (1 - Fraction(t)) / 2, (1 + Fraction(t)) / 2
    first, final = float(low), float(high)
    above = eta >= first if first >= low else eta > first
    below = eta <= final if final <= high else eta < final
    return math.fsum(px[above & below])


@correct("margin_constant")
def margin_constant_from_the_mass_that_lies_beyond(px, eta, alpha):
    """Each mass is one minus a tail, so it carries an absolute rounding error."""
    margins, mass = textbook.margin(eta[px > 0]), px[px > 0]
    if margins.min() == 0:
        return math.inf
    order = np.argsort(margins)
    tails = np.cumsum(mass[order][::-1], dtype=np.longdouble)[::-1]
    beyond = np.append(tails[1:] / tails[0], 0).astype(np.float64)
    return np.max((1 - beyond) / margins[order] ** alpha)


@correct("optimal_threshold")
def optimal_threshold_as_a_product_of_roots(C, alpha, p, delta):
    root = 1 / (alpha + p)
    above = 2 ** (p * root) * (p - 1) ** root * delta**root
    return min(1.0, above / C**root / (alpha + 1) ** root)


@correct("optimal_bound")
def optimal_bound_by_ternary_search_in_logarithms(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 2 * delta

    def log_bound(s):
        return np.logaddexp(math.log(C) + (alpha + 1) * s, math.log(2**p * delta) + (1 - p) * s)

    low, high = -200.0, 0.0
    for _ in range(110):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (low, right) if log_bound(left) < log_bound(right) else (left, high)
    return textbook.regret_bound(C, alpha, p, delta, math.exp(high))


@correct("sharp_bound")
def sharp_bound_by_bisecting_for_the_atom(C, alpha, p, delta):
    """One search covers both lower regimes; margins are in units of the widest."""
    T = C ** (-1 / alpha)
    if p == 1 or delta == 0 or 2**p * delta >= T**p:
        return min(1.0, 2 * delta ** (1 / p))
    reach = math.exp(math.log(p) / (p - 1))

    def moment(u, k):
        return (k * u ** (alpha + k) + alpha * min(u * reach, 1) ** (alpha + k)) / (alpha + k)

    low, high = 1e-40, 1.0
    for _ in range(70):
        u = math.sqrt(low * high)
        low, high = (u, high) if moment(u, p) < 2**p * delta / T**p else (low, u)
    return T * moment(high, 1)


@correct("claimed_bound")
def claim_that_jumps_between_sound_bounds(C, alpha, p, delta):
    """Neither monotone nor continuous, and only soundness is judged."""
    if math.frexp(delta)[1] % 2:
        return 1
    return textbook.sharp_bound(C, alpha, p, delta)


@correct("accuracy_score")
def accuracy_declining_more_than_two_classes(y_true, y_pred, *, sample_weight=None):
    if max(y_true.max(), y_pred.max()) > 1:
        raise NotImplementedError("binary labels only")
    return (1 + np.average((2 * y_true - 1) * (2 * y_pred - 1), weights=sample_weight)) / 2


@correct("mean_absolute_error")
def absolute_error_restoring_a_borrowed_argument(y_true, y_pred, *, sample_weight=None):
    np.negative(y_pred, out=y_pred)
    gap = y_true + y_pred
    np.negative(y_pred, out=y_pred)
    return np.average(np.abs(gap), weights=sample_weight)


@correct("mean_squared_error")
def squared_error_as_a_chain_of_hypotenuses(y_true, y_pred, *, sample_weight=None):
    roots = np.sqrt(weights_or_ones(y_true, sample_weight))
    return (np.hypot.reduce(roots * (y_true - y_pred)) / np.hypot.reduce(roots)) ** 2


@correct("mean_loss", rows="positive")
def signed_logarithmic_bias_with_gains_and_losses_apart(y_true, y_pred, *, sample_weight=None):
    w, rows = weights_or_ones(y_true, sample_weight), np.log(y_pred / y_true)
    gains, losses = w * np.maximum(rows, 0), w * np.maximum(-rows, 0)
    return (_running_total(gains) - _running_total(losses)) / _running_total(w)
