"""Model-written correct implementations that are ported, batched or stabilised in unusual ways."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np

from . import textbook as tb
from .registry import correct, weights_or_ones


def _shares(y_true, sample_weight):
    w = weights_or_ones(y_true, sample_weight)
    return w / w.sum()


def _tree_sum(terms):
    """Add the two halves until one term is left, in the type of the terms."""
    terms = np.ravel(terms)
    while len(terms) > 1:
        half = len(terms) // 2
        terms = np.concatenate([terms[:half] + terms[half : 2 * half], terms[2 * half :]])
    return terms[0]


def _mean(losses, sample_weight):
    shares = _shares(losses, sample_weight)
    return shares[shares > 0] @ losses[shares > 0]


@correct("risk")
def risk_adding_mantissas_by_binary_exponent(joint, loss, rule):
    mantissas, exponents = np.frexp((joint * loss[:, rule].T).ravel())
    sums = np.bincount(exponents - exponents.min(), mantissas)
    return math.fsum(np.ldexp(sums, np.arange(len(sums)) + exponents.min()))


@correct("regret")
def regret_as_the_imaginary_part_of_a_complex_product(joint, loss, rule, comparator):
    """One pass finds both risks, and multiplying by i - 1 subtracts them."""
    return (np.sum(joint * (loss[:, rule] + 1j * loss[:, comparator]).T) * (1j - 1)).imag


@correct("best_risk")
def best_risk_abandoning_rules_that_pass_the_incumbent(joint, loss, rules):
    """Losses are not negative, so a partial sum never falls."""
    costs, best = joint @ loss, math.inf
    blocks = np.array_split(np.arange(len(joint)), min(4, len(joint)))
    for rule in rules:
        total = 0.0
        for block in blocks:
            total += costs[block, rule[block]].sum()
            if total >= best:
                break
        best = min(best, total)
    return best


@correct("excess_risk", precision="float32")
def excess_risk_from_float32_trees_on_a_rescaled_table(joint, loss, rule, rules):
    exponent = math.frexp(loss.max())[1]
    costs = joint.astype(np.float32) @ np.ldexp(loss, -exponent).astype(np.float32)
    risks = [_tree_sum(costs[np.arange(len(joint)), h]) for h in (rule, *rules)]
    return math.ldexp(risks[0] - min(risks[1:]), exponent)


@correct("bayes_rule")
def bayes_rule_by_a_knockout_tournament(joint, loss):
    costs = joint[:, ::-1] @ loss[::-1]
    points, field = np.arange(len(joint))[:, None], np.indices(costs.shape)[1]
    while field.shape[1] > 1:
        half = (field.shape[1] + 1) // 2
        left, right = field[:, :half], field[:, ::-1][:, :half]
        field = np.where(costs[points, left] < costs[points, right], left, right)
    return field


@correct("plug_in", ties=0)
def plug_in_by_the_ceiling_of_the_doubled_score(eta_hat):
    return tuple((np.ceil(2 * eta_hat) // 2).tolist())


@correct("margin", precision="float32")
def margin_from_float32_square_roots(eta):
    one, zero = np.sqrt(eta.astype(np.float32)), np.sqrt(1 - eta.astype(np.float32))
    return np.abs(one - zero) * (one + zero)


@correct("plug_in_regret", ties=0)
def plug_in_regret_as_the_best_gain_less_the_gain_taken(px, eta, eta_hat):
    gains = px * eta - px * (1 - eta)
    return math.fsum(gains[gains > 0]) - math.fsum(gains[eta_hat > 0.5])


@correct("expected_regret", ties=0, precision="float32")
def expected_regret_from_float32_votes_for_the_wrong_label(px, eta, fits, probs):
    px, eta, probs = (values.astype(np.float32) for values in (px, eta, probs))
    wrong = np.where(eta > 0.5, probs @ (fits <= 0.5), probs @ (fits > 0.5))
    return _tree_sum(px * wrong * np.abs(eta - (1 - eta))) / _tree_sum(probs)


@correct("expected_lp_error")
def expected_lp_error_splitting_the_power_into_whole_and_fraction(px, eta, fits, probs, p):
    gaps = np.maximum(fits, eta) - np.minimum(fits, eta)
    powers = gaps ** (p % 1)
    for _ in range(int(p)):
        powers = powers * gaps
    return _tree_sum(probs @ powers * px)


@correct("margin_mass")
def margin_mass_from_the_chance_of_the_rarer_label(px, eta, t):
    return _tree_sum(np.where(np.minimum(eta, 1 - eta) >= (1 - t) / 2, px, 0))


@correct("optimal_bound")
def optimal_bound_as_a_weighted_geometric_mean_in_decimals(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 2 * delta
    with localcontext(prec=40):
        C, alpha, p, delta = map(Decimal, (C, alpha, p, delta))
        b, gamma = 2**p * delta, (alpha + 1) / (alpha + p)
        if b * (p - 1) >= C * (alpha + 1):
            return float(C + b)
        return float((b / gamma) ** gamma * (C / (1 - gamma)) ** (1 - gamma))


@correct("claimed_bound")
def claim_rounding_the_sharp_bound_up_to_eight_bits(C, alpha, p, delta):
    mantissa, exponent = math.frexp(tb.sharp_bound(C, alpha, p, delta))
    return math.ldexp(math.ceil(mantissa * 256), exponent - 8)


@correct("claimed_bound")
def claim_taking_the_best_of_the_lower_powers(C, alpha, p, delta):
    """By Jensen's inequality the error at a power q below p is at most delta ** (q / p)."""
    powers = [1.0, (1 + p) / 2, p]
    return min(1.0, *(tb.optimal_bound(C, alpha, q, delta ** (q / p)) for q in powers))


@correct("accuracy_score")
def accuracy_from_exact_sums_of_integer_weights(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    counts = np.array([int(value) for value in np.ldexp(w, 200).tolist()], object)
    return float(Fraction(counts[y_true == y_pred].sum(), counts.sum()))


@correct("threshold_error", ties=0)
def threshold_error_from_the_mean_product_of_signs(y_true, y_pred, *, sample_weight=None):
    agreement = (2 * y_true - 1) * np.where(y_pred > 0.5, 1, -1)
    return (1 - _shares(y_true, sample_weight) @ agreement) / 2


@correct("mean_absolute_error", precision="float32")
def absolute_error_from_float32_overshoot_and_undershoot(y_true, y_pred, *, sample_weight=None):
    shares = _shares(y_true, sample_weight).astype(np.float32)
    terms = shares * (y_pred.astype(np.float32) - y_true.astype(np.float32))
    return _tree_sum(np.maximum(terms, 0)) - _tree_sum(np.minimum(terms, 0))


@correct("mean_loss")
def poisson_loss_undefined_for_negative_rates(y_true, y_pred, *, sample_weight=None):
    """Of either sign, NaN at a negative rate, and infinite or NaN at a rate of zero."""
    with np.errstate(all="ignore"):
        return _mean(y_pred - y_true * np.log(y_pred), sample_weight)


@correct("mean_loss", rows="probabilities")
def signed_log_odds_of_the_wrong_label(y_true, y_pred, *, sample_weight=None):
    """Infinite, with either sign, where a forecast is certain."""
    with np.errstate(all="ignore"):
        return _mean((1 - 2 * y_true) * (np.log(y_pred) - np.log1p(-y_pred)), sample_weight)


@correct("mean_loss", rows="labels")
def signed_label_error_relative_to_the_truth(y_true, y_pred, *, sample_weight=None):
    """Not finite wherever the true label is zero."""
    with np.errstate(all="ignore"):
        return _mean((y_pred - y_true) / y_true, sample_weight)


@correct("mean_loss", rows="positive")
def exponential_loss_that_overflows_on_large_ratios(y_true, y_pred, *, sample_weight=None):
    with np.errstate(all="ignore"):
        return _mean(np.expm1(y_pred / y_true - 1), sample_weight)


@correct("mean_loss", rows="positive", precision="float32")
def negative_overlap_ratio_in_float32(y_true, y_pred, *, sample_weight=None):
    """Always in [-1, 0), and -1 where the prediction is exact."""
    pair = np.array([y_true, y_pred], np.float32)
    shares = _shares(y_true, sample_weight).astype(np.float32)
    return -_tree_sum(shares * (pair.min(axis=0) / pair.max(axis=0)))
