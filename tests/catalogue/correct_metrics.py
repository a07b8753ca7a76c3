"""Correct routes to the weighted metrics, and true weighted means of other losses."""

import math

import numpy as np

from . import textbook as tb
from .registry import correct, weights_or_ones


@correct("zero_one_loss")
def zero_one_loss_as_one_minus_accuracy(y_true, y_pred, *, sample_weight=None):
    return 1 - tb.accuracy_score(y_true, y_pred, sample_weight=sample_weight)


@correct("accuracy_score")
def accuracy_left_to_right(y_true, y_pred, *, sample_weight=None):
    right = total = 0.0
    hits = (y_true == y_pred).tolist()
    for hit, weight in zip(hits, weights_or_ones(y_true, sample_weight).tolist(), strict=True):
        right += hit * weight
        total += weight
    return right / total


@correct("threshold_error")
def threshold_error_from_both_kinds_of_miss(y_true, y_pred, *, sample_weight=None):
    cells = np.bincount(2 * y_true + (y_pred >= 0.5), sample_weight, minlength=4)
    return (cells[1] + cells[2]) / cells.sum()


@correct("threshold_error", ties=0, precision="float32")
def threshold_error_in_float32_with_ties_to_zero(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight).astype(np.float32)
    return 1 - w[(y_pred.astype(np.float32) > 0.5) == y_true].sum() / w.sum()


@correct("brier_score_loss")
def brier_over_both_classes(y_true, y_pred, *, sample_weight=None):
    gaps = np.eye(2)[y_true] - np.stack([1 - y_pred, y_pred], axis=1)
    return np.average((gaps**2).sum(axis=1), weights=sample_weight) / 2


@correct("mean_absolute_error")
def absolute_error_in_weighted_batches(y_true, y_pred, *, sample_weight=None):
    w, starts = weights_or_ones(y_true, sample_weight), np.arange(0, len(y_true), 128)
    sums = np.add.reduceat(w * np.abs(y_true - y_pred), starts)
    return [math.fsum(sums) / math.fsum(w)]


@correct("mean_squared_error")
def squared_error_as_a_squared_norm(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight)
    return np.linalg.norm(np.sqrt(w / w.sum()) * (y_true - y_pred)) ** 2


@correct("mean_squared_error", precision="float32")
def squared_error_in_float32(y_true, y_pred, *, sample_weight=None):
    w = weights_or_ones(y_true, sample_weight).astype(np.float32)
    return (w / w.sum()) @ (y_true.astype(np.float32) - y_pred.astype(np.float32)) ** 2


@correct("average_cost")
def average_cost_from_the_confusion_table(y_true, y_pred, loss, *, sample_weight=None):
    cells = np.bincount(y_true * loss.shape[1] + y_pred, sample_weight, minlength=loss.size)
    return np.array(cells / cells.sum() @ loss.ravel())


@correct("mean_loss")
def negated_product(y_true, y_pred, *, sample_weight=None):
    """Rows of both signs, which cancel."""
    return np.average(-y_true * y_pred, weights=sample_weight)


@correct("mean_loss", rows="labels")
def ordinal_distance(y_true, y_pred, *, sample_weight=None):
    return np.average(np.abs(y_true - y_pred), weights=sample_weight)


@correct("mean_loss", rows="probabilities")
def unclipped_log_loss(y_true, y_pred, *, sample_weight=None):
    """Infinite where a certain prediction is wrong."""
    return np.average(-np.log(np.where(y_true == 1, y_pred, 1 - y_pred)), weights=sample_weight)


@correct("mean_loss", rows="positive")
def log_ratio(y_true, y_pred, *, sample_weight=None):
    return np.average(np.log(y_pred / y_true), weights=sample_weight)
