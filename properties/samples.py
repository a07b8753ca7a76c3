"""A weighted sample is a finite distribution, so the metrics agree with risks and each other."""

from typing import Any

import numpy as np

from regretlib.cases.families import COSTS, LABELS, PROBABILITIES
from regretlib.gate.law import equal, law
from regretlib.reference.formulas import Array


@law("sample-is-distribution", "average_cost risk", COSTS)
def is_distribution(f: Any, y_true: Array, y_pred: Array, loss: Array, sample_weight: Any) -> None:
    """Average cost is the risk under the sample's own distribution."""
    weights = sample_weight if sample_weight is not None else loss[y_true, y_pred] * 0 + 1
    joint = (weights / weights.sum())[:, None] * (y_true[:, None] == np.arange(len(loss)))
    cost = f.average_cost(y_true, y_pred, loss, sample_weight=sample_weight)
    equal(cost, f.risk(joint, loss, y_pred))


@law("sample-zero-one-cost", "zero_one_loss average_cost", LABELS)
def zero_one_cost(f: Any, y_true: Array, y_pred: Array, sample_weight: Any) -> None:
    """Zero-one loss is the average cost under the zero-one table."""
    table = 1 - np.eye(max(y_true.max(), y_pred.max()) + 1)
    cost = f.average_cost(y_true, y_pred, table, sample_weight=sample_weight)
    equal(f.zero_one_loss(y_true, y_pred, sample_weight=sample_weight), cost)


@law("sample-accuracy", "accuracy_score zero_one_loss", LABELS)
def accuracy(f: Any, y_true: Array, y_pred: Array, sample_weight: Any) -> None:
    """Accuracy and zero-one loss add up to 1."""
    loss = f.zero_one_loss(y_true, y_pred, sample_weight=sample_weight)
    equal(f.accuracy_score(y_true, y_pred, sample_weight=sample_weight), 1 - loss)


@law("sample-threshold", "threshold_error zero_one_loss plug_in", PROBABILITIES)
def threshold(f: Any, y_true: Array, y_pred: Array, sample_weight: Any) -> None:
    """Threshold error is the zero-one loss of the plug-in rule."""
    loss = f.zero_one_loss(y_true, f.plug_in(y_pred), sample_weight=sample_weight)
    equal(f.threshold_error(y_true, y_pred, sample_weight=sample_weight), loss)


@law("sample-brier", "brier_score_loss mean_squared_error", PROBABILITIES)
def brier(f: Any, y_true: Array, y_pred: Array, sample_weight: Any) -> None:
    """The Brier score is the mean squared error of the probabilities."""
    reals = y_true + 0 * y_pred, 1 * y_pred  # new arrays, which get the range check of reals
    error = f.mean_squared_error(*reals, sample_weight=sample_weight)
    equal(f.brier_score_loss(y_true, y_pred, sample_weight=sample_weight), error)
