"""Model-written faults in weighted metrics."""

import numpy as np

from . import textbook as tb
from .registry import faulty, flat, last, weights_or_ones

_running = {"sum": 0.0, "weight": 0.0}


def _one_miss(weights=(0.75, 0.25)):
    return [([0, 1], [0, 0], weights)]


@faulty("zero_one_loss", "weights dropped", shown_by=_one_miss)
def zero_one_loss_unweighted(y_true, y_pred, *, sample_weight=None):
    return np.mean(y_true != y_pred)


@faulty("zero_one_loss", "weights twice", shown_by=_one_miss)
def zero_one_loss_weighted_twice(y_true, y_pred, *, sample_weight=None):
    return np.average(y_true != y_pred, weights=weights_or_ones(y_true, sample_weight) ** 2)


@faulty("zero_one_loss", "integer counts", shown_by=_one_miss)
def zero_one_loss_with_whole_counts(y_true, y_pred, *, sample_weight=None):
    counts = np.bincount(y_true != y_pred, sample_weight, minlength=2).astype(np.int64)
    return counts[1] / counts.sum()


@faulty("zero_one_loss", "batching", shown_by=lambda: [(np.zeros(129), last(129))])
def zero_one_loss_as_mean_of_batch_means(y_true, y_pred, *, sample_weight=None):
    if sample_weight is not None:
        return tb.zero_one_loss(y_true, y_pred, sample_weight=sample_weight)
    wrong = y_true != y_pred
    return np.mean([wrong[i : i + 128].mean() for i in range(0, len(wrong), 128)])


@faulty("zero_one_loss", "narrow type", shown_by=lambda: [([256], [0])])
def zero_one_loss_with_byte_labels(y_true, y_pred, *, sample_weight=None):
    return np.average(y_true.astype(np.uint8) != y_pred.astype(np.uint8), weights=sample_weight)


@faulty("accuracy_score", "row count", shown_by=_one_miss)
def accuracy_over_the_row_count(y_true, y_pred, *, sample_weight=None):
    return np.mean((y_true == y_pred) * weights_or_ones(y_true, sample_weight))


@faulty("accuracy_score", "lone class", shown_by=lambda: [([1], [0])])
def accuracy_encoding_each_side_alone(y_true, y_pred, *, sample_weight=None):
    truth, guess = (np.unique(y, return_inverse=True)[1] for y in (y_true, y_pred))
    return tb.accuracy_score(truth, guess, sample_weight=sample_weight)


@faulty("accuracy_score", "narrow type", shown_by=lambda: [(np.zeros(2**15), np.zeros(2**15))])
def accuracy_counting_in_int16(y_true, y_pred, *, sample_weight=None):
    if sample_weight is None:
        return np.sum(y_true == y_pred, dtype=np.int16) / len(y_true)
    return tb.accuracy_score(y_true, y_pred, sample_weight=sample_weight)


@faulty("accuracy_score", "epsilon", shown_by=lambda: [([0], [0], [1e-12])])
def accuracy_with_floored_total(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    return w @ (y_true == y_pred) / max(w.sum(), 1e-10)


@faulty("accuracy_score", "shortcut", shown_by=lambda: [([1], [2])])
def accuracy_binary_when_the_truth_is(y_true, y_pred, *, sample_weight=None):
    guess = y_pred > 0 if y_true.max() <= 1 else y_pred
    return tb.accuracy_score(y_true, guess, sample_weight=sample_weight)


@faulty("threshold_error", "tie", shown_by=lambda: [([1], [0.5])])
def threshold_error_rounding_half_to_even(y_true, y_pred, *, sample_weight=None):
    return np.average(y_true != np.round(y_pred), weights=sample_weight)


@faulty("threshold_error", "tie", shown_by=lambda: [([1], [0.5])], ties=0)
def threshold_error_forgiving_every_tie(y_true, y_pred, *, sample_weight=None):
    return np.average((2 * y_true - 1) * (y_pred - 0.5) < 0, weights=sample_weight)


@faulty("threshold_error", "batch dependence", shown_by=lambda: [([0, 0], [0, 0.25])])
def threshold_error_rescaling_the_batch(y_true, y_pred, *, sample_weight=None):
    if np.ptp(y_pred) > 0:
        y_pred = (y_pred - y_pred.min()) / np.ptp(y_pred)
    return tb.threshold_error(y_true, y_pred, sample_weight=sample_weight)


@faulty("threshold_error", "mutation", shown_by=lambda: _one_miss([3, 1]))
def threshold_error_normalising_weights_in_place(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    w /= w.sum()
    return w @ (y_true != tb.plug_in(y_pred))


@faulty("brier_score_loss", "lone class", shown_by=lambda: [([1], [0.75])])
def brier_recoding_a_lone_class(y_true, y_pred, *, sample_weight=None):
    return np.average(((y_true > y_true.min()) - y_pred) ** 2, weights=sample_weight)


@faulty("brier_score_loss", "clamp", shown_by=lambda: [([1], [0])])
def brier_clipping_like_log_loss(y_true, y_pred, *, sample_weight=None):
    clipped = np.clip(y_pred, 1e-12, 1 - 1e-12)
    return tb.brier_score_loss(y_true, clipped, sample_weight=sample_weight)


@faulty("brier_score_loss", "state", shown_by=lambda: [([1], [0], [1e12]), ([1], [1])])
def brier_never_reset(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    _running["sum"] += w @ (y_true - y_pred) ** 2
    _running["weight"] += w.sum()
    return _running["sum"] / _running["weight"]


@faulty(
    "brier_score_loss",
    "narrow type",
    shown_by=lambda: [(np.ones(2**16), np.zeros(2**16))],
    precision="float32",
)
def brier_with_half_precision_row_count(y_true, y_pred, *, sample_weight=None):
    errors = ((y_true - y_pred) ** 2).astype(np.float32)
    if sample_weight is None:
        return errors.sum() / np.float16(len(errors))
    return np.average(errors, weights=sample_weight.astype(np.float32))


@faulty("mean_absolute_error", "no absolute value", shown_by=lambda: [([0, 1], [1, 0])])
def absolute_value_of_the_mean_error(y_true, y_pred, *, sample_weight=None):
    return abs(np.average(y_true - y_pred, weights=sample_weight))


@faulty("mean_absolute_error", "large offset", shown_by=lambda: [([1e8 + 1], [1e8])])
def absolute_error_ignoring_close_rows(y_true, y_pred, *, sample_weight=None):
    close = np.isclose(y_true, y_pred, rtol=1e-7, atol=0)
    return np.average(np.where(close, 0, np.abs(y_true - y_pred)), weights=sample_weight)


@faulty("mean_absolute_error", "near-equal", shown_by=lambda: _one_miss([3e-10, 1e-10]))
def absolute_error_dropping_close_weights(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    return np.average(np.abs(y_true - y_pred), weights=None if np.allclose(w, w[0]) else w)


@faulty("mean_absolute_error", "zero mass", shown_by=lambda: _one_miss([0, 1]))
def absolute_error_streaming_from_no_weight(y_true, y_pred, *, sample_weight=None):
    """A running mean divides by the weight so far, which is 0 after a weightless first row."""
    w = weights_or_ones(y_true, sample_weight)
    mean = seen = 0.0
    for weight, error in zip(w.tolist(), np.abs(y_true - y_pred).tolist(), strict=True):
        mean = (seen * mean + weight * error) / (seen + weight)
        seen += weight
    return mean


@faulty("mean_squared_error", "weight inside the power", shown_by=_one_miss)
def squared_error_with_weight_inside(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    return np.sum((w * (y_true - y_pred)) ** 2) / w.sum()


@faulty("mean_squared_error", "cancellation", shown_by=lambda: [([1e9], [1e9 - 1])])
def squared_error_expanded(y_true, y_pred, *, sample_weight=None):
    return np.average(y_true**2 - 2 * y_true * y_pred + y_pred**2, weights=sample_weight)


@faulty("mean_squared_error", "narrow type", shown_by=lambda: [([50_000], [0])])
def squared_error_of_whole_values_in_int32(y_true, y_pred, *, sample_weight=None):
    gap = y_true - y_pred
    if np.array_equal(gap, np.rint(gap)):
        gap = gap.astype(np.int32)
    return np.average(gap * gap, weights=sample_weight)


@faulty("average_cost", "transposed", shown_by=lambda: [([0], [1], [[0, 1], [5, 0]])])
def average_cost_transposed(y_true, y_pred, loss, *, sample_weight=None):
    return np.average(loss[y_pred, y_true], weights=sample_weight)


@faulty("average_cost", "shortcut", shown_by=lambda: [([0], [0], [[1]])])
def average_cost_free_when_all_match(y_true, y_pred, loss, *, sample_weight=None):
    if np.array_equal(y_true, y_pred):
        return 0.0
    return tb.average_cost(y_true, y_pred, loss, sample_weight=sample_weight)


@faulty("average_cost", "two large axes", shown_by=lambda: [([299], [299], last(300, 300))])
def average_cost_with_short_cell_index(y_true, y_pred, loss, *, sample_weight=None):
    cells = (y_true * loss.shape[1] + y_pred).astype(np.uint16)
    return np.average(loss.ravel()[cells], weights=sample_weight)


@faulty("average_cost", "narrow type", shown_by=lambda: [([0] * 256, [0] * 256, flat(1, 1))])
def average_cost_with_byte_confusion_counts(y_true, y_pred, loss, *, sample_weight=None):
    if sample_weight is not None:
        return tb.average_cost(y_true, y_pred, loss, sample_weight=sample_weight)
    counts = np.zeros(loss.shape, np.uint8)
    np.add.at(counts, (y_true, y_pred), 1)
    return np.sum(counts * loss) / len(y_true)
