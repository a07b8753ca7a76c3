import inspect
import itertools

import numpy as np
import pytest

import regretlib
from regretlib.cases.supply import Supply
from regretlib.gate.law import Law, all_laws, equal
from regretlib.gate.runner import Runner, obstacle
from regretlib.targets.slots import SLOTS, WITHOUT_REFERENCE

from ..benchmark.trials import bind
from ..catalogue import textbook

SUPPLY = Supply(0, batch=100)


def run(law, **replaced):
    functions = {slot: replaced.get(slot, getattr(textbook, slot)) for slot in law.slots}
    bindings = {slot: bind(slot, function) for slot, function in functions.items()}
    return Runner(bindings, SUPPLY, 50, shrinks=False).run(law)


def erratic(function):
    shifts = itertools.cycle([1e3, -1e3, 0, -7, 3])
    return lambda *values, **weights: np.asarray(function(*values, **weights)) + next(shifts)


@pytest.mark.parametrize("law", all_laws().values(), ids=lambda law: law.id)
def test_law_can_fail_and_blames_the_slot_at_fault(law):
    for slot in law.slots:
        assert run(law, **{slot: erratic(getattr(textbook, slot))}).failure.slot == slot


def test_a_law_that_the_exact_values_break_still_fails():
    def check(f, case):
        equal(f.bayes_risk(case["px"], case["eta"]), 2)

    law = Law("untrue", "", ("bayes_risk",), check, (SLOTS["bayes_risk"].family,))
    assert run(law).failure.kind == "law"


@pytest.mark.parametrize(("weights", "cases"), [([0, 0, 1], 0), ([1, 2, 1], 1)])
def test_a_mean_is_judged_only_if_its_finite_rows_have_weight(weights, cases):
    def log_error(y_true, y_pred, sample_weight=None):
        return np.average(-np.log(y_pred), weights=sample_weight)

    columns = {"y_true": [1, 1, 1], "y_pred": [0.25, 0.5, 0], "sample_weight": weights}
    case = {name: np.array(column, float) for name, column in columns.items()}
    runner = Runner({"mean_loss": bind("mean_loss", log_error)}, SUPPLY, 50)
    outcome = runner.run_with(all_laws()["mean_loss-invariant"], lambda trial: trial.attempt(case))
    assert (outcome.failure, outcome.result.cases) == (None, cases)


def test_every_slot_has_its_reference_with_the_same_arguments():
    assert set(SLOTS) - set(regretlib.__all__) == set(WITHOUT_REFERENCE)
    for name in set(SLOTS) - set(WITHOUT_REFERENCE):
        public = inspect.signature(getattr(regretlib, name)).parameters
        assert tuple(p for p in public if p != "ties") == SLOTS[name].parameters


@pytest.mark.parametrize("other", [{"ties": 0}, {"precision": "float32"}])
def test_slots_with_different_conventions_are_not_compared(other):
    bindings = {slot: bind(slot, None) for slot in SLOTS}
    law = all_laws()["identity-by-margin"]
    assert obstacle(law, bindings) is None
    assert "differ" in obstacle(law, bindings | {"plug_in": bind("plug_in", None, **other)})
