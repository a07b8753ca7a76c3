"""Names the well-known other reading that a failing function follows, if there is one."""

from collections.abc import Iterator
from statistics import median

import numpy as np
from msgspec.structs import replace

from ..cases.sizes import PLAIN
from ..cases.supply import BATCH, Supply
from ..judging.limits import FLOAT32, FLOAT64
from ..reference.fields import WHOLE_KINDS, Case
from ..targets.binding import Binding
from ..targets.faults import Declined, Fault, Undecided
from ..targets.settings import Conventions
from ..targets.slots import SLOTS
from .readings import READINGS, Reading
from .verdicts import MeanOfRows, Standard, standard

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
