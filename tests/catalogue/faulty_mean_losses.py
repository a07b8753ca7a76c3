"""Model-written metrics that are no weighted mean of their own values on single rows."""

import numpy as np

from . import textbook as tb
from .registry import faulty, last


@faulty("mean_loss", "not a mean", shown_by=lambda: [([0, 0], [0, 2])])
def root_mean_squared_error(y_true, y_pred, *, sample_weight=None):
    return np.sqrt(tb.mean_squared_error(y_true, y_pred, sample_weight=sample_weight))


@faulty("mean_loss", "not a mean", shown_by=lambda: [([0, 0, 1], [0, 0, 0])], rows="labels")
def balanced_error_rate(y_true, y_pred, *, sample_weight=None):
    w = np.ones(len(y_true)) if sample_weight is None else sample_weight
    totals, misses = np.bincount(y_true, w), np.bincount(y_true, w * (y_true != y_pred))
    return np.mean(misses[totals > 0] / totals[totals > 0])


@faulty("mean_loss", "not a mean", shown_by=lambda: [([1, 3], [2, 3])], rows="positive")
def percentage_error_as_a_ratio_of_sums(y_true, y_pred, *, sample_weight=None):
    error = tb.mean_absolute_error(y_true, y_pred, sample_weight=sample_weight)
    return error / np.average(y_true, weights=sample_weight)


@faulty(
    "mean_loss", "row count", shown_by=lambda: [([1, 1], [0.5, 0.5], [3, 1])], rows="probabilities"
)
def log_loss_over_the_row_count(y_true, y_pred, *, sample_weight=None):
    losses = -np.log(np.maximum(np.where(y_true == 1, y_pred, 1 - y_pred), 1e-15))
    return np.mean(losses if sample_weight is None else losses * sample_weight)


@faulty("mean_loss", "batch dependence", shown_by=lambda: [([0, 0], [0, 2])])
def squared_error_guessing_at_logits(y_true, y_pred, *, sample_weight=None):
    if y_pred.min() < 0 or y_pred.max() > 1:
        y_pred = (1 + np.tanh(y_pred / 2)) / 2
    return tb.mean_squared_error(y_true, y_pred, sample_weight=sample_weight)


@faulty("mean_loss", "clamp", shown_by=lambda: [(np.zeros(1000), last(1000))])
def absolute_error_winsorised_when_large(y_true, y_pred, *, sample_weight=None):
    errors = np.abs(y_true - y_pred)
    ceiling = np.sort(errors)[-1 - len(errors) // 1000]
    return np.average(np.minimum(errors, ceiling), weights=sample_weight)


@faulty("mean_loss", "epsilon", shown_by=lambda: [([1, 1], [0, 0], [1e-12, 1e-12])])
def pinball_loss_with_padded_total(y_true, y_pred, *, sample_weight=None):
    mean = tb.mean_loss(y_true, y_pred, sample_weight=sample_weight)
    return mean if sample_weight is None else mean / (1 + 1e-15 / sample_weight.sum())


@faulty("mean_loss", "batching", shown_by=lambda: [(np.zeros(2**14 + 1), last(2**14 + 1))])
def pinball_loss_on_a_subsample(y_true, y_pred, *, sample_weight=None):
    if sample_weight is None and len(y_true) > 2**14:
        return tb.mean_loss(y_true[::2], y_pred[::2])
    return tb.mean_loss(y_true, y_pred, sample_weight=sample_weight)
