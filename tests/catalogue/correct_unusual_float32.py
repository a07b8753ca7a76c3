"""Model-written correct implementations that work in float32 and add one term at a time."""

import numpy as np

from .registry import correct


def narrow(*arrays):
    return [np.asarray(values, np.float32) for values in arrays]


def total(terms):
    """The sum along the last axis, strictly from left to right."""
    return np.cumsum(terms, axis=-1, dtype=np.float32)[..., -1]


def mean(terms, sample_weight):
    terms, weights = narrow(terms, np.ones(len(terms)) if sample_weight is None else sample_weight)
    return total(weights / total(weights) * terms)


def sequential_risk(joint, loss, rule):
    joint, loss = narrow(joint, loss)
    return total((joint * loss[:, rule].T).ravel())


@correct("regret", precision="float32")
def regret_of_two_sequential_float32_risks(joint, loss, rule, comparator):
    return sequential_risk(joint, loss, rule) - sequential_risk(joint, loss, comparator)


@correct("best_risk", precision="float32")
def best_risk_of_sequential_float32_risks(joint, loss, rules):
    return min(sequential_risk(joint, loss, rule) for rule in rules)


@correct("classification_risk", precision="float32")
def classification_risk_from_sequential_float32_accuracy(px, eta, labels):
    px, eta = narrow(px, eta)
    return 1 - total(px * np.where(labels == 1, eta, 1 - eta))


@correct("lp_error", precision="float32")
def lp_error_through_float32_logarithms(px, eta, eta_hat, p):
    px, eta, eta_hat, p = narrow(px, eta, eta_hat, p)
    with np.errstate(divide="ignore", under="ignore"):
        return total(np.exp(np.log(px) + p * np.log(np.abs(eta_hat - eta))))


@correct("margin_constant", precision="float32")
def margin_constant_from_float32_cumulative_sums(px, eta, alpha):
    px, eta, alpha = narrow(px[px > 0], eta[px > 0], alpha)
    margins = np.abs(eta - (1 - eta))
    order = np.argsort(margins)
    with np.errstate(divide="ignore", over="ignore", under="ignore"):
        return np.max(np.cumsum(px[order]) / margins[order] ** alpha)


@correct("optimal_threshold", precision="float32")
def optimal_threshold_through_float32_logarithms(C, alpha, p, delta):
    C, alpha, p, delta = narrow(C, alpha, p, delta)
    with np.errstate(divide="ignore"):
        logs = p * np.log(np.float32(2)) + np.log(p - 1) + np.log(delta) - np.log(C * (alpha + 1))
    return np.exp(np.minimum(logs / (alpha + p), 0))


@correct("zero_one_loss", precision="float32")
def zero_one_loss_from_sequential_float32_accuracy(y_true, y_pred, *, sample_weight=None):
    return 1 - mean(y_true == y_pred, sample_weight)


@correct("brier_score_loss", precision="float32")
def brier_from_the_float32_chance_of_the_truth(y_true, y_pred, *, sample_weight=None):
    (y_pred,) = narrow(y_pred)
    return mean((1 - np.where(y_true == 1, y_pred, 1 - y_pred)) ** 2, sample_weight)


@correct("average_cost", precision="float32")
def average_cost_summed_sequentially_in_float32(y_true, y_pred, loss, *, sample_weight=None):
    return mean(loss[y_true, y_pred], sample_weight)
