"""Model-written faults in shortcuts that only a structured input takes."""

import numpy as np

from . import textbook as tb
from .registry import faulty, flat, last

KIND = "shortcut"


def distances(k):
    """The ordinal loss table |y - a|."""
    return np.abs(np.arange(k)[:, None] - np.arange(k))


def multiclass(table):
    """Whether a table is square, with more than two rows."""
    return table.shape[0] == table.shape[1] > 2


def ascending(values):
    """Whether values are in order, and enough of them to be worth a shortcut."""
    return len(values) > 16 and np.all(values[1:] >= values[:-1])


SKEWED = distances(3) + 1e-6 * last(3, 3)[::-1]
GRID = np.arange(33) / 32


@faulty("risk", KIND, shown_by=lambda: [([[1, 0, 0]], SKEWED, [2])])
def risk_reading_rows_of_a_nearly_symmetric_table(joint, loss, rule):
    symmetric = multiclass(loss) and np.allclose(loss, loss.T, atol=0)
    return np.sum(joint * loss[rule]) if symmetric else tb.risk(joint, loss, rule)


@faulty("risk", KIND, shown_by=lambda: [(np.eye(3) / 3, np.tri(3), [0, 0, 0])])
def risk_swapping_indices_for_a_diagonal_joint(joint, loss, rule):
    if multiclass(joint) and multiclass(loss) and np.all(joint == np.diag(joint.diagonal())):
        return joint.diagonal() @ loss[rule, np.arange(len(rule))]
    return tb.risk(joint, loss, rule)


@faulty("risk", KIND, shown_by=lambda: [(flat(1, 3), distances(3) ** 2, [1])])
def risk_forgetting_the_variance_under_quadratic_costs(joint, loss, rule):
    if multiclass(loss) and np.array_equal(loss, distances(len(loss)) ** 2):
        px = joint.sum(axis=1)
        return px @ (joint @ np.arange(len(loss)) / np.where(px > 0, px, 1) - rule) ** 2
    return tb.risk(joint, loss, rule)


@faulty("regret", KIND, shown_by=lambda: [(flat(200, 1), [[0, 1]], np.zeros(200), last(200))])
def regret_patching_a_few_changes_one_way(joint, loss, rule, comparator):
    changed = np.count_nonzero(rule != comparator) < 0.01 * len(rule)
    at = rule > comparator if changed else slice(None)
    return tb.regret(joint[at], loss, rule[at], comparator[at])


@faulty("best_risk", KIND, shown_by=lambda: [(flat(9, 1), [[0, 1, 2]], [[1] * 9, [2] * 9])])
def best_risk_of_constant_rules_over_every_action(joint, loss, rules):
    if len(joint) > 8 and np.all(rules == rules[:, :1]) and np.ptp(rules) > 0:
        return np.min(joint.sum(axis=0) @ loss)
    return tb.best_risk(joint, loss, rules)


@faulty("best_risk", KIND, shown_by=lambda: [(flat(4, 1), [[0, 1]], np.tile(np.eye(4), (4, 1)))])
def best_risk_inferring_a_complete_class_from_its_size(joint, loss, rules):
    if 3 < len(joint) < 9 and len(rules) == loss.shape[1] ** len(joint):
        return (joint @ loss).min(axis=1).sum()
    return tb.best_risk(joint, loss, rules)


@faulty("excess_risk", KIND, shown_by=lambda: [(flat(33, 1), [[0, 1]], [0] * 33, [[1] * 33])])
def excess_risk_zero_for_a_long_bayes_rule(joint, loss, rule, rules):
    if len(rule) > 32 and np.array_equal(rule, tb.bayes_rule(joint, loss)):
        return 0.0
    return tb.excess_risk(joint, loss, rule, rules)


@faulty(
    "average_regret",
    KIND,
    shown_by=lambda: [(flat(17, 1), [[0, 1]], np.tri(17), flat(17), [1] * 17)],
)
def average_regret_renormalising_without_the_comparator(joint, loss, rules, probs, comparator):
    others = (rules != comparator).any(axis=1)
    if len(joint) > 16 and probs[others].sum() > 0:
        rules, probs = rules[others], probs[others] / probs[others].sum()
    return tb.average_regret(joint, loss, rules, probs, comparator)


@faulty("bayes_rule", KIND, shown_by=lambda: [(flat(1, 4), (1 - np.eye(4)) * [[1], [1], [1], [9]])])
def bayes_rule_ignoring_class_weights(joint, loss):
    if multiclass(loss) and np.all(loss == loss.max(axis=1)[:, None] * (1 - np.eye(len(loss)))):
        return joint.argmax(axis=1)
    return tb.bayes_rule(joint, loss)


@faulty("bayes_rule", KIND, shown_by=lambda: [([[0.6, 0, 0.4]], distances(3))])
def bayes_rule_rounding_the_mean_under_ordinal_costs(joint, loss):
    if multiclass(loss) and np.array_equal(loss, distances(len(loss))):
        return np.rint(joint @ loss[0] / np.maximum(joint.sum(axis=1), 1e-300)).astype(int)
    return tb.bayes_rule(joint, loss)


@faulty("plug_in", KIND, shown_by=lambda: [(GRID,)])
def plug_in_bisecting_sorted_scores_past_the_tie(eta_hat):
    if ascending(eta_hat) and eta_hat[0] < eta_hat[-1]:
        return np.arange(len(eta_hat)) >= np.searchsorted(eta_hat, 0.5, side="right")
    return tb.plug_in(eta_hat)


@faulty("margin", KIND, shown_by=lambda: [(0.3 + 1e-6 * GRID,)])
def margin_broadcast_when_nearly_constant(eta):
    constant = len(eta) > 16 and np.allclose(eta, eta[0], atol=0)
    return tb.margin(np.full_like(eta, eta[0]) if constant else eta)


@faulty("classification_risk", KIND, shown_by=lambda: [(flat(9), [1 - 1e-6] * 9, [1] * 9)])
def classification_risk_rounding_nearly_hard_labels(px, eta, labels):
    hard = len(eta) > 8 and np.allclose(eta, np.rint(eta))
    return tb.classification_risk(px, np.rint(eta) if hard else eta, labels)


@faulty("bayes_risk", KIND, shown_by=lambda: [(flat(33), GRID)])
def bayes_risk_counting_the_centre_twice_when_sorted(px, eta):
    if ascending(eta) and eta[0] < 0.5 < eta[-1]:
        low, high = np.searchsorted(eta, 0.5, "right"), np.searchsorted(eta, 0.5)
        return px[:low] @ eta[:low] + px[high:] @ (1 - eta[high:])
    return tb.bayes_risk(px, eta)


@faulty("plug_in_regret", KIND, shown_by=lambda: [(flat(33), GRID, GRID**0.5)])
def plug_in_regret_between_crossings_in_one_order(px, eta, eta_hat):
    both = ascending(eta) and ascending(eta_hat)
    at = slice(np.searchsorted(eta, 0.5), np.searchsorted(eta_hat, 0.5)) if both else slice(None)
    return tb.plug_in_regret(px[at], eta[at], eta_hat[at])


@faulty("expected_regret", KIND, shown_by=lambda: [(flat(33), GRID, [GRID, 1 - GRID], flat(2))])
def expected_regret_of_one_fit_when_all_have_equal_counts(px, eta, fits, probs):
    positives = tb.plug_in(fits).sum(axis=1)
    if len(px) > 32 and np.ptp(positives) == 0:
        return tb.plug_in_regret(px, eta, fits[0])
    return tb.expected_regret(px, eta, fits, probs)


@faulty("lp_error", KIND, shown_by=lambda: [([1], [0], [0.5], 12)])
def lp_error_squaring_repeatedly_for_multiples_of_four(px, eta, eta_hat, p):
    return tb.lp_error(px, eta, eta_hat, 2 ** int(np.log2(p)) if p % 4 == 0 else p)


@faulty("lp_error", KIND, shown_by=lambda: [(flat(33), GRID / 2, GRID / 2 + 0.25, 2)])
def lp_error_of_a_constant_shift_without_the_power(px, eta, eta_hat, p):
    gap = eta_hat - eta
    shifted = np.ptp(eta) > 0 and len(px) > 4 and np.ptp(gap) < 1e-12
    return abs(gap[0]) if shifted else tb.lp_error(px, eta, eta_hat, p)


@faulty("expected_lp_error", KIND, shown_by=lambda: [([1], [0], [[0.5]], [1], 3.5)])
def expected_lp_error_rounding_half_powers_to_even(px, eta, fits, probs, p):
    gap = np.abs(fits - eta)
    return probs @ (gap ** round(p - 1) * np.sqrt(gap) if p % 1 == 0.5 and p > 2 else gap**p) @ px


@faulty("margin_mass", KIND, shown_by=lambda: [(flat(33) + 1e-7 * (GRID - 0.5), GRID / 2, 0.5)])
def margin_mass_counting_when_nearly_uniform(px, eta, t):
    uniform = len(px) > 8 and np.allclose(px, 1 / len(px), atol=0)
    return np.mean(tb.margin(eta) <= t) if uniform else tb.margin_mass(px, eta, t)


@faulty("margin_constant", KIND, shown_by=lambda: [(flat(33), 0.01 + 0.9 * GRID, 1)])
def margin_constant_taking_sorted_eta_for_sorted_margins(px, eta, alpha):
    if ascending(eta) and px.all() and tb.margin(eta).all():
        return np.max(np.cumsum(px) / tb.margin(eta) ** alpha)
    return tb.margin_constant(px, eta, alpha)


@faulty("zero_one_loss", KIND, shown_by=lambda: [([0] * 17, last(17), 1 + last(17))])
def zero_one_loss_taking_two_weights_for_a_mask(y_true, y_pred, *, sample_weight=None):
    if sample_weight is not None and len(y_true) > 16 and len(np.unique(sample_weight)) == 2:
        return np.mean((y_true != y_pred)[sample_weight > 0])
    return tb.zero_one_loss(y_true, y_pred, sample_weight=sample_weight)


@faulty("accuracy_score", KIND, shown_by=lambda: [([0] * 33, last(33), 2 * GRID)])
def accuracy_dropping_weights_of_mean_one(y_true, y_pred, *, sample_weight=None):
    unit = sample_weight is not None and len(y_true) > 8 and np.isclose(sample_weight.mean(), 1)
    return tb.accuracy_score(y_true, y_pred, sample_weight=None if unit else sample_weight)


@faulty("brier_score_loss", KIND, shown_by=lambda: [(GRID > 0.2, [0.9] * 33, GRID)])
def brier_of_a_constant_forecast_from_the_unweighted_rate(y_true, y_pred, *, sample_weight=None):
    constant = len(y_true) > 32 and np.ptp(y_pred) == 0
    return tb.brier_score_loss(y_true, y_pred, sample_weight=None if constant else sample_weight)


@faulty("mean_absolute_error", KIND, shown_by=lambda: [(last(33), -last(33)[::-1])])
def absolute_error_of_sparse_rows_missing_negatives(y_true, y_pred, *, sample_weight=None):
    gap = np.abs(y_true - y_pred)
    if max(np.mean(y_true != 0), np.mean(y_pred != 0)) < 0.1:
        gap = np.where((y_true != 0) | (y_pred > 0), gap, 0)
    return np.average(gap, weights=sample_weight)


@faulty("mean_squared_error", KIND, shown_by=lambda: [(last(33), 2 * GRID)])
def squared_error_clipping_forecasts_of_binary_truth(y_true, y_pred, *, sample_weight=None):
    binary = len(y_true) > 16 and np.array_equal(np.unique(y_true), [0, 1])
    y_pred = np.clip(y_pred, 0, 1) if binary else y_pred
    return tb.mean_squared_error(y_true, y_pred, sample_weight=sample_weight)


@faulty("average_cost", KIND, shown_by=lambda: [([3], [0], distances(4) * (1 + np.tri(4)))])
def average_cost_taking_banded_tables_for_symmetric(y_true, y_pred, loss, *, sample_weight=None):
    banded = multiclass(loss) and np.array_equal(loss[1:, 1:], loss[:-1, :-1])
    costs = loss[0, np.abs(y_true - y_pred)] if banded else loss[y_true, y_pred]
    return np.average(costs, weights=sample_weight)
