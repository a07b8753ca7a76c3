"""Every slot in plain NumPy, with no validation: what the catalogue's entries depart from."""

import numpy as np


def rule_risks(joint, loss, rules):
    """The risk of one rule, or of each row of a table of rules."""
    return (joint @ loss)[np.arange(len(joint)), rules].sum(axis=-1)


def risk(joint, loss, rule):
    return rule_risks(joint, loss, rule)


def regret(joint, loss, rule, comparator):
    return np.sum(joint * (loss[:, rule] - loss[:, comparator]).T)


def best_risk(joint, loss, rules):
    return rule_risks(joint, loss, rules).min()


def excess_risk(joint, loss, rule, rules):
    return risk(joint, loss, rule) - best_risk(joint, loss, rules)


def average_regret(joint, loss, rules, probs, comparator):
    return probs @ (rule_risks(joint, loss, rules) - risk(joint, loss, comparator))


def bayes_rule(joint, loss):
    return (joint @ loss).argmin(axis=1)


def plug_in(eta_hat):
    return (eta_hat >= 0.5).astype(np.int64)


def margin(eta):
    return np.abs(2 * eta - 1)


def classification_risk(px, eta, labels):
    return px @ np.where(labels == 1, 1 - eta, eta)


def bayes_risk(px, eta):
    return px @ np.minimum(eta, 1 - eta)


def plug_in_regret(px, eta, eta_hat):
    return (margin(eta) * (plug_in(eta_hat) != plug_in(eta))) @ px


def expected_regret(px, eta, fits, probs):
    return probs @ plug_in_regret(px, eta, fits)


def lp_error(px, eta, eta_hat, p):
    return np.abs(eta_hat - eta) ** p @ px


def expected_lp_error(px, eta, fits, probs, p):
    return probs @ lp_error(px, eta, fits, p)


def margin_mass(px, eta, t):
    return px[margin(eta) <= t].sum()


def margin_constant(px, eta, alpha):
    margins, mass = margin(eta[px > 0]), px[px > 0]
    if margins.min() == 0:
        return np.inf
    order = np.argsort(margins)
    return np.max(np.cumsum(mass[order]) / margins[order] ** alpha)


def regret_bound(C, alpha, p, delta, t):
    return C * t ** (alpha + 1) + 2**p * delta * t ** (1 - p)


def optimal_threshold(C, alpha, p, delta):
    return min(1.0, (2**p * (p - 1) * delta / (C * (alpha + 1))) ** (1 / (alpha + p)))


def optimal_bound(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 2 * delta
    return regret_bound(C, alpha, p, delta, optimal_threshold(C, alpha, p, delta))


def sharp_bound(C, alpha, p, delta):
    b, T = 2**p * delta, C ** (-1 / alpha)
    if p == 1 or b >= T**p:
        return min(1.0, 2 * delta ** (1 / p))
    K = alpha + p ** (-(alpha + 1) / (p - 1))
    if b <= K * T**p / (alpha + p):
        gamma = (alpha + 1) / (alpha + p)
        return ((alpha + p) * b) ** gamma * (C * K) ** (1 - gamma) / (alpha + 1)
    u = (((alpha + p) * b - alpha * T**p) / (p * C)) ** (1 / (alpha + p))
    return (alpha * T + C * u ** (alpha + 1)) / (alpha + 1)


def claimed_bound(C, alpha, p, delta):
    return optimal_bound(C, alpha, p, delta)


def zero_one_loss(y_true, y_pred, *, sample_weight=None):
    return np.average(y_true != y_pred, weights=sample_weight)


def accuracy_score(y_true, y_pred, *, sample_weight=None):
    return np.average(y_true == y_pred, weights=sample_weight)


def threshold_error(y_true, y_pred, *, sample_weight=None):
    return np.average(y_true != plug_in(y_pred), weights=sample_weight)


def brier_score_loss(y_true, y_pred, *, sample_weight=None):
    return np.average((y_true - y_pred) ** 2, weights=sample_weight)


def mean_absolute_error(y_true, y_pred, *, sample_weight=None):
    return np.average(np.abs(y_true - y_pred), weights=sample_weight)


def mean_squared_error(y_true, y_pred, *, sample_weight=None):
    return np.average((y_true - y_pred) ** 2, weights=sample_weight)


def average_cost(y_true, y_pred, loss, *, sample_weight=None):
    return np.average(loss[y_true, y_pred], weights=sample_weight)


def mean_loss(y_true, y_pred, *, sample_weight=None):
    """The pinball loss of the upper quartile."""
    gap = y_true - y_pred
    return np.average(np.maximum(0.75 * gap, -0.25 * gap), weights=sample_weight)
