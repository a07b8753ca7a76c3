"""A target as laws see it: `f.risk(joint, loss, rule)` is the answer, give or take rounding."""

import math
from functools import partial
from typing import Any

import numpy as np
from flint import arb

from ..cases.dealer import Dealer
from ..reference.fields import WHOLE_KINDS, Case
from ..targets.binding import Binding
from ..targets.faults import Fault, Undecided
from .law import Law, Violation
from .verdicts import Standard, judge, standard


class Probe:
    def __init__(self, law: Law, bindings: dict[str, Binding], dealer: Dealer) -> None:
        self.law, self.bindings, self.dealer = law, bindings, dealer
        self.ties = next((b.conventions.ties for b in bindings.values() if b.slot.uses_ties), 1)
        self.ratios: list[float] = []
        """The least and the largest ratio of a claimed bound to the sharp one."""
        self._case: Case = {}
        self._answers: list[tuple[Any, Standard]] = []

    def check(self, case: Case) -> None:
        """Raise a Fault at the slot that breaks the law, if one does."""
        self._case, self._answers = case, []
        try:
            self.law.check(self, case)
        except Undecided:
            self._judge_answers()  # a wrong one may be why the law cannot go on
            raise
        except Violation as violation:
            self._judge_answers()
            left, right = map(float, violation.args)
            message = "breaks the law, though each of its answers is right by itself"
            wanted = self._answers[0][1]
            raise Fault(wanted.slot.name, "law", wanted.inputs, message, left, right) from None

    def _judge_answers(self) -> None:
        for got, wanted in self._answers:
            if not wanted.is_met_by(got):
                raise wanted.fault(got) from None

    def __getattr__(self, slot: str) -> Any:
        return partial(self._by_position, slot)

    def _by_position(self, slot: str, *values: Any, sample_weight: Any = None) -> Any:
        inputs = dict(zip(self.bindings[slot].slot.parameters, values, strict=False))
        if sample_weight is not None:
            inputs["sample_weight"] = sample_weight
        return self.answer(slot, inputs)

    def answer(self, slot: str, inputs: Case) -> Any:
        binding = self.bindings[slot]
        inputs = {name: self._in_range(binding, name, value) for name, value in inputs.items()}
        if binding.slot.returns == "labels":  # they become arguments, so they must be right
            got, wanted = judge(binding, inputs)
            self._answers.append((got, wanted))
            return got.astype(np.int64)
        wanted = standard(binding, inputs)
        got = binding.call(wanted.inputs)
        self._answers.append((got, wanted))
        single = binding.slot.returns == "number"
        if not (math.isfinite(got) if single else np.isfinite(got).all()):
            self._judge_answers()
            if got == wanted.expected:
                return got
            raise Undecided
        # Twice the tolerance: the law's own derived arguments were rounded too.
        radius = 2 * wanted.tolerance(got)
        if math.isinf(radius):
            raise Undecided
        return arb(got, radius) if single else np.array([arb(item, radius) for item in got])

    def _in_range(self, binding: Binding, name: str, value: Any) -> Any:
        """A law may derive any argument, but the target sees only those that it must handle."""
        if value is self._case.get(name):
            return value
        field = binding.fields[name]
        if field.kind not in WHOLE_KINDS:
            value = binding.limits.snap(value.astype(float) if field.axes else float(value))
        if not binding.limits.admits(field, value):
            raise Undecided
        return value
