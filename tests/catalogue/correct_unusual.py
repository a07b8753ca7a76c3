"""Model-written correct implementations, by routes that round or answer in unusual ways."""

import math
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np

from . import textbook as tb
from .registry import correct, weights_or_ones


def log(values):
    with np.errstate(divide="ignore"):
        return np.log(values)


def sum_of_exponentials(logs):
    """The sum of exp(logs), by way of its logarithm."""
    top = np.max(logs)
    return 0.0 if top == -np.inf else np.exp(top + np.log(np.exp(logs - top).sum()))


def require(condition):
    if not condition:
        raise ValueError("an argument is outside the range that a target must handle")


def require_array(values, dtype, low, high):
    """Every value is zero or within rounding of [low, high], in a plain writable array."""
    require(type(values) is np.ndarray and values.dtype == dtype and values.size > 0)
    require(values.flags.c_contiguous and values.flags.writeable)
    require(np.all((values == 0) | ((values >= low * (1 - 1e-9)) & (values <= high * (1 + 1e-9)))))


def require_distribution(values):
    require_array(values, np.float64, 1e-17, 1)
    require(abs(math.fsum(values.ravel()) - 1) <= (values.size + 8) * np.finfo(float).eps)


@correct("risk")
def risk_by_log_sum_exp(joint, loss, rule):
    return sum_of_exponentials(log(joint) + log(loss[:, rule].T))


@correct("risk")
def risk_from_the_tail_of_the_loss(joint, loss, rule):
    costs = loss[:, rule].T.ravel()
    order = np.argsort(costs)
    tail = np.cumsum(joint.ravel()[order][::-1])[::-1]
    return np.diff(costs[order], prepend=0) @ tail


@correct("regret")
def regret_from_signed_flows_between_actions(joint, loss, rule, comparator):
    flows = np.zeros(loss.T.shape)
    np.add.at(flows, rule, joint)
    np.subtract.at(flows, comparator, joint)
    return np.einsum("ay,ya", flows, loss)


@correct("best_risk")
def best_risk_as_bayes_risk_plus_least_gap(joint, loss, rules):
    costs = joint @ loss
    least = costs.min(axis=1)
    return least.sum() + (costs[np.arange(len(joint)), rules] - least).sum(axis=1).min()


@correct("excess_risk")
def excess_risk_validating_strictly(joint, loss, rule, rules):
    require_distribution(joint)
    require_array(loss, np.float64, 1e-9, 1e9)
    require_array(rule, np.int64, 0, loss.shape[1] - 1)
    require_array(rules, np.int64, 0, loss.shape[1] - 1)
    require(joint.shape == (len(rule), len(loss)) and rules.shape[1:] == rule.shape)
    require(len(rule) <= 100_000 and max(*loss.shape, len(rules)) <= 300)
    require(len(rule) * loss.size * len(rules) <= 1_000_000)
    return tb.excess_risk(joint, loss, rule, rules)


@correct("average_regret")
def average_regret_as_a_fraction(joint, loss, rules, probs, comparator):
    risks = tb.rule_risks(joint, loss, rules)
    mean = sum(Fraction(q) * Fraction(r) for q, r in zip(probs, risks, strict=True))
    return mean / sum(map(Fraction, probs)) - Fraction(tb.risk(joint, loss, comparator))


@correct("bayes_rule")
def bayes_rule_in_log_space_as_floats(joint, loss):
    costs = np.logaddexp.reduce(log(joint)[:, :, None] + log(loss), axis=1)
    return costs.argmin(axis=1).astype(float)


@correct("plug_in")
def plug_in_as_a_read_only_view_of_sign_bits(eta_hat):
    return np.broadcast_to(~np.signbit(eta_hat - 0.5), (1, len(eta_hat)))


@correct("margin")
def margin_from_the_log_odds(eta):
    return np.abs(np.tanh((log(eta) - log(1 - eta)) / 2))


@correct("classification_risk")
def classification_risk_as_the_base_rate_plus_flips(px, eta, labels):
    return px @ eta + (px * labels) @ (1 - 2 * eta)


@correct("bayes_risk")
def bayes_risk_integrating_the_margin_distribution(px, eta):
    order = np.argsort(tb.margin(eta))
    return np.cumsum(px[order]) @ np.diff(tb.margin(eta[order]), append=1) / 2


@correct("plug_in_regret")
def plug_in_regret_as_a_difference_of_accuracies(px, eta, eta_hat):
    best = np.cumsum(px * np.maximum(eta, 1 - eta))[-1]
    return best - px @ np.where(eta_hat >= 0.5, eta, 1 - eta)


@correct("expected_regret")
def expected_regret_validating_strictly(px, eta, fits, probs):
    require_distribution(px)
    require_distribution(probs)
    require_array(eta, np.float64, 1e-15, 1)
    require_array(fits, np.float64, 1e-15, 1)
    require(eta.max() <= 1 and fits.max() <= 1 and fits.shape == (len(probs), len(px)))
    require(len(px) <= 100_000 and len(probs) <= 300 and fits.size <= 1_000_000)
    return tb.expected_regret(px, eta, fits, probs)


@correct("lp_error")
def lp_error_as_the_power_of_a_scaled_norm(px, eta, eta_hat, p):
    scaled = px ** (1 / p) * np.abs(eta_hat - eta)
    top = scaled.max()
    return top and (top * np.linalg.norm(scaled / top, p)) ** p


@correct("expected_lp_error")
def expected_lp_error_by_log_sum_exp(px, eta, fits, probs, p):
    return sum_of_exponentials(log(probs)[:, None] + log(px) + p * log(np.abs(fits - eta)))


@correct("margin_mass")
def margin_mass_as_a_difference_of_cumulative_sums(px, eta, t):
    order = np.argsort(eta)
    below, signed = np.append(0, np.cumsum(px[order])), 2 * eta[order] - 1
    return below[np.searchsorted(signed, t, "right")] - below[np.searchsorted(signed, -t)]


@correct("margin_constant")
def margin_constant_from_the_least_root(px, eta, alpha):
    levels, level = np.unique(tb.margin(eta[px > 0]), return_inverse=True)
    logs = np.log(np.cumsum(np.bincount(level, px[px > 0])))
    return np.exp(-alpha * np.min(log(levels) - logs / alpha))


@correct("regret_bound")
def regret_bound_as_a_decimal_validating_strictly(C, alpha, p, delta, t):
    require(all(type(value) is float for value in (C, alpha, p, delta, t)))
    require(1 <= C <= 1e9 and 1 / 16 <= alpha <= 16 and 1 <= p <= 16)
    require((delta == 0 or 1e-30 <= delta <= 1) and 1e-12 <= t <= 1)
    C, alpha, p, delta, t = map(Decimal, (C, alpha, p, delta, t))
    with localcontext(prec=30):
        return C * t ** (alpha + 1) + 2**p * delta * t ** (1 - p)


@correct("optimal_threshold")
def optimal_threshold_bisecting_the_slope(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 0
    low, high = 1e-100, 1.0
    for _ in range(70):
        t = math.sqrt(low * high)
        rising = C * (alpha + 1) * t ** (alpha + p) > 2**p * (p - 1) * delta
        low, high = (low, t) if rising else (t, high)
    return high


@correct("sharp_bound")
def sharp_bound_in_decimals(C, alpha, p, delta):
    C, alpha, p, delta = map(Decimal, (C, alpha, p, delta))
    with localcontext(prec=40):
        b, T, total = 2**p * delta, C ** (-1 / alpha), alpha + p
        if p == 1 or b >= T**p:
            return min(Decimal(1), 2 * delta ** (1 / p))
        K, gamma = alpha + p ** ((alpha + 1) / (1 - p)), (alpha + 1) / total
        if total * b <= K * T**p:
            return (total * b) ** gamma * (C * K) ** (1 - gamma) / (alpha + 1)
        return (alpha * T + C * ((total * b - alpha * T**p) / (p * C)) ** gamma) / (alpha + 1)


@correct("claimed_bound")
def claim_of_the_best_threshold_on_a_grid(C, alpha, p, delta):
    return min(1, np.min(tb.regret_bound(C, alpha, p, delta, np.logspace(-12, 0, 25))))


@correct("zero_one_loss")
def zero_one_loss_as_the_total_less_the_trace(y_true, y_pred, *, sample_weight=None):
    k = max(y_true.max(), y_pred.max()) + 1
    table = np.bincount(y_true * k + y_pred, sample_weight, k * k).reshape(k, k)
    return (table.sum() - table.trace()) / table.sum()


@correct("accuracy_score")
def accuracy_as_recall_weighted_by_support(y_true, y_pred, *, sample_weight=None):
    weights = weights_or_ones(y_true, sample_weight)
    support, hits = np.bincount(y_true, weights), np.bincount(y_true, weights * (y_true == y_pred))
    return np.average(hits / np.where(support > 0, support, 1), weights=support)


@correct("threshold_error")
def threshold_error_read_from_the_roc_curve(y_true, y_pred, *, sample_weight=None):
    weights, order = weights_or_ones(y_true, sample_weight), np.argsort(y_pred)
    ones, zeros = (np.append(0, np.cumsum((weights * (y_true == y))[order])) for y in (1, 0))
    cut = np.searchsorted(y_pred[order], 0.5)
    return (ones[cut] + zeros[-1] - zeros[cut]) / (ones[-1] + zeros[-1])


@correct("mean_absolute_error")
def absolute_error_as_a_running_convex_mean(y_true, y_pred, *, sample_weight=None):
    weights, mean, total = weights_or_ones(y_true, sample_weight).tolist(), 0.0, 0.0
    for gap, weight in zip(np.abs(y_true - y_pred).tolist(), weights, strict=True):
        if weight:
            mean = (mean * total + gap * weight) / (total + weight)
            total += weight
    return mean


@correct("mean_squared_error")
def squared_error_as_variance_plus_squared_bias(y_true, y_pred, *, sample_weight=None):
    bias = np.average(y_true - y_pred, weights=sample_weight)
    return np.average((y_true - y_pred - bias) ** 2, weights=sample_weight) + bias**2


@correct("mean_loss", rows="probabilities")
def spherical_score_summed_in_order_of_size(y_true, y_pred, *, sample_weight=None):
    weights = weights_or_ones(y_true, sample_weight)
    scores = np.where(y_true == 1, y_pred, 1 - y_pred) / np.hypot(y_pred, 1 - y_pred)
    return -np.cumsum(np.sort(weights * scores)[::-1])[-1] / np.cumsum(weights)[-1]
