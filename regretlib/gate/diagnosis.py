"""Names the well-known other reading that a failing function follows, if there is one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np
from msgspec.structs import replace

from ..cases.edits import without_weights
from ..cases.sizes import PLAIN
from ..cases.supply import BATCH, Supply
from ..judging.limits import FLOAT32, FLOAT64
from ..reference.fields import WHOLE_KINDS, Case
from ..targets.binding import Binding
from ..targets.faults import Declined, Fault, Undecided
from ..targets.settings import Conventions
from ..targets.slots import SLOTS
from .verdicts import MeanOfRows, Standard, standard


@dataclass(frozen=True)
class Reading:
    slots: str
    text: str
    answers: Callable[[Case], Case | None] = lambda inputs: inputs
    """The call that such a function really answers; None where that cannot be told."""
    undo: Callable[[Any, Case, Any], Any] = lambda got, inputs, expected: got
    """From its answer to the right one."""
    like: str = ""
    """The slot whose value it then has, if not its own."""


def _equal(name: str) -> Callable[[Case], Case]:
    return lambda inputs: inputs | {name: np.full(len(inputs[name]), 1 / len(inputs[name]))}


def _total(inputs: Case, unweighted: float) -> float:
    return float(inputs["sample_weight"].sum()) if "sample_weight" in inputs else unweighted


def _rows(inputs: Case) -> int:
    return len(inputs["y_true"])


def _transposed(inputs: Case) -> Case | None:
    loss = inputs["loss"]
    return inputs | {"loss": loss.T} if loss.shape[0] == loss.shape[1] else None


def _without_factor(inputs: Case) -> Case | None:
    # p = 1 often has a branch of its own.
    return inputs | {"delta": inputs["delta"] / 2 ** inputs["p"]} if inputs["p"] > 1 else None


def _having(parameter: str) -> str:
    return " ".join(name for name, slot in SLOTS.items() if parameter in slot.parameters)


_WEIGHTED = _having("sample_weight")
_SIGNED = "regret excess_risk average_regret"
_REGRETS = "plug_in_regret expected_regret"
_UNNORMALISED = "the weights are not normalised. Divide the weighted sum by the sum of the weights."
_ROOT = "it returns the root of the error. Return the mean of the powers, with no root."
_HALVED = "the margin is halved. Use |2 eta - 1|, not |eta - 1/2|."
_FACTOR = "the factor 2^p is missing. Multiply delta by 2^p."

READINGS = (
    Reading(_WEIGHTED, "the weights are ignored. Use sample_weight.", without_weights),
    Reading(_having("px"), "the weights px are ignored. Weight each point by px.", _equal("px")),
    Reading(_having("probs"), "the weights probs are ignored. Weight by probs.", _equal("probs")),
    Reading(_WEIGHTED, _UNNORMALISED, undo=lambda got, i, _: got / _total(i, 1)),
    Reading(_WEIGHTED, _UNNORMALISED, undo=lambda got, i, _: got / _total(i, _rows(i))),
    Reading(_WEIGHTED, _UNNORMALISED, undo=lambda got, i, _: got * _rows(i) / _total(i, _rows(i))),
    Reading("lp_error expected_lp_error", _ROOT, undo=lambda got, i, _: np.power(got, i["p"])),
    Reading("mean_squared_error brier_score_loss", _ROOT, undo=lambda got, *_: got * abs(got)),
    Reading(
        _having("loss"),
        "the loss table is transposed. Index it as loss[outcome, action].",
        _transposed,
    ),
    Reading(
        f"{_SIGNED} {_REGRETS}",
        "the sign is flipped. Subtract the comparator's risk from the rule's.",
        undo=lambda got, *_: -got,
    ),
    Reading(
        _SIGNED,
        "negative values are clamped to 0. Keep the sign: a rule can beat its comparator.",
        undo=lambda got, _, expected: min(expected, 0) if got == 0 else abs(got),
    ),
    Reading(
        _SIGNED,
        "it returns the absolute value. Keep the sign: a rule can beat its comparator.",
        undo=lambda got, _, expected: -got if expected < 0 else got,
    ),
    Reading(f"margin {_REGRETS}", _HALVED, undo=lambda got, *_: 2 * got),
    Reading("margin_mass", _HALVED, lambda inputs: inputs | {"t": 2 * inputs["t"]}),
    Reading("margin_constant", _HALVED, undo=lambda got, i, _: got / 2 ** i["alpha"]),
    Reading("regret_bound optimal_threshold optimal_bound sharp_bound", _FACTOR, _without_factor),
    Reading("claimed_bound", _FACTOR, _without_factor, like="optimal_bound"),
    Reading("claimed_bound", _FACTOR, _without_factor, like="sharp_bound"),
    Reading(
        "zero_one_loss accuracy_score threshold_error classification_risk",
        "it returns one minus the right value. Accuracy and error are swapped.",
        undo=lambda got, *_: 1 - got,
    ),
)
_AS_IT_IS = Reading("", "")


def diagnose(binding: Binding, fault: Fault, supply: Supply) -> str | None:
    if fault.kind not in ("value", "law", "exception", "shape"):
        return None
    own = binding.conventions
    cases = [fault.inputs, *supply.small(binding.family, binding.limits, BATCH)]
    for reading in READINGS:
        if binding.slot.name in reading.slots.split() and _explains(binding, reading, own, cases):
            return reading.text

    other = replace(own, ties=1 - own.ties)
    ties = f"ties go to {other.ties}. If that is meant, pass --ties {other.ties}."
    if binding.slot.uses_ties and _explains(binding, _AS_IT_IS, other, cases):
        return ties
    if own.precision == "float64" and fault.kind in ("value", "law"):
        accuracy = "it has float32 accuracy. If that is meant, pass --precision float32."
        if _works_in_float32(binding, own, cases, supply):
            return accuracy
        if binding.slot.uses_ties and _works_in_float32(binding, other, cases, supply):
            return f"{ties} Also, {accuracy}"
    return None


def _verdicts(
    binding: Binding, reading: Reading, conventions: Conventions, cases: list[Case]
) -> Iterator[tuple[bool, bool]]:
    """For each case that tells: whether the answer fits the reading, and whether it is right."""
    for case in cases:
        inputs = binding.slot.inputs(case)
        if reading.answers(inputs) is None:
            continue
        try:
            right = standard(binding, inputs)
            got = binding.call(right.inputs)
            answered = reading.answers(right.inputs) or inputs
            if isinstance(right, MeanOfRows):
                read = standard(binding, answered)
                read.conventions = conventions
            else:
                read = Standard(SLOTS[reading.like or binding.slot.name], conventions, answered)
        except (Declined, Undecided):
            continue
        except Fault:
            yield False, False
            continue
        yield read.is_met_by(reading.undo(got, right.inputs, read.expected)), right.is_met_by(got)


def _explains(binding: Binding, reading: Reading, how: Conventions, cases: list[Case]) -> bool:
    explains_a_failure = False
    for fits, is_right in _verdicts(binding, reading, how, cases):
        if not fits:
            return False
        explains_a_failure |= not is_right
    return explains_a_failure


def _works_in_float32(
    binding: Binding, conventions: Conventions, cases: list[Case], supply: Supply
) -> bool:
    """Passing in float32 is not enough: so does a fault that shows only outside its ranges."""
    narrow = list(supply.small(binding.family, FLOAT32, BATCH))
    single = replace(conventions, precision="float32")
    if not all(fits for fits, _ in _verdicts(binding, _AS_IT_IS, single, narrow)):
        return False

    def rounded(inputs: Case) -> Case:
        whole = {name for name in inputs if binding.fields[name].kind in WHOLE_KINDS}
        return {n: v if n in whole else FLOAT32.snap(v) for n, v in inputs.items()}

    if _explains(binding, Reading("", "", rounded), conventions, cases):
        return True
    errors = list(_ordinary_errors(binding, conventions, supply))
    return bool(errors) and median(errors) > FLOAT32.roundoff / 100


def _ordinary_errors(binding: Binding, conventions: Conventions, supply: Supply) -> Iterator[float]:
    d = supply.dealer("ordinary", FLOAT64)
    for weights in ("as drawn", "omitted") * 15:  # a target may decline either
        d.mood = (weights, "few classes", *PLAIN, "ordinary")
        case = binding.family.deal(d, dict.fromkeys(binding.family.axes, 3))
        try:
            right = standard(binding, binding.slot.inputs(case))
            got = binding.call(right.inputs)
        except (Declined, Undecided, Fault):
            continue
        right.conventions = conventions
        if (size := np.max(abs(right.expected))) not in (0, 1):
            yield float(np.max(abs(got - right.expected)) / size)
