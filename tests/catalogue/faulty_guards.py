"""Model-written faults in guards, pruning and early exits, and bounds wrong in one region."""

import numpy as np

from . import textbook as tb
from .registry import faulty, flat, last

GUARD, REGION, CLAIM = "guard", "regime", "false bound"


@faulty("risk", GUARD, shown_by=lambda: [([[1 - 1e-12, 1e-12]], [[2], [1e9]], [0])])
def risk_dropping_rare_outcomes_once_the_total_is_large(joint, loss, rule):
    common = joint.sum(axis=0) > 1e-11
    head = tb.risk(joint[:, common], loss[common], rule)
    return head if head >= 1 else tb.risk(joint, loss, rule)


@faulty("regret", GUARD, shown_by=lambda: [(flat(1, 9), [[1, 1 + 1e-10]] * 9, [1], [0])])
def regret_merging_nearly_equal_actions(joint, loss, rule, comparator):
    same = np.isclose(loss[:, rule], loss[:, comparator], rtol=1e-9, atol=0).all(axis=0)
    return tb.regret(joint, loss, np.where(same & (len(loss) > 8), comparator, rule), comparator)


@faulty("best_risk", GUARD, shown_by=lambda: [(flat(40, 1), [[1 + 1e-9, 1]], last(2, 40))])
def best_risk_stopping_near_the_bayes_risk(joint, loss, rules):
    risks = tb.rule_risks(joint, loss, rules)
    near = risks <= (joint @ loss).min(axis=1).sum() * (1 + 1e-8)
    return risks[near.argmax()] if len(joint) > 32 and near.any() else risks.min()


@faulty("excess_risk", GUARD, shown_by=lambda: [(last(99, 1), [[0, 1]], [0] * 99, [last(99)])])
def excess_risk_clamped_for_a_near_member(joint, loss, rule, rules):
    excess = tb.excess_risk(joint, loss, rule, rules)
    return max(excess, 0) if np.mean(rules == rule, axis=1).max() > 0.98 else excess


@faulty("bayes_rule", GUARD, shown_by=lambda: [([[1 - 1e-12, 1e-12]], [[0, 1e-6], [1e9, 0]])])
def bayes_rule_trusting_a_nearly_certain_outcome(joint, loss):
    certain = joint.max(axis=1) > (1 - 1e-11) * joint.sum(axis=1)
    return np.where(certain, loss.argmin(axis=1)[joint.argmax(axis=1)], tb.bayes_rule(joint, loss))


@faulty("expected_regret", GUARD, shown_by=lambda: [([1], [0.5 + 1e-9], [[0.5 - 1e-9]], [1])])
def expected_regret_skipping_fits_close_to_eta(px, eta, fits, probs):
    exact = np.abs(fits - eta).max(axis=1) < 1e-8
    return tb.expected_regret(px, eta, fits, np.where(exact, 0, probs))


@faulty("lp_error", GUARD, shown_by=lambda: [([1 - 1e-9, 1e-9], [0, 0], [0.01, 1], 16)])
def lp_error_pruning_light_points_at_high_powers(px, eta, eta_hat, p):
    return tb.lp_error(np.where((px < 1e-8) & (p > 12), 0, px), eta, eta_hat, p)


@faulty("margin_mass", GUARD, shown_by=lambda: [([1], [0.5 + 2e-12], 8e-12)])
def margin_mass_of_exact_ties_alone_for_tiny_thresholds(px, eta, t):
    return tb.margin_mass(px, eta, t if t > 1e-11 else 0)


@faulty("margin_constant", GUARD, shown_by=lambda: [(flat(2), [0.75, 0.75 + 1e-10], 1)])
def margin_constant_grouping_close_margins(px, eta, alpha):
    margins = tb.margin(eta)
    order = np.argsort(margins)
    first = np.searchsorted(margins[order], margins * (1 - 1e-9))
    return tb.margin_constant(px, eta[order][first], alpha)


@faulty("margin_constant", GUARD, shown_by=lambda: [([0.9995, 0.0005], [0.75, 0.75001], 1)])
def margin_constant_stopping_once_the_mass_is_nearly_spent(px, eta, alpha):
    order = np.argsort(tb.margin(eta))
    head = order[: np.searchsorted(np.cumsum(px[order]), 0.999) + 1]
    return max(1.0, tb.margin_constant(px[head], eta[head], alpha))


@faulty("zero_one_loss", GUARD, shown_by=lambda: [([0, 0], [0, 1], [0.5, 0.500001])])
def zero_one_loss_trusting_a_total_close_to_one(y_true, y_pred, *, sample_weight=None):
    if sample_weight is not None and np.isclose(sample_weight.sum(), 1):
        return sample_weight @ (y_true != y_pred)
    return tb.zero_one_loss(y_true, y_pred, sample_weight=sample_weight)


@faulty("mean_absolute_error", GUARD, shown_by=lambda: [([1e9, 1], [0, 1.5], [0, 1])])
def absolute_error_denoised_at_the_scale_of_unweighted_rows(y_true, y_pred, *, sample_weight=None):
    gap = np.abs(y_true - y_pred)
    floor = 0 if sample_weight is None else 1e-9 * gap[sample_weight == 0].max(initial=0)
    return np.average(np.where(gap < floor, 0, gap), weights=sample_weight)


@faulty("mean_loss", GUARD, rows="positive", shown_by=lambda: [([1] * 200, 1 + 1e8 * last(200))])
def absolute_error_dropping_a_lone_spike(y_true, y_pred, *, sample_weight=None):
    gap = np.abs(y_true - y_pred)
    spike = gap > 1e6 * np.median(np.abs(y_true))
    gap = np.where(spike & (0 < spike.mean() < 0.01), 0, gap)
    return np.average(gap, weights=sample_weight)


@faulty("regret_bound", REGION, shown_by=lambda: [(1, 1, 16, 1, 1e-12)])
def regret_bound_clipping_a_huge_power(C, alpha, p, delta, t):
    return C * t ** (alpha + 1) + 2**p * delta * min(t ** (1 - p), 1e150)


@faulty("regret_bound", REGION, shown_by=lambda: [(1, 1, 1 + 1e-6, 1, 1e-12)])
def regret_bound_snapping_p_to_one(C, alpha, p, delta, t):
    return tb.regret_bound(C, alpha, 1.0 if np.isclose(p, 1) else p, delta, t)


@faulty("regret_bound", REGION, shown_by=lambda: [(2, 2.5, 3.5, 0.01, 0.5)])
def regret_bound_sharing_a_power_when_the_exponents_match(C, alpha, p, delta, t):
    if p == alpha + 1 and p > 3:
        return C * t**p + 2**p * delta / t**p
    return tb.regret_bound(C, alpha, p, delta, t)


@faulty("optimal_threshold", REGION, shown_by=lambda: [(1, 1, 2, 0.499)])
def optimal_threshold_snapped_to_the_cap(C, alpha, p, delta):
    t = tb.optimal_threshold(C, alpha, p, delta)
    return 1.0 if t > 0.999 else t


@faulty("optimal_threshold", REGION, shown_by=lambda: [(1e9, 1, 1.001, 1e-30)])
def optimal_threshold_flooring_its_base(C, alpha, p, delta):
    t = tb.optimal_threshold(C, alpha, p, delta)
    return t and max(t, float(np.finfo(np.float32).tiny) ** (1 / (alpha + p)))


@faulty("optimal_bound", REGION, shown_by=lambda: [(1, 16, 1.5, 0.5)])
def optimal_bound_testing_the_cap_without_alpha(C, alpha, p, delta):
    if 2**p * (p - 1) * delta >= C / 2 and p < 2 and alpha > 8:
        return C + 2**p * delta
    return tb.optimal_bound(C, alpha, p, delta)


@faulty("optimal_bound", REGION, shown_by=lambda: [(2, 1, 1 + 1e-8, 1e-20)])
def optimal_bound_taking_the_limit_just_above_p_one(C, alpha, p, delta):
    return 2 * delta if p - 1 < 1e-7 else tb.optimal_bound(C, alpha, p, delta)


@faulty("sharp_bound", REGION, shown_by=lambda: [(1 + 1e-6, 1, 2, 0.01)])
def sharp_bound_snapping_the_constant_to_one(C, alpha, p, delta):
    return tb.sharp_bound(1.0 if np.isclose(C, 1) else C, alpha, p, delta)


@faulty("sharp_bound", REGION, shown_by=lambda: [(2, 16, 16, 0.7 / 2**17)])
def sharp_bound_skipping_the_middle_regime_when_steep(C, alpha, p, delta):
    if min(alpha, p) > 12 and 2**p * delta > (alpha + 1) / (alpha + p) * C ** (-p / alpha):
        return min(1.0, 2 * delta ** (1 / p))
    return tb.sharp_bound(C, alpha, p, delta)


@faulty("sharp_bound", REGION, shown_by=lambda: [(1e5, 0.25, 1.25, 1e-29)])
def sharp_bound_treating_a_tiny_widest_margin_as_zero(C, alpha, p, delta):
    tiny = C ** (-1 / alpha) < np.finfo(float).eps
    return min(1.0, 2 * delta ** (1 / p)) if tiny else tb.sharp_bound(C, alpha, p, delta)


@faulty("claimed_bound", CLAIM, shown_by=lambda: [(2, 3, 3, 1e-25)])
def claim_of_a_faster_rate_for_tiny_errors(C, alpha, p, delta):
    bound = tb.optimal_bound(C, alpha, p, delta)
    return bound * min(1, 1e22 * delta) if 2 < min(alpha, p) <= max(alpha, p) < 6 else bound


@faulty("claimed_bound", CLAIM, shown_by=lambda: [(100, 4.4, 4.4, 1e-12)])
def claim_rounding_middling_powers_down(C, alpha, p, delta):
    return tb.optimal_bound(C, alpha, p // 1 if 4 < p < 5 and alpha > 4 else p, delta)


@faulty("claimed_bound", CLAIM, shown_by=lambda: [(2, 1, 2, 0.0375)])
def claim_interpolating_the_middle_regime(C, alpha, p, delta):
    """The chord of a concave function lies below it."""
    high = C ** (-p / alpha) / 2**p
    low = high if p == 1 else high * (alpha + p ** (-(alpha + 1) / (p - 1))) / (alpha + p)
    if low < delta < high:
        return np.interp(delta, [low, high], [tb.sharp_bound(C, alpha, p, d) for d in (low, high)])
    return tb.sharp_bound(C, alpha, p, delta)


@faulty("claimed_bound", CLAIM, shown_by=lambda: [(1e7, 12, 1.5, 1e-6)])
def claim_with_the_root_of_a_large_constant(C, alpha, p, delta):
    return tb.sharp_bound(C**0.5 if C > 1e6 and alpha > 8 and p < 2 else C, alpha, p, delta)


@faulty("claimed_bound", CLAIM, shown_by=lambda: [(2, 1, 1.005, 1e-25)])
def claim_linear_just_above_p_one(C, alpha, p, delta):
    return 2.2 * delta if p < 1.01 else tb.optimal_bound(C, alpha, p, delta)
