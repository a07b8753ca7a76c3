"""The laws that hold each slot to account by itself: its value, its purity, its invariances."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from regretlib.cases.edits import take, twins, with_copy, without_weights
from regretlib.gate.law import Law, equal, register
from regretlib.gate.verdicts import judge
from regretlib.reference.fields import Case, Fields, axis_sizes
from regretlib.targets.faults import Declined, Fault, Undecided
from regretlib.targets.slots import SLOTS


def is_exact(slot: str, f: Any, inputs: Case) -> None:
    judge(f.bindings[slot], inputs)


def is_mean(slot: str, f: Any, inputs: Case) -> None:
    binding = f.bindings[slot]
    rows = without_weights(judge(binding, inputs)[1].inputs)
    if len(rows["y_true"]) == 1:  # one row is its own standard, so alone it checks nothing
        judge(binding, take(binding.fields, rows, "points", np.zeros(2, int)))


def is_sound(slot: str, f: Any, inputs: Case) -> None:
    claim, sharp = judge(f.bindings[slot], inputs)
    if sharp.expected > 0:
        ratios = [*f.ratios, claim / sharp.expected]
        f.ratios = [min(ratios), max(ratios)]


def is_stateless(slot: str, f: Any, inputs: Case) -> None:
    binding = f.bindings[slot]
    first, wanted = judge(binding, inputs)
    for twin in twins(f.dealer, binding.fields, inputs, count=7):
        with suppress(Declined, Undecided):
            judge(binding, twin)
    again = binding.call(wanted.inputs)
    agrees = wanted.is_met_by(again)
    if agrees and slot == "claimed_bound":  # any larger value is sound, but not the same claim
        agrees = again == first or abs(again - first) <= wanted.tolerance(first) < math.inf
    if not agrees:
        message = "answered the same call differently after other calls"
        raise Fault(slot, "state", wanted.inputs, message, again, first)


def is_invariant(slot: str, f: Any, inputs: Case) -> None:
    value = f.answer(slot, inputs)
    for variant in equivalents(f.bindings[slot].fields, inputs):
        with suppress(Declined, Undecided):
            equal(f.answer(slot, variant), value)


def equivalents(fields: Fields, inputs: Case) -> Iterator[Case]:
    """The same problem, written in other ways."""
    sizes = axis_sizes(fields, inputs)
    for axis, size in sizes.items():
        if size > 1:
            yield take(fields, inputs, axis, np.roll(np.arange(size), 1))
    yield with_copy(fields, inputs, "points", 0, halve=True)
    yield with_copy(fields, inputs, "points", sizes["points"] // 2, halve=False)
    if "members" in sizes:
        yield with_copy(fields, inputs, "members", 0, halve=True)


def weighs_as_a_distribution(slot: str, f: Any, inputs: Case) -> None:
    fields = f.bindings[slot].fields
    rows = without_weights(inputs)
    counts = np.arange(len(rows["y_true"])) % 3 + 1
    repeated = f.answer(slot, take(fields, rows, "points", np.arange(len(counts)).repeat(counts)))
    for weights in (counts, counts / 1024, counts * 1000):
        equal(f.answer(slot, rows | {"sample_weight": weights.astype(float)}), repeated)


_VALUE_LAWS = {
    "bayes_rule": ("exact", is_exact, "bayes_rule picks an action of least conditional loss."),
    "mean_loss": ("mean", is_mean, "mean_loss is the weighted mean of its values on single rows."),
    "claimed_bound": ("sound", is_sound, "claimed_bound is never under the sharp bound."),
}
for name, row in SLOTS.items():
    suffix, check, statement = _VALUE_LAWS.get(
        name, ("exact", is_exact, f"{name} has its exact value, to within rounding.")
    )
    has_arrays = bool(row.family.axes)
    share = 4 if has_arrays else 8
    register(Law(f"{name}-{suffix}", statement, (name,), partial(check, name), (), share, "full"))

    statement = f"{name} answers a call in the same way whatever came before it."
    check = partial(is_stateless, name)
    register(Law(f"{name}-stateless", statement, (name,), check, (), 0.25, "medium"))

    if has_arrays and row.returns == "number":
        statement = f"Reordering, relabelling, splitting a point or adding no mass keeps {name}."
        register(
            Law(f"{name}-invariant", statement, (name,), partial(is_invariant, name), (), 0.15)
        )

    if "sample_weight" in row.parameters:
        statement = (
            f"In {name}, whole weights act as repeated rows, and their total does not matter."
        )
        check = partial(weighs_as_a_distribution, name)
        register(Law(f"{name}-weights", statement, (name,), check, (), 0.15))
