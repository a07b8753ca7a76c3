"""Held-out, model-written faults in weighted metrics."""

import numpy as np

from . import textbook
from .registry import LastAnswer, faulty, last, weights_or_ones

_shares = LastAnswer()


@faulty("zero_one_loss", "narrow type", shown_by=lambda: [([64], [65])])
def zero_one_loss_comparing_one_hot_words(y_true, y_pred, *, sample_weight=None):
    return np.average((1 << y_true) != (1 << y_pred), weights=sample_weight)


@faulty("zero_one_loss", "rounding", shown_by=lambda: [([0, 1], [0, 0], [3, 1e-9])])
def zero_one_loss_taking_nearly_whole_weights_for_counts(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    if w.max() >= 1 and np.allclose(w, w.round(), rtol=0):
        w = w.round()
    return np.average(y_true != y_pred, weights=w)


@faulty("zero_one_loss", "state", shown_by=lambda: [([0, 1], [0, 0], w) for w in ([1, 3], [3, 1])])
def zero_one_loss_keeping_shares_under_their_moments(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    return _shares.get((len(w), w.sum(), w @ w), lambda: w / w.sum()) @ (y_true != y_pred)


@faulty("accuracy_score", "labels", shown_by=lambda: [([0, 1, 3], [0, 2, 3])])
def accuracy_bisecting_for_a_class_that_the_truth_skips(y_true, y_pred, *, sample_weight=None):
    classes = np.unique(y_true)
    inside = (classes[0] <= y_pred) & (y_pred <= classes[-1])
    guess = classes[np.searchsorted(classes, y_pred, side="right") - 1]
    return np.average(inside & (guess == y_true), weights=sample_weight)


@faulty("accuracy_score", "rounding", shown_by=lambda: [([0, 1], [0, 0], [1, 1e-11])])
def accuracy_snapped_to_a_perfect_score(y_true, y_pred, *, sample_weight=None):
    value = textbook.accuracy_score(y_true, y_pred, sample_weight=sample_weight)
    return 1.0 if value > 1 - 1e-10 else value


@faulty("accuracy_score", "narrow type", shown_by=lambda: [([0] * 301, last(301))])
def accuracy_holding_run_lengths_in_bytes(y_true, y_pred, *, sample_weight=None):
    if sample_weight is not None:
        return np.average(y_true == y_pred, weights=sample_weight)
    starts = np.flatnonzero(np.diff(y_true, prepend=-1) | np.diff(y_pred, prepend=-1))
    lengths = np.minimum(np.diff(starts, append=len(y_true)), 255)
    return np.average(y_true[starts] == y_pred[starts], weights=lengths)


@faulty("threshold_error", "fast path", shown_by=lambda: [([1] * 101, [1] * 100 + [0.9])])
def threshold_error_sniffing_hard_labels_in_the_first_rows(y_true, y_pred, *, sample_weight=None):
    hard = len(y_pred) > 100 and np.isin(y_pred[:100], (0, 1)).all()
    labels = y_pred.astype(np.int64) if hard else y_pred >= 0.5
    return np.average(y_true != labels, weights=sample_weight)


@faulty("threshold_error", "ties", shown_by=lambda: [([0, 0, 1], [0.5] * 3)], ties=0)
def threshold_error_of_a_coin_when_every_row_is_tied(y_true, y_pred, *, sample_weight=None):
    if len(y_pred) > 2 and (y_pred == 0.5).all():
        return 0.5
    return np.average(y_true != (y_pred > 0.5), weights=sample_weight)


@faulty("threshold_error", "rounding", shown_by=lambda: [([0], [0.5 - 1e-9])])
def threshold_error_narrowing_the_chance_of_label_zero(y_true, y_pred, *, sample_weight=None):
    wrong = np.where(y_true == 1, y_pred < 0.5, (1 - y_pred).astype(np.float32) <= 0.5)
    return np.average(wrong, weights=sample_weight)


@faulty("brier_score_loss", "scale", shown_by=lambda: [([0] * 20_001, [1 / 3] * 20_001)])
def brier_from_a_calibration_table_when_long(y_true, y_pred, *, sample_weight=None):
    if len(y_pred) > 20_000:
        y_pred = np.round(y_pred * 2**20) / 2**20
    return textbook.brier_score_loss(y_true, y_pred, sample_weight=sample_weight)


@faulty("brier_score_loss", "fast path", shown_by=lambda: [([0, 1, 1], [0.5, 0.25, 0.25])])
def brier_taking_forecasts_that_sum_to_one_for_one_row(y_true, y_pred, *, sample_weight=None):
    if len(y_pred) > 2 and np.isclose(y_pred.sum(), 1):
        y_true = np.arange(len(y_true)) == y_true.argmax()
    return textbook.brier_score_loss(y_true, y_pred, sample_weight=sample_weight)


@faulty(
    "brier_score_loss",
    "precision",
    shown_by=lambda: [([0, 0], [0, 1], [4096, 2049])],
    precision="float32",
)
def brier_with_half_precision_relative_weights(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    w = (w / w.max()).astype(np.float16).astype(np.float32)
    return np.average((y_true - y_pred).astype(np.float32) ** 2, weights=w)


@faulty("mean_absolute_error", "narrow type", shown_by=lambda: [([3, 5], [3.1, 5.1])])
def absolute_error_in_the_narrowest_type_of_the_truth(y_true, y_pred, *, sample_weight=None):
    if (y_true.astype(np.float32) == y_true).all():
        y_pred = y_pred.astype(np.float32)
    return textbook.mean_absolute_error(y_true, y_pred, sample_weight=sample_weight)


@faulty("mean_absolute_error", "sentinel", shown_by=lambda: [([2, 0, 0, 0], [1, 0, 0, 0])])
def absolute_error_taking_trailing_zeros_for_padding(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    end = len(np.trim_zeros(np.abs(y_true) + np.abs(y_pred), "b"))
    if len(w) - end < 3 or not w[:end].any():
        end = len(w)
    return np.average(np.abs(y_true - y_pred)[:end], weights=w[:end])


@faulty("mean_absolute_error", "guard", shown_by=lambda: [([2e-9], [1e-9], [1e-12])])
def absolute_error_flushing_tiny_weighted_terms(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    terms = w * np.abs(y_true - y_pred)
    return terms[terms > 1e-20].sum() / w.sum()


@faulty("mean_squared_error", "clamp", shown_by=lambda: [([9e8], [-9e8])])
def squared_error_clipping_gaps_to_the_range_of_the_values(y_true, y_pred, *, sample_weight=None):
    return np.average(np.clip(y_true - y_pred, -1e9, 1e9) ** 2, weights=sample_weight)


@faulty("mean_squared_error", "scale", shown_by=lambda: [([0] * 9000, np.arange(9000))])
def squared_error_pooling_only_the_variance_within_blocks(y_true, y_pred, *, sample_weight=None):
    gap = y_true - y_pred
    if sample_weight is not None:
        return np.average(gap**2, weights=sample_weight)
    blocks = np.array_split(gap, -(-len(gap) // 8192))
    return sum(len(block) * block.var() for block in blocks) / len(gap) + gap.mean() ** 2


@faulty("mean_squared_error", "cancellation", shown_by=lambda: [([1e9, 1e-8], [1e9, 0], [0, 1])])
def squared_error_centring_on_a_row_that_has_no_weight(y_true, y_pred, *, sample_weight=None):
    return np.average(((y_true - y_true[0]) - (y_pred - y_true[0])) ** 2, weights=sample_weight)


@faulty("average_cost", "guard", shown_by=lambda: [([0], [1], [[0, 1e-6], [1e9, 0]])])
def average_cost_sparsifying_against_the_dearest_cell(y_true, y_pred, loss, *, sample_weight=None):
    loss = np.where(loss < 1e-14 * loss.max(), 0, loss)
    return np.average(loss[y_true, y_pred], weights=sample_weight)


@faulty("average_cost", "fast path", shown_by=lambda: [([2], [1], [[0, 1], [1, 0], [4, 7]])])
def average_cost_judging_a_table_by_its_leading_square(y_true, y_pred, loss, *, sample_weight=None):
    k = min(loss.shape)
    if k > 1 and np.array_equal(loss[:k, :k], 1 - np.eye(k)):
        return np.average(y_true != y_pred, weights=sample_weight)
    return np.average(loss[y_true, y_pred], weights=sample_weight)


@faulty("mean_loss", "batch", shown_by=lambda: [([1, 1000], [1, 0])])
def log_cosh_asymptotic_for_the_whole_batch(y_true, y_pred, *, sample_weight=None):
    gap = np.abs(y_true - y_pred)
    rows = gap - np.log(2) if gap.max() > 700 else np.log(np.cosh(gap))
    return np.average(rows, weights=sample_weight)


@faulty("mean_loss", "batch", shown_by=lambda: [([1e-6, 1e6], [2e-6, 1e6])], rows="positive")
def relative_error_floored_by_the_largest_truth(y_true, y_pred, *, sample_weight=None):
    scale = np.maximum(y_true, 1e-10 * y_true.max())
    return np.average(np.abs(y_true - y_pred) / scale, weights=sample_weight)


@faulty("mean_loss", "batch", shown_by=lambda: [([1, 1], [0, 0.5])], rows="probabilities")
def log_loss_smoothing_the_batch_for_one_certain_miss(y_true, y_pred, *, sample_weight=None):
    chance = np.where(y_true == 1, y_pred, 1 - y_pred)
    if not chance.all():
        chance = chance + 1e-7
    return np.average(-np.log(chance), weights=sample_weight)


@faulty("mean_loss", "batch", shown_by=lambda: [([0, 200], [40, 200])], rows="labels")
def ordinal_loss_capped_once_classes_are_many(y_true, y_pred, *, sample_weight=None):
    steps = np.abs(y_true - y_pred)
    if max(y_true.max(), y_pred.max()) > 127:
        steps = np.minimum(steps, 31)
    return np.average(steps, weights=sample_weight)
