"""torchmetrics on the CPU. Check it with --precision float32 --ties 0."""

import torch
from torchmetrics import MeanMetric, functional


def _mean(values, weights, **options):
    metric = MeanMetric(**options)
    metric.update(values.float(), 1.0 if weights is None else torch.tensor(weights).float())
    return metric.compute()


def mean_absolute_error(y_true, y_pred, *, sample_weight=None):
    return _mean(torch.tensor(y_pred - y_true).abs(), sample_weight)


def mean_squared_error(y_true, y_pred, *, sample_weight=None):
    if sample_weight is not None:
        raise NotImplementedError
    return functional.mean_squared_error(torch.tensor(y_pred).float(), torch.tensor(y_true).float())


def threshold_error(y_true, y_pred, *, sample_weight=None):
    if sample_weight is not None:
        raise NotImplementedError
    return 1 - functional.accuracy(torch.tensor(y_pred).float(), torch.tensor(y_true), "binary")


def unguarded_mean(y_true, y_pred, *, sample_weight=None):
    """Check it with --as mean_absolute_error."""
    return _mean(torch.tensor(y_pred - y_true).abs(), sample_weight, nan_strategy="disable")
