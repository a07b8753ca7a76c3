"""Model-written implementations, faulty and correct, that measure the gate's power and fairness."""

from . import (
    correct_bounds,
    correct_classification,
    correct_decisions,
    correct_metrics,
    faulty_bounds,
    faulty_classes,
    faulty_classification,
    faulty_errors,
    faulty_mean_losses,
    faulty_metrics,
    faulty_risks,
)
from .registry import CORRECT, FAULTY

__all__ = [
    "CORRECT",
    "FAULTY",
    "correct_bounds",
    "correct_classification",
    "correct_decisions",
    "correct_metrics",
    "faulty_bounds",
    "faulty_classes",
    "faulty_classification",
    "faulty_errors",
    "faulty_mean_losses",
    "faulty_metrics",
    "faulty_risks",
]
