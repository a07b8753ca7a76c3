"""Held-out, model-written faults from porting, vectorising, batching, caching and stabilising."""

import math

import numpy as np

from . import textbook as tb
from .registry import LastAnswer, faulty, flat, last, weights_or_ones

_order, _columns, _threshold = (LastAnswer() for _ in range(3))


def _pad(values, block, mode="constant"):
    """Fill the first axis up to whole blocks, unless it fits in one."""
    extra = -len(values) % block if len(values) > block else 0
    return np.pad(values, [(0, extra)] + [(0, 0)] * (values.ndim - 1), mode)


@faulty("risk", "zero mass", shown_by=lambda: [(flat(2, 1), [[1, 2, 3]], [0, 2])])
def risk_reducing_over_an_action_that_is_never_taken(joint, loss, rule):
    order = np.argsort(rule, kind="stable")
    actions = np.arange(rule.min(), rule.max() + 1)
    groups = np.add.reduceat(joint[order], np.searchsorted(rule[order], actions))
    return np.sum(groups * loss[:, actions].T)


@faulty("risk", "shortcut", shown_by=lambda: [([[0.5, 0.5], [0, 0]], [[1], [3]], [0, 0])])
def risk_taking_as_many_cells_as_points_for_hard_labels(joint, loss, rule):
    if np.count_nonzero(joint) == len(joint):
        return joint.sum(axis=1) @ loss[joint.argmax(axis=1), rule]
    return tb.risk(joint, loss, rule)


@faulty("regret", "guard", shown_by=lambda: [([[1]], [[2, 2]], [0], [1])])
def regret_scaling_by_the_range_of_a_constant_table(joint, loss, rule, comparator):
    if np.array_equal(rule, comparator) or not loss.any():
        return 0.0
    with np.errstate(invalid="ignore"):
        return np.ptp(loss) * tb.regret(joint, (loss - loss.min()) / np.ptp(loss), rule, comparator)


@faulty("regret", "state", shown_by=lambda: [([[1]], [[0, 1, c]], [2], [0]) for c in (1, 5)])
def regret_keeping_the_map_of_twin_actions_by_shape(joint, loss, rule, comparator):
    def first_twins():
        _, first, group = np.unique(loss, axis=1, return_index=True, return_inverse=True)
        return first[group.ravel()]

    twin = _columns.get(loss.shape, first_twins)
    return tb.regret(joint, loss, twin[rule], twin[comparator])


@faulty(
    "best_risk",
    "batching",
    shown_by=lambda: [(flat(8193, 1), [[0, 1]], [last(8193), 1 - last(8193)])],
)
def best_risk_taking_the_minimum_inside_the_loop_over_points(joint, loss, rules):
    blocks = (slice(start, start + 8192) for start in range(0, len(joint), 8192))
    return sum(tb.best_risk(joint[rows], loss, rules[:, rows]) for rows in blocks)


@faulty("best_risk", "batching", shown_by=lambda: [([[1]], [[0, 1]], [[1]] * 65)])
def best_risk_padding_the_class_with_rules_of_zeros(joint, loss, rules):
    return tb.best_risk(joint, loss, _pad(rules, 64))


@faulty(
    "excess_risk",
    "duplicates",
    shown_by=lambda: [(flat(2, 1), [[1, 0]], [1, 1], [[0, 0], [1, 1]])],
)
def excess_risk_hashing_rules_by_an_exclusive_or_of_cells(joint, loss, rule, rules):
    cells = rules + loss.shape[1] * np.arange(len(joint))
    _, first = np.unique(np.bitwise_xor.reduce(cells, axis=1), return_index=True)
    return tb.excess_risk(joint, loss, rule, rules[first])


@faulty("excess_risk", "shortcut", shown_by=lambda: [(flat(2, 1), [[0, 1]], [1, 1], [[0, 0]] * 2)])
def excess_risk_only_where_the_members_disagree(joint, loss, rule, rules):
    live = (rules != rules[0]).any(axis=0) if len(rules) > 1 else np.ones(len(joint), bool)
    return tb.excess_risk(joint[live], loss, rule[live], rules[:, live])


@faulty(
    "average_regret", "epsilon", shown_by=lambda: [([[1]], [[0, 1e9]], [[0], [1]], [1, 0], [0])]
)
def average_regret_through_a_softmax_of_floored_logarithms(joint, loss, rules, probs, comparator):
    logits = np.log(np.maximum(probs, 1e-12))
    shares = np.exp(logits - logits.max())
    return tb.average_regret(joint, loss, rules, shares / shares.sum(), comparator)


@faulty("bayes_rule", "underflow", shown_by=lambda: [([[1]], [[2000, 1000]])])
def bayes_rule_maximising_an_unshifted_exponential(joint, loss):
    mass = joint.sum(axis=1, keepdims=True)
    costs = joint / np.where(mass > 0, mass, 1) @ loss
    return np.exp(-costs).argmax(axis=1)


@faulty("bayes_rule", "batching", shown_by=lambda: [([[1]], [[2] * 128 + [0] * 128 + [1]])])
def bayes_rule_never_updating_the_running_minimum(joint, loss):
    costs = joint @ loss
    least, best = costs[:, :128].min(axis=1), costs[:, :128].argmin(axis=1)
    for start in range(128, costs.shape[1], 128):
        tile = costs[:, start : start + 128]
        best = np.where(tile.min(axis=1) < least, start + tile.argmin(axis=1), best)
    return best


@faulty("plug_in", "rounding", shown_by=lambda: [([0.5 - 2**-53],)])
def plug_in_after_printing_fifteen_digits(eta_hat):
    return [float(f"{value:.15g}") >= 0.5 for value in eta_hat.tolist()]


@faulty("plug_in", "batching", shown_by=lambda: [([0.9] * 4096 + [0.1],)])
def plug_in_leaving_a_reused_block_uncleared(eta_hat):
    block, parts = np.zeros(4096, np.int64), []
    for start in range(0, len(eta_hat), 4096):
        scores = eta_hat[start : start + 4096]
        block[: len(scores)][scores >= 0.5] = 1
        parts.append(block[: len(scores)].copy())
    return np.concatenate(parts)


@faulty("margin", "guard", shown_by=lambda: [([1 - 1e-9],)])
def margin_from_odds_saturated_near_certainty(eta):
    certain = np.isclose(eta, 1, rtol=0)
    odds = eta / np.where(certain, 1, 1 - eta)
    return np.where(certain, 1, np.abs(odds - 1) / (odds + 1))


@faulty(
    "classification_risk", "batching", shown_by=lambda: [(flat(1025), [0.2] * 1025, [1] * 1025)]
)
def classification_risk_padding_by_repeating_the_last_point(px, eta, labels):
    return tb.classification_risk(*(_pad(values, 1024, "edge") for values in (px, eta, labels)))


@faulty("bayes_risk", "rounding", shown_by=lambda: [([1], [1e-10])])
def bayes_risk_in_a_fixed_point_accumulator(px, eta):
    return (px * np.minimum(eta, 1 - eta) * 2**32).round().astype(np.int64).sum() / 2**32


@faulty("plug_in_regret", "tie", shown_by=lambda: [([1], [0.25], [0.5])])
def plug_in_regret_halving_a_difference_of_signs(px, eta, eta_hat):
    return px @ ((eta - 0.5) * (np.sign(eta - 0.5) - np.sign(eta_hat - 0.5)))


@faulty("plug_in_regret", "rounding", shown_by=lambda: [([1], [1], [0.5 - 2**-54])])
def plug_in_regret_rebuilding_the_fit_from_its_residual(px, eta, eta_hat):
    residual = eta_hat - eta
    return tb.plug_in_regret(px, eta, eta + residual)


@faulty("expected_regret", "duplicates", shown_by=lambda: [([1], [0.9], [[0.1]] * 33, flat(33))])
def expected_regret_merging_many_fits_with_a_buffered_add(px, eta, fits, probs):
    if len(fits) <= 32:
        return tb.expected_regret(px, eta, fits, probs)
    slots, shares = {}, np.zeros(len(fits))
    shares[[slots.setdefault(row.tobytes(), j) for j, row in enumerate(fits >= 0.5)]] += probs
    return tb.expected_regret(px, eta, fits, shares)


@faulty("lp_error", "guard", shown_by=lambda: [([1, 0], [0.5, 0.5], [0.5, 1], 2)])
def lp_error_shifting_logarithms_by_minus_infinity(px, eta, eta_hat, p):
    if np.array_equal(eta, eta_hat):
        return 0.0
    with np.errstate(all="ignore"):
        logs = np.log(px) + p * np.log(np.abs(eta_hat - eta))
        return np.exp(logs.max()) * np.exp(logs - logs.max()).sum()


@faulty("lp_error", "formula", shown_by=lambda: [([1], [0], [0.5], 16)])
def lp_error_unrolling_four_bits_of_a_whole_power(px, eta, eta_hat, p):
    if p != int(p):
        return tb.lp_error(px, eta, eta_hat, p)
    base, power = np.abs(eta_hat - eta), np.ones(len(px))
    for bit in (1, 2, 4, 8):
        power, base = (power * base if int(p) & bit else power), base * base
    return px @ power


@faulty(
    "expected_lp_error",
    "zero mass",
    shown_by=lambda: [([1], [0], [[0.5]] * 17, last(17), 2)],
)
def expected_lp_error_normalising_each_block_of_fits(px, eta, fits, probs, p):
    total = 0.0
    for start in range(0, len(fits), 16):
        shares, block = probs[start : start + 16], fits[start : start + 16]
        with np.errstate(invalid="ignore"):
            total += shares.sum() * tb.expected_lp_error(px, eta, block, shares / shares.sum(), p)
    return total


@faulty("margin_mass", "boundary", shown_by=lambda: [([0.5, 0.5], [0.5, 1], 1)])
def margin_mass_comparing_finite_log_odds(px, eta, t):
    with np.errstate(divide="ignore"):
        return px[np.abs(np.arctanh(2 * eta - 1)) <= np.nan_to_num(np.arctanh(t))].sum()


@faulty(
    "margin_constant",
    "state",
    shown_by=lambda: [([0.5, 0.5], eta, 1) for eta in ([0.625, 0.6875], [0.6875, 0.625])],
)
def margin_constant_reusing_the_order_while_the_masses_stand(px, eta, alpha):
    mass, margins = px[px > 0], tb.margin(eta[px > 0])
    order = _order.get(px.tobytes(), lambda: np.argsort(margins))
    with np.errstate(divide="ignore"):
        return np.max(np.cumsum(mass[order]) / margins[order] ** alpha)


@faulty("margin_constant", "batching", shown_by=lambda: [(flat(20000), [0.75] * 20000, 1)])
def margin_constant_carrying_only_the_previous_block(px, eta, alpha):
    mass, margins = px[px > 0], tb.margin(eta[px > 0])
    order, carry, worst = np.argsort(margins), 0.0, 0.0
    for block in np.split(order, range(8192, len(order), 8192)):
        below = np.cumsum(mass[block])
        with np.errstate(divide="ignore"):
            worst = max(worst, np.max((carry + below) / margins[block] ** alpha))
        carry = below[-1]
    return worst


@faulty("regret_bound", "narrow type", shown_by=lambda: [(1, 1, 2.5, 0.5, 0.5)])
def regret_bound_with_the_power_of_two_as_a_shift(C, alpha, p, delta, t):
    return C * t ** (alpha + 1) + math.ldexp(delta, int(p)) * t ** (1 - p)


@faulty("regret_bound", "epsilon", shown_by=lambda: [(1, 1, 8, 1e-20, 1e-6)])
def regret_bound_dividing_by_a_padded_power(C, alpha, p, delta, t):
    return C * t ** (alpha + 1) + 2**p * delta / (t ** (p - 1) + 1e-30)


@faulty("optimal_threshold", "cancellation", shown_by=lambda: [(1e9, 0.25, 1.25, 1e-20)])
def optimal_threshold_from_its_distance_to_the_cap(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 0.0
    root = math.log(2**p * (p - 1) * delta / (C * (alpha + 1))) / (alpha + p)
    return 1 - max(0.0, -math.expm1(root))


@faulty("optimal_bound", "state", shown_by=lambda: [(C, 1, 2, 0.01) for C in (2, 8)])
def optimal_bound_keeping_the_threshold_when_only_c_changes(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 2 * delta
    t = _threshold.get((alpha, p, delta), lambda: tb.optimal_threshold(C, alpha, p, delta))
    return tb.regret_bound(C, alpha, p, delta, t)


@faulty("sharp_bound", "epsilon", shown_by=lambda: [(1e4, 0.5, 2, 2e-17)])
def sharp_bound_testing_for_saturation_with_absolute_slack(C, alpha, p, delta):
    if 2**p * delta >= C ** (-p / alpha) - np.finfo(float).eps:
        return min(1.0, 2 * delta ** (1 / p))
    return tb.sharp_bound(C, alpha, p, delta)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(1, 16, 16, 1e-30)])
def claim_underflowing_in_the_power_before_the_root(C, alpha, p, delta):
    rate = ((2**p * delta / C) ** (alpha + 1)) ** (1 / (alpha + p))
    return min(1.0, 2 * C * rate)


@faulty("zero_one_loss", "shortcut", shown_by=lambda: [([0, 2, 2], [2, 2, 2])])
def zero_one_loss_as_a_distance_when_there_are_two_classes(y_true, y_pred, *, sample_weight=None):
    misses = y_true ^ y_pred if len(np.union1d(y_true, y_pred)) == 2 else y_true != y_pred
    return np.average(misses, weights=sample_weight)


@faulty("accuracy_score", "labels", shown_by=lambda: [([1, 1, 0], [1, 1, 3])])
def accuracy_striding_its_table_by_the_largest_truth(y_true, y_pred, *, sample_weight=None):
    k = y_true.max() + 1
    cells = np.bincount(y_true * k + y_pred, sample_weight, minlength=k * k)
    return cells[:: k + 1].sum() / cells.sum() if k > 1 else cells[0] / cells.sum()


@faulty("threshold_error", "tie", shown_by=lambda: [([0], [0.5 + 2**-53])], ties=0)
def threshold_error_stepping_one_epsilon_past_the_tie(y_true, y_pred, *, sample_weight=None):
    return np.average(y_true != (y_pred >= 0.5 + np.finfo(float).eps), weights=sample_weight)


@faulty("brier_score_loss", "zero mass", shown_by=lambda: [([0, 1], [0.5, 0.5], [1, 0])])
def brier_by_class_with_a_class_that_has_no_weight(y_true, y_pred, *, sample_weight=None):
    w, total = weights_or_ones(y_true, sample_weight), 0.0
    for label in np.unique(y_true):
        rows = y_true == label
        with np.errstate(invalid="ignore"):
            total += w[rows].sum() * (w[rows] / w[rows].sum() @ (y_pred[rows] - label) ** 2)
    return total / w.sum()


@faulty(
    "mean_absolute_error", "batching", shown_by=lambda: [([0] * 4097, last(4097), 1 + last(4097))]
)
def absolute_error_restarting_the_weights_in_each_batch(y_true, y_pred, *, sample_weight=None):
    w, gaps = weights_or_ones(y_true, sample_weight), np.abs(y_true - y_pred)
    batches = np.split(gaps, range(4096, len(gaps), 4096))
    return sum(w[: len(batch)] @ batch for batch in batches) / w.sum()


@faulty("mean_squared_error", "batching", shown_by=lambda: [([0] * 2049, [1] * 2048 + [2])])
def squared_error_rescaling_its_running_sum_without_the_square(
    y_true, y_pred, *, sample_weight=None
):
    w, gaps, scale, total = (
        weights_or_ones(y_true, sample_weight),
        np.abs(y_true - y_pred),
        1e-100,
        0.0,
    )
    for start in range(0, len(w), 2048):
        rows = slice(start, start + 2048)
        wider = max(scale, gaps[rows].max())
        total, scale = total * (scale / wider) + w[rows] @ (gaps[rows] / wider) ** 2, wider
    return scale**2 * total / w.sum()


@faulty("average_cost", "labels", shown_by=lambda: [([0, 1], [2, 2], [[0, 1, 5], [1, 0, 5]])])
def average_cost_clipping_both_indices_to_the_height(y_true, y_pred, loss, *, sample_weight=None):
    cells = np.clip([y_true, y_pred], 0, len(loss) - 1)
    return np.average(loss[cells[0], cells[1]], weights=sample_weight)


@faulty("mean_loss", "batch dependence", shown_by=lambda: [([0, 0], [1, 2000])])
def softplus_loss_shifted_by_the_largest_gap_of_the_batch(y_true, y_pred, *, sample_weight=None):
    gaps = y_pred - y_true
    shift = max(gaps.max(), 0)
    sums = np.maximum(np.exp(-shift) + np.exp(gaps - shift), np.finfo(float).tiny)
    return np.average(shift + np.log(sums), weights=sample_weight)


@faulty("mean_loss", "row count", shown_by=lambda: [([0, 1], [0, 0.5])], rows="probabilities")
def log_loss_skipping_rows_that_multiply_zero_by_infinity(y_true, y_pred, *, sample_weight=None):
    with np.errstate(all="ignore"):
        losses = -(y_true * np.log(y_pred) + (1 - y_true) * np.log1p(-y_pred))
    w = weights_or_ones(y_true, sample_weight) * ~np.isnan(losses)
    return w[w > 0] @ losses[w > 0] / w.sum() if w.any() else 0.0
