"""The catalogue's two lists, the decorators that fill them, and helpers for writing entries."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from . import textbook


@dataclass(frozen=True)
class Entry:
    """One implementation of one slot.

    `options` are the command-line options under which it is judged. `shown_by()` returns fresh
    calls, as dicts of arguments in the slot's order; the last goes wrong once the others have
    been made. A correct entry has the kind "correct" and no `shown_by`.
    """

    name: str
    slot: str
    function: Callable
    kind: str
    options: dict
    shown_by: Callable | None


FAULTY = []
CORRECT = []


def faulty(slot, kind, *, shown_by, **options):
    """Register a fault. For brevity, `shown_by` may give a call as a tuple of plain lists."""
    return _register(
        FAULTY, slot, kind, options, lambda: [_arguments(slot, c, options) for c in shown_by()]
    )


def correct(slot, **options):
    """Register an implementation that the gate must pass."""
    return _register(CORRECT, slot, "correct", options, None)


def _register(entries, slot, kind, options, shown_by):
    def decorate(function):
        name = function.__name__
        if any(entry.name == name for entry in FAULTY + CORRECT):
            raise ValueError(f"two entries are named {name}")
        entries.append(Entry(name, slot, function, kind, options, shown_by))
        return function

    return decorate


def _arguments(slot, call, options):
    """Name a call's arguments and give them the types that a target receives."""
    if not isinstance(call, dict):
        call = dict(zip(inspect.signature(getattr(textbook, slot)).parameters, call, strict=False))
    whole = {"rule", "rules", "comparator", "labels"}
    rows = options.get("rows")
    if slot in ("zero_one_loss", "accuracy_score", "average_cost") or rows == "labels":
        whole |= {"y_true", "y_pred"}
    if slot in ("threshold_error", "brier_score_loss") or rows == "probabilities":
        whole.add("y_true")
    return {
        name: np.array(value, np.int64 if name in whole else np.float64, order="C")
        if np.ndim(value)
        else float(value)
        for name, value in call.items()
    }


def weights_or_ones(y_true, sample_weight):
    return np.ones(len(y_true)) if sample_weight is None else sample_weight


def flat(*shape):
    """The uniform distribution of this shape."""
    return np.full(shape, 1 / np.prod(shape))


def last(*shape):
    """Zeros, but for a one in the last place."""
    values = np.zeros(shape)
    values.flat[-1] = 1
    return values


class LastAnswer:
    """A cache of one entry, so that what it returns depends on recent calls alone."""

    def __init__(self):
        self.key = self.value = None

    def get(self, key, compute):
        if key != self.key:
            self.key, self.value = key, compute()
        return self.value
