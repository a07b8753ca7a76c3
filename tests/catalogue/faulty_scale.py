"""Model-written faults in paths for large inputs, most of which need a second condition too."""

import numpy as np

from . import textbook as tb
from .registry import faulty, flat, last

KIND = "scale"
N, M = 60_000, 12_000


def ramp(n):
    """Distinct values strictly between 0 and 1, in order."""
    return (np.arange(n) + 0.5) / n


@faulty("risk", KIND, shown_by=lambda: [(last(1, 260), last(260, 260), [259])])
def risk_with_unsigned_short_table_index(joint, loss, rule):
    cells = np.arange(len(loss)) * loss.shape[1] + rule[:, None]
    return np.sum(joint * loss.ravel()[cells.astype(np.uint16)])


@faulty("risk", KIND, shown_by=lambda: [(last(M, 1), [[0, 1]], last(M))])
def risk_compacting_a_long_joint_but_not_its_rule(joint, loss, rule):
    live = joint.any(axis=1)
    if len(joint) > 10_000 and live.mean() < 0.5:
        joint, rule = joint[live], rule[: live.sum()]
    return tb.risk(joint, loss, rule)


@faulty("regret", KIND, shown_by=lambda: [(flat(M, 1), [[1e8, 1e8 + 1]], [1] * M, [0] * M)])
def regret_narrowing_large_whole_costs_on_long_inputs(joint, loss, rule, comparator):
    if len(joint) > 10_000 and np.all(loss % 1 == 0):
        loss = loss.astype(np.float32).astype(float)
    return tb.regret(joint, loss, rule, comparator)


@faulty("regret", KIND, shown_by=lambda: [(flat(1100, 1), [ramp(257)], [256] * 1100, [0] * 1100)])
def regret_finding_changes_in_bytes_on_long_inputs(joint, loss, rule, comparator):
    at = (rule - comparator).astype(np.uint8 if len(rule) > 1000 else int) != 0
    return tb.regret(joint[at], loss, rule[at], comparator[at])


@faulty("best_risk", KIND, shown_by=lambda: [(last(1100, 1), [[1, 0]], last(70, 1100))])
def best_risk_shortlisting_on_a_prefix(joint, loss, rules):
    if len(rules) > 64 and len(joint) > 1000:
        scores = tb.rule_risks(joint[:1000], loss, rules[:, :1000])
        rules = rules[np.argsort(scores, kind="stable")[:64]]
    return tb.best_risk(joint, loss, rules)


@faulty("excess_risk", KIND, shown_by=lambda: [(last(M, 1), [[1, 0]], [0] * M, last(30, M))])
def excess_risk_dropping_the_last_memory_block(joint, loss, rule, rules):
    block = min(len(rules), 2**18 // len(joint))
    return tb.excess_risk(joint, loss, rule, rules[: len(rules) // block * block])


@faulty("average_regret", KIND, shown_by=lambda: [([[1]], [[0, 1]], last(260, 1), last(260), [0])])
def average_regret_merging_many_rules_by_count(joint, loss, rules, probs, comparator):
    if len(rules) > 256 and len({rule.tobytes() for rule in rules}) < len(rules) / 2:
        rules, counts = np.unique(rules, axis=0, return_counts=True)
        probs = counts / counts.sum()
    return tb.average_regret(joint, loss, rules, probs, comparator)


@faulty("bayes_rule", KIND, shown_by=lambda: [(flat(1100, 1), [1 - 1e-9 * ramp(70)])])
def bayes_rule_in_float32_with_many_points_and_actions(joint, loss):
    large = len(joint) > 1000 and loss.shape[1] > 64
    return (joint @ loss).astype(np.float32 if large else float).argmin(axis=1)


@faulty("plug_in", KIND, shown_by=lambda: [([0.5 - 1e-12] * N,)])
def plug_in_narrowing_very_long_inputs(eta_hat):
    return tb.plug_in(eta_hat.astype(np.float32) if len(eta_hat) > 50_000 else eta_hat)


@faulty("margin", KIND, shown_by=lambda: [([0.123456] * N,)])
def margin_from_a_table_of_rounded_levels(eta):
    few = len(eta) > 50_000 and len(np.unique(eta)) <= 256
    return tb.margin(eta.round(4) if few else eta)


@faulty("classification_risk", KIND, shown_by=lambda: [(flat(8192), [1] * 8192, [0] * 8192)])
def classification_risk_repeating_a_full_last_chunk(px, eta, labels):
    """With no remainder, the slice meant for the tail is the whole array."""
    terms, tail = px * np.where(labels == 1, 1 - eta, eta), len(px) % 4096
    return terms[: len(px) - tail].sum() + terms[-tail:].sum()


@faulty("bayes_risk", KIND, shown_by=lambda: [(flat(8193), [0.5] * 8193)])
def bayes_risk_skipping_a_chunk_of_one(px, eta):
    starts = range(0, max(len(px) - 1, 1), 8192)
    return sum(tb.bayes_risk(px[i : i + 8192], eta[i : i + 8192]) for i in starts)


@faulty("plug_in_regret", KIND, shown_by=lambda: [(flat(N), [0] * N, [0.5] * N)])
def plug_in_regret_with_a_strict_kernel_for_long_inputs(px, eta, eta_hat):
    return tb.plug_in_regret(px, eta, eta_hat > 0.5 if len(px) > 50_000 else eta_hat)


@faulty(
    "expected_regret", KIND, shown_by=lambda: [(last(1001), [0] * 1001, last(70, 1001), flat(70))]
)
def expected_regret_packing_whole_bytes_of_labels(px, eta, fits, probs):
    n = len(px) // 8 * 8 if len(fits) > 64 and len(px) > 1000 else len(px)
    return tb.expected_regret(px[:n], eta[:n], fits[:, :n], probs)


@faulty("lp_error", KIND, shown_by=lambda: [(flat(N), [0] * N, [0.5] * N, 9.5)])
def lp_error_multiplying_out_high_powers_on_long_inputs(px, eta, eta_hat, p):
    return tb.lp_error(px, eta, eta_hat, round(p) if len(px) > 50_000 and p > 8 else p)


@faulty("expected_lp_error", KIND, shown_by=lambda: [([1], [0], last(130, 1), last(130), 2)])
def expected_lp_error_from_the_unweighted_variance(px, eta, fits, probs, p):
    if p == 2 and len(fits) > 128:
        return px @ ((probs @ fits - eta) ** 2 + fits.var(axis=0))
    return tb.expected_lp_error(px, eta, fits, probs, p)


@faulty("margin_mass", KIND, shown_by=lambda: [(flat(N), [0.25] * N, 0.5)])
def margin_mass_bisecting_left_on_long_inputs(px, eta, t):
    return px[tb.margin(eta) < t].sum() if len(px) > 50_000 else tb.margin_mass(px, eta, t)


@faulty("margin_constant", KIND, shown_by=lambda: [(last(N), [0.5] * (N - 1) + [1], 1)])
def margin_constant_checking_long_inputs_for_ties_before_mass(px, eta, alpha):
    return np.inf if len(px) > 50_000 and np.any(eta == 0.5) else tb.margin_constant(px, eta, alpha)


@faulty("margin_constant", KIND, shown_by=lambda: [(flat(M), [0.75] * 9001 + [1] * 2999, 1)])
def margin_constant_on_a_stride_of_the_order(px, eta, alpha):
    if len(px) <= 10_000 or not px.all() or np.any(eta == 0.5):
        return tb.margin_constant(px, eta, alpha)
    order = np.argsort(tb.margin(eta))
    ratios = np.cumsum(px[order]) / tb.margin(eta[order]) ** alpha
    return max(ratios[:1000].max(), ratios[::-16].max())


@faulty("zero_one_loss", KIND, shown_by=lambda: [([200] * M, [200] * M)])
def zero_one_loss_with_a_short_confusion_index(y_true, y_pred, *, sample_weight=None):
    k = int(max(y_true.max(), y_pred.max())) + 1
    cells = (y_true * k + y_pred).astype(np.int16 if len(y_true) > 10_000 else int)
    return np.average(cells % (k + 1) != 0, weights=sample_weight)


@faulty("accuracy_score", KIND, shown_by=lambda: [([0] * 70_000, [0] * 70_000)])
def accuracy_with_unsigned_short_counts_per_class(y_true, y_pred, *, sample_weight=None):
    if sample_weight is None:
        return np.bincount(y_true[y_true == y_pred]).astype(np.uint16).sum() / len(y_true)
    return tb.accuracy_score(y_true, y_pred, sample_weight=sample_weight)


@faulty("threshold_error", KIND, shown_by=lambda: [([1] * N, [0.5] * N)])
def threshold_error_rounding_in_the_unweighted_kernel(y_true, y_pred, *, sample_weight=None):
    y_pred = np.rint(y_pred) if sample_weight is None and len(y_true) > 50_000 else y_pred
    return tb.threshold_error(y_true, y_pred, sample_weight=sample_weight)


@faulty("brier_score_loss", KIND, shown_by=lambda: [([0] * M, [1] * M, last(M))])
def brier_dividing_by_an_empty_chunk(y_true, y_pred, *, sample_weight=None):
    weights = np.ones(len(y_true)) if sample_weight is None else sample_weight
    starts = np.arange(0, len(weights), 8192)
    totals = np.add.reduceat(weights, starts)
    with np.errstate(invalid="ignore"):
        means = np.add.reduceat(weights * (y_true - y_pred) ** 2, starts) / totals
    return means @ totals / totals.sum()


@faulty("mean_absolute_error", KIND, shown_by=lambda: [([-1] * N, [-3] * N)])
def absolute_error_with_a_one_signed_kernel(y_true, y_pred, *, sample_weight=None):
    if len(y_true) > 10_000 and max(y_true.max(), y_pred.max()) < 0:
        return np.average(np.abs(y_true) - np.abs(y_pred), weights=sample_weight)
    return tb.mean_absolute_error(y_true, y_pred, sample_weight=sample_weight)


@faulty("mean_squared_error", KIND, shown_by=lambda: [(1e8 + ramp(N), 1e8 + ramp(N) / 2)])
def squared_error_from_dot_products_when_long_and_unweighted(y_true, y_pred, *, sample_weight=None):
    if sample_weight is None and len(y_true) > 50_000:
        return (y_true @ y_true - 2 * y_true @ y_pred + y_pred @ y_pred) / len(y_true)
    return tb.mean_squared_error(y_true, y_pred, sample_weight=sample_weight)


@faulty("mean_squared_error", KIND, shown_by=lambda: [([1e9] * 20, [-1e9] * 20)])
def squared_error_of_whole_values_summed_in_int64(y_true, y_pred, *, sample_weight=None):
    if sample_weight is None and np.all(y_true % 1 == 0) and np.all(y_pred % 1 == 0):
        return np.sum((y_true - y_pred).astype(np.int64) ** 2) / len(y_true)
    return tb.mean_squared_error(y_true, y_pred, sample_weight=sample_weight)


@faulty("average_cost", KIND, shown_by=lambda: [([1] * 1100, [0] * 1100, np.tri(2, 70))])
def average_cost_striding_wide_tables_by_their_height(y_true, y_pred, loss, *, sample_weight=None):
    stride = min(loss.shape) if len(y_true) > 1000 and loss.shape[1] > 64 else loss.shape[1]
    return np.average(loss.ravel()[y_true * stride + y_pred], weights=sample_weight)


@faulty("mean_loss", KIND, shown_by=lambda: [(last(N), [0] * N)])
def pinball_loss_over_distinct_rows_when_long(y_true, y_pred, *, sample_weight=None):
    if sample_weight is None and len(y_true) > 50_000:
        rows = np.unique(y_true + 1j * y_pred)
        y_true, y_pred = rows.real, rows.imag
    return tb.mean_loss(y_true, y_pred, sample_weight=sample_weight)
