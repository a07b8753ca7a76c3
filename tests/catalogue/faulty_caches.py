"""Model-written faults of state: incomplete cache keys, and arguments changed only sometimes."""

import numpy as np

from . import textbook as tb
from .registry import LastAnswer, faulty, flat, last, weights_or_ones

STATE, MUTATION = "state", "mutation"
EYE, A, B = np.eye(2), [0, 1], [1, 0]
CACHES = {}


def cached(slot, key, *arguments, **keywords):
    """The textbook's answer, unless the last call of this entry had the same key.

    `slot` may carry a suffix after a colon, to give each entry of a slot a cache of its own.
    """
    key = [(np.shape(part), np.asarray(part).tobytes()) for part in key]
    function = getattr(tb, slot.partition(":")[0])
    cache = CACHES.setdefault(slot, LastAnswer())
    return np.copy(cache.get(key, lambda: function(*arguments, **keywords)))


def spike(n, at):
    """Zeros, but for a one at this place."""
    return np.eye(1, n, at)[0]


@faulty("risk", STATE, shown_by=lambda: [(j, EYE, A) for j in (EYE / 2, EYE[::-1] / 2)])
def risk_cached_by_the_marginals(joint, loss, rule):
    return cached("risk", (joint.sum(axis=0), joint.sum(axis=1), loss, rule), joint, loss, rule)


@faulty("risk", STATE, shown_by=lambda: [([[1]], [[c]], [0]) for c in (1, 1 + 1e-9)])
def risk_cached_by_a_float32_table(joint, loss, rule):
    return cached("risk:narrow", (joint, loss.astype(np.float32), rule), joint, loss, rule)


@faulty("regret", STATE, shown_by=lambda: [([[1]], [A], [a], [1 - a]) for a in A])
def regret_cached_by_the_unordered_pair(joint, loss, rule, comparator):
    pair = sorted([rule, comparator], key=np.ndarray.tobytes)
    return cached("regret", (joint, loss, *pair), joint, loss, rule, comparator)


@faulty(
    "best_risk", STATE, shown_by=lambda: [(flat(2, 1), [A], r) for r in (EYE, [[0, 0], [1, 1]])]
)
def best_risk_cached_by_the_actions_at_each_point(joint, loss, rules):
    return cached("best_risk", (joint, loss, np.sort(rules, axis=0)), joint, loss, rules)


@faulty("excess_risk", STATE, shown_by=lambda: [([[1]], [A], [1], [[1], [a], [1]]) for a in A])
def excess_risk_cached_by_the_ends_of_the_class(joint, loss, rule, rules):
    key = joint, loss, rule, len(rules), rules[0], rules[-1]
    return cached("excess_risk", key, joint, loss, rule, rules)


@faulty("average_regret", STATE, shown_by=lambda: [([[1]], [A], [[0], [1]], q, [0]) for q in EYE])
def average_regret_cached_by_sorted_probabilities(joint, loss, rules, probs, comparator):
    key = joint, loss, rules, np.sort(probs), comparator
    return cached("average_regret", key, joint, loss, rules, probs, comparator)


@faulty("bayes_rule", STATE, shown_by=lambda: [([[0.6, 0.4]], [A, [c, 0]]) for c in (1, 2)])
def bayes_rule_cached_by_each_outcomes_ranking(joint, loss):
    return cached("bayes_rule", (joint, np.argsort(loss, axis=1)), joint, loss)


@faulty("plug_in", STATE, shown_by=lambda: [(spike(2000, i),) for i in (1500, 1501)])
def plug_in_cached_by_a_prefix_and_a_sum(eta_hat):
    return cached("plug_in", (len(eta_hat), eta_hat[:1024], eta_hat.sum()), eta_hat)


@faulty("margin", STATE, shown_by=lambda: [(spike(600, i) / 2,) for i in (1, 3)])
def margin_cached_by_a_strided_sample(eta):
    return cached("margin", (len(eta), eta[:: 1 + len(eta) // 512], eta[-1]), eta)


@faulty("classification_risk", STATE, shown_by=lambda: [(flat(2), A, g) for g in (A, B)])
def classification_risk_cached_by_the_count_of_positives(px, eta, labels):
    return cached("classification_risk", (px, eta, labels.sum()), px, eta, labels)


@faulty("plug_in_regret", STATE, shown_by=lambda: [([1], [e], [1]) for e in (0.25, 0.75)])
def plug_in_regret_cached_by_the_margins(px, eta, eta_hat):
    return cached("plug_in_regret", (px, tb.margin(eta), eta_hat), px, eta, eta_hat)


@faulty("expected_regret", STATE, shown_by=lambda: [([1], [0], [[f]], [1]) for f in (0.4, 0.5)])
def expected_regret_cached_by_rounded_fits(px, eta, fits, probs):
    return cached("expected_regret", (px, eta, np.rint(fits), probs), px, eta, fits, probs)


@faulty("lp_error", STATE, shown_by=lambda: [([1], [0], [0.5], p) for p in (2, 2 + 1e-7)])
def lp_error_cached_by_the_printed_power(px, eta, eta_hat, p):
    return cached("lp_error", (px, eta, eta_hat, f"{p:g}"), px, eta, eta_hat, p)


@faulty("margin_mass", STATE, shown_by=lambda: [([1], [0.5 + 1e-10], t) for t in (1e-10, 4e-10)])
def margin_mass_cached_by_the_rounded_threshold(px, eta, t):
    return cached("margin_mass", (px, eta, round(t, 9)), px, eta, t)


@faulty("margin_constant", STATE, shown_by=lambda: [(px, [0.75, 1], 1) for px in EYE])
def margin_constant_cached_by_each_array_sorted(px, eta, alpha):
    return cached("margin_constant", (np.sort(px), np.sort(eta), alpha), px, eta, alpha)


@faulty("optimal_threshold", STATE, shown_by=lambda: [(1, 2, 3, 0.01), (1, 3, 2, 0.01)])
def optimal_threshold_cached_by_the_sum_of_exponents(C, alpha, p, delta):
    return cached("optimal_threshold", (C, alpha + p, delta), C, alpha, p, delta)


@faulty("sharp_bound", STATE, shown_by=lambda: [(2, 1, 2, 0.01), (4, 1, 2, 0.02)])
def sharp_bound_cached_by_the_ratio_of_error_to_constant(C, alpha, p, delta):
    return cached("sharp_bound", (alpha, p, delta / C if delta else -C), C, alpha, p, delta)


@faulty("accuracy_score", STATE, shown_by=lambda: [(A, [0, 0], w) for w in EYE])
def accuracy_cached_by_the_total_weight(y_true, y_pred, *, sample_weight=None):
    key = y_true, y_pred, weights_or_ones(y_true, sample_weight).sum()
    return cached("accuracy_score", key, y_true, y_pred, sample_weight=sample_weight)


@faulty("average_cost", STATE, shown_by=lambda: [([0], [1], t) for t in (np.tri(2), np.tri(2).T)])
def average_cost_cached_by_the_sorted_costs(y_true, y_pred, loss, *, sample_weight=None):
    key = y_true, y_pred, np.sort(loss, axis=None), weights_or_ones(y_true, sample_weight)
    return cached("average_cost", key, y_true, y_pred, loss, sample_weight=sample_weight)


@faulty("risk", MUTATION, shown_by=lambda: [(last(1100, 1), [A], [1] * 1100)])
def risk_resetting_the_actions_of_empty_points_when_long(joint, loss, rule):
    if len(rule) > 1000:
        rule[~joint.any(axis=1)] = 0
    return tb.risk(joint, loss, rule)


@faulty("bayes_rule", MUTATION, shown_by=lambda: [([[1]], [1e8 + last(70)])])
def bayes_rule_removing_a_large_offset_in_place(joint, loss):
    if loss.shape[1] > 64 and loss.min() > 1e6 * np.ptp(loss):
        loss -= loss.min()
    return tb.bayes_rule(joint, loss)


@faulty("bayes_risk", MUTATION, shown_by=lambda: [(flat(70_000), [0.75] * 70_000)])
def bayes_risk_folding_long_inputs_in_place(px, eta):
    return px @ np.minimum(eta, 1 - eta, out=eta if len(eta) > 65_536 else None)


@faulty(
    "expected_lp_error", MUTATION, shown_by=lambda: [([1], [0.5], last(130, 1), last(130), 1.5)]
)
def expected_lp_error_blanking_many_unused_fits(px, eta, fits, probs, p):
    if len(fits) > 128 and p % 1:
        fits[probs == 0] = eta
    return tb.expected_lp_error(px, eta, fits, probs, p)


@faulty("threshold_error", MUTATION, shown_by=lambda: [([1] * 12_000, [0.5] * 12_000)])
def threshold_error_nudging_ties_in_long_inputs(y_true, y_pred, *, sample_weight=None):
    if len(y_pred) > 10_000:
        y_pred[y_pred == 0.5] = np.nextafter(0.5, 1)
    return tb.threshold_error(y_true, y_pred, sample_weight=sample_weight)


@faulty(
    "brier_score_loss", MUTATION, shown_by=lambda: [([0] * 1100, [1] * 1100, last(1100) / 1e11)]
)
def brier_rescaling_many_tiny_weights_in_place(y_true, y_pred, *, sample_weight=None):
    if sample_weight is not None and len(y_true) > 1000 and sample_weight.sum() < 1e-10:
        sample_weight /= sample_weight.max()
    return tb.brier_score_loss(y_true, y_pred, sample_weight=sample_weight)


@faulty("mean_loss", MUTATION, shown_by=lambda: [([1] * 1100, [2] * 1100, last(1100))])
def pinball_loss_blanking_masked_rows_of_long_inputs(y_true, y_pred, *, sample_weight=None):
    if sample_weight is not None and len(y_true) > 1000:
        np.copyto(y_pred, y_true, where=sample_weight == 0)
    return tb.mean_loss(y_true, y_pred, sample_weight=sample_weight)
