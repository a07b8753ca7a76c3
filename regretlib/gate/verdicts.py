"""Judges one call of one slot."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from ..cases.edits import take
from ..judging import tolerances
from ..judging.exact import rationals
from ..judging.limits import FLOAT64, LIMITS
from ..reference import formulas
from ..reference.fields import Case, cells
from ..reference.formulas import Array
from ..targets.binding import Binding
from ..targets.faults import Fault, Undecided
from ..targets.settings import Conventions
from ..targets.slots import Slot

MOST_EXACT_CELLS = 150
"""Past this, the formula runs in float64, and the tolerance has room for its error too."""


class Standard:
    """What the answer to `inputs` should be."""

    def __init__(self, slot: Slot, conventions: Conventions, inputs: Case) -> None:
        self.slot, self.conventions, self.inputs = slot, conventions, inputs
        self.exact = cells(inputs) <= MOST_EXACT_CELLS
        self._expected: Any = None

    @property
    def expected(self) -> Any:
        if self._expected is None:  # a law that holds never asks for it
            inputs = rationals(self.inputs) if self.exact else self.inputs
            ties = {"ties": self.conventions.ties} if self.slot.uses_ties else {}
            value = self.slot.formula(**inputs, **ties)
            if self.slot.returns == "number":
                value = float(value)
            self._expected = value.astype(float) if self.slot.returns == "numbers" else value
        return self._expected

    def tolerance(self, size: Any) -> Any:
        own = self.slot.tolerance(LIMITS[self.conventions.precision], size, **self.inputs)
        if self.exact:
            return own
        same = self.conventions.precision == FLOAT64.precision
        return own + (own if same else self.slot.tolerance(FLOAT64, size, **self.inputs))

    def is_met_by(self, got: Any) -> bool:
        expected = self.expected
        if self.slot.returns != "number":
            if (got == expected).all():
                return True
            return not self.wrong_points(got).any()
        if got == expected or (self.slot.name == "claimed_bound" and got > expected):
            return True
        if math.isinf(expected):
            return False
        # No tolerance is smaller than this, which saves working most of them out.
        roundings = tolerances.FEW if self.exact else len(next(iter(self.inputs.values())))
        if abs(got - expected) <= roundings * FLOAT64.roundoff * abs(expected):
            return True
        return bool(abs(got - expected) <= self.tolerance(expected))

    def wrong_points(self, got: Any) -> Any:
        tolerance = self.tolerance(self.expected)
        if self.slot.name != "bayes_rule":
            return ~(abs(got - self.expected) <= tolerance)
        costs = self.inputs["joint"] @ self.inputs["loss"]
        valid = (got >= 0) & (got < costs.shape[1]) & (got % 1 == 0)
        points = np.arange(len(got))
        chosen, best = (points, np.where(valid, got, 0).astype(int)), (points, self.expected)
        return ~valid | (costs[chosen] - costs[best] > tolerance[chosen] + tolerance[best])

    def fault(self, got: Any) -> Fault:
        name, message = self.slot.name, "returned a wrong value"
        if self.slot.returns != "number" and len(got) > 1:
            message += f" at point {self.wrong_points(got).argmax()}"
        if name == "claimed_bound" and not math.isnan(got):
            message = "is under the regret of some problem, so it is no bound"
        tolerance = float(np.max(self.tolerance(self.expected)))
        return Fault(name, "value", self.inputs, message, got, self.expected, tolerance)


class MeanOfRows(Standard):
    """The standard of `mean_loss`: the weighted mean of its own values on single rows."""

    def __init__(self, binding: Binding, inputs: Case) -> None:
        self.losses = _row_losses(binding, inputs["y_true"], inputs["y_pred"])
        # Beyond this size a loss overflows once it is weighted.
        usable = abs(self.losses) < np.finfo(binding.limits.precision).max ** 0.75
        if not usable.all():
            binding.rows_left_out += int((~usable).sum())
            if not inputs.get("sample_weight", usable)[usable].any():  # no weight is left
                raise Undecided
            kept = take(binding.fields, inputs, "points", np.flatnonzero(usable))
            inputs = {n: binding.limits.fit(binding.fields[n], v) for n, v in kept.items()}
            self.losses = self.losses[usable]
        super().__init__(binding.slot, binding.conventions, inputs)
        self._expected = float(formulas.weighted_mean(self.losses, inputs.get("sample_weight")))

    def tolerance(self, size: Any) -> Any:
        return self.slot.tolerance(LIMITS[self.conventions.precision], self.losses, **self.inputs)

    def fault(self, got: Any) -> Fault:
        fault = super().fault(got)
        fault.kind, fault.message = "law", "is not the weighted mean of its values on single rows"
        return fault


def _row_losses(binding: Binding, y_true: Array, y_pred: Array) -> Array:
    losses, unknown = np.empty(len(y_true)), np.ones(len(y_true), bool)
    while unknown[first := unknown.argmax()]:
        same = (y_true == y_true[first]) & (y_pred == y_pred[first])
        losses[same] = _row_loss(binding, y_true.item(first), y_pred.item(first))
        unknown &= ~same
    return losses


@lru_cache(maxsize=8192)
def _row_loss(binding: Binding, y_true: float, y_pred: float) -> Any:
    return binding.call({"y_true": np.array([y_true]), "y_pred": np.array([y_pred])})


def standard(binding: Binding, inputs: Case) -> Standard:
    if binding.slot.name == "mean_loss":
        return MeanOfRows(binding, inputs)
    return Standard(binding.slot, binding.conventions, inputs)


def judge(binding: Binding, inputs: Case) -> tuple[Any, Standard]:
    """Call the slot, and raise a Fault unless its answer is right."""
    wanted = standard(binding, inputs)
    got = binding.call(wanted.inputs)
    if not wanted.is_met_by(got):
        raise wanted.fault(got)
    return got, wanted
