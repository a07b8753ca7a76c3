"""The default gate reaches the whole stated range in every run, and nothing outside it."""

import math
from collections import defaultdict

import numpy as np
import pytest

from regretlib.cases.supply import BATCH, Supply
from regretlib.cases.values import NUMERIC_ESTIMATES
from regretlib.gate.law import all_laws
from regretlib.gate.runner import EXAMPLES, Runner
from regretlib.judging.limits import LIMITS
from regretlib.reference.fields import WHOLE_KINDS, axis_sizes
from regretlib.targets.slots import SLOTS

from ..benchmark.trials import bind
from ..catalogue import textbook

RANGES = {
    "mass": (0.99e-15, 1),
    "loss": (1e-9, 1e9),
    "real": (1e-9, 1e9),
    "unit": (1e-15, 1),
    "C": (1, 1e9),
    "alpha": (1 / 16, 16),
    "p": (1, 16),
    "delta": (1e-30, 1),
    "t": (1e-12, 1),
}


def complaints(binding, inputs):
    sizes = axis_sizes(binding.fields, inputs)
    if math.prod(sizes.values()) > 1e6 or any(n > 300 for a, n in sizes.items() if a != "points"):
        yield sizes
    for name, value in inputs.items():
        kind = binding.fields[name].kind
        if np.ndim(value):
            dtype = np.int64 if kind in WHOLE_KINDS else np.float64
            if not (value.dtype == dtype and value.flags.c_contiguous and value.flags.writeable):
                yield name, "layout"
        elif type(value) is not float:
            yield name, "type"
        if kind == "weight" and 0.999e-12 < value.sum() < 1.001e12:
            kind, value = "mass", value / value.sum()
        if kind not in WHOLE_KINDS:
            low, high = RANGES[kind]
            nonzero = (
                np.abs(value)[np.nonzero(value)] if np.ndim(value) else np.array([value or low])
            )
            if not np.all((low <= nonzero) & (nonzero <= high)):
                yield name, "range"
    if not binding.limits.admits_case(binding.fields, inputs):
        yield "limits"


@pytest.mark.parametrize("precision", LIMITS)
def test_no_call_leaves_the_range(precision):
    found = []

    def spy(name):
        def function(*values, **weights):
            inputs = dict(zip(SLOTS[name].parameters, values, strict=False), **weights)
            found.extend((name, complaint) for complaint in complaints(bindings[name], inputs))
            return getattr(textbook, name)(*values, **weights)

        return function

    bindings = {name: bind(name, spy(name), precision=precision) for name in SLOTS}
    runner = Runner(bindings, Supply(1), EXAMPLES)
    outcomes = [runner.run(law) for law in all_laws().values()]
    assert all(outcome.result.cases and not outcome.failure for outcome in outcomes)
    assert not found


def features(fields, case):
    sizes = axis_sizes(fields, case)
    for axis, size in sizes.items():
        yield from (f"{axis} = {n}" for n in (1, 2, 129, 256, 300, 2**16, 100_000) if size == n)
    if sizes.get("outcomes", 1) > 1 and sizes.get("actions", 1) > 1:
        yield "square" if sizes["outcomes"] == sizes["actions"] else "oblong"
    if sum(size > 128 for size in sizes.values()) > 1:
        yield "two large axes"
    for name, value in case.items():
        kind, flat = fields[name].kind, np.ravel(value)
        if kind == "weight":
            yield from (
                f"total = {end}" for end in (1e-12, 1e12) if np.isclose(flat.sum() / end, 1)
            )
        if len(flat) > 500:
            continue
        marks = {"unit": (0.5, np.nextafter(0.5, 0), np.nextafter(0.5, 1)), "p": (2,)}
        for mark in (0, *RANGES.get(kind, ()), *marks.get(kind, ())):
            near = np.isclose(flat, mark, rtol=0.02 if kind == "mass" else 0, atol=0)
            yield from [f"{name} = {mark}"] * bool(near.any())
        if kind == "p":
            yield from (f"p near {n}" for n in (1, 2) if 0 < abs(value - n) < 1e-9)
        if kind == "unit" and len(flat) > 1:
            yield from [f"{name} duplicates"] * (len(set(flat)) < len(flat))
            yield from [f"{name} mirrored"] * bool(set(flat[flat < 0.5]) & set(1 - flat))
        if name in ("eta_hat", "fits"):
            flipped = (value == np.nextafter(0.5, 0)) & (case["eta"] > 0.75)
            yield from [f"{name} wrong by one float"] * bool(flipped.any())
        if kind in ("label", "index") and flat.max() > 255:
            yield f"{name} past a byte"
    if "y_true" in case and "sample_weight" not in case:
        yield "unweighted" + " at length" * (sizes["points"] > 2**16)
    if "delta" in case and case["p"] > 1 and case["delta"] > 0:
        C, alpha, p, delta = (case[name] for name in ("C", "alpha", "p", "delta"))
        share = math.log(2**p * delta) + p / alpha * math.log(C)
        border = math.log((alpha + p ** (-(alpha + 1) / (p - 1))) / (alpha + p))
        yield "top regime" if share >= 0 else "middle regime" if share > border else "low regime"
        yield "capped" if 2**p * (p - 1) * delta > C * (alpha + 1) else "uncapped"


def wanted(fields):
    axes = {axis for field in fields.values() for axis in field.axes}
    for axis in axes:
        sizes = (1, 2, 129, 256, *((2**16, 100_000) if axis == "points" else (300,)))
        yield from (f"{axis} = {size}" for size in sizes)
    yield from ["square", "oblong"] * ("actions" in axes) + ["two large axes"] * (len(axes) > 1)
    for name, field in fields.items():
        kind = field.kind
        yield from (f"{name} = {end}" for end in RANGES.get(kind, ()))
        yield from [f"{name} = 0"] * (kind not in ("C", "alpha", "p", "t"))
        yield from [f"{name} wrong by one float"] * (name in ("eta_hat", "fits"))
        yield from {
            "unit": [f"{name} = {m}" for m in (0.5, np.nextafter(0.5, 0), np.nextafter(0.5, 1))]
            + [f"{name} duplicates", f"{name} mirrored"],
            "p": ["p = 2", "p near 1", "p near 2"],
            "weight": ["total = 1e-12", f"total = {1e12}", "unweighted", "unweighted at length"],
            "label": [f"{name} past a byte"],
            "index": [f"{name} past a byte"],
            "delta": ["top regime", "middle regime", "low regime", "capped", "uncapped"],
        }.get(kind, [])


FAMILIES = defaultdict(dict)
for slot in SLOTS.values():
    FAMILIES[slot.family] |= slot.fields()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_every_edge_is_reached(family, seed):
    supply, limits, fields = Supply(seed), LIMITS["float64"], FAMILIES[family]
    cases = [*supply.small(family, limits, BATCH), *supply.ladder(family, limits)]
    reached = {
        f for case in cases for f in features(fields, {n: case[n] for n in fields if n in case})
    }
    assert not set(wanted(fields)) - reached


def test_one_style_puts_estimates_around_the_tie_whatever_the_truth():
    dealer, truth = Supply(0).dealer("estimates", LIMITS["float64"]), np.linspace(0, 1, 200)
    estimates = NUMERIC_ESTIMATES["undecided"](dealer, truth, None, 1 - truth)
    assert {np.nextafter(0.5, 0), 0.5, np.nextafter(0.5, 1)} <= set(estimates[truth > 0.75])
    assert abs(estimates - 0.5).max() <= 2**-52
