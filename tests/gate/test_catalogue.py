"""A quick slice of the benchmark. `python -m tests.benchmark` runs all of it."""

import pytest

from regretlib.cases.supply import Supply
from regretlib.gate.runner import EXAMPLES, judging
from regretlib.gate.shrinking import fault_on
from regretlib.targets.slots import SLOTS

from ..benchmark.trials import bind, first_failure
from ..catalogue import CORRECT, FAULTY

SUPPLY = Supply(0)


def each(entries):
    return pytest.mark.parametrize("entry", entries, ids=lambda entry: entry.name)


def bound(entry):
    return bind(entry.slot, entry.function, **entry.options)


def test_catalogue_covers_every_slot():
    assert {entry.slot for entry in FAULTY} == {entry.slot for entry in CORRECT} == set(SLOTS)


@each(FAULTY)
def test_fault_is_beyond_the_tolerance_on_its_own_example(entry):
    binding = bound(entry)
    with judging():
        assert any([fault_on(binding, call) for call in entry.shown_by()])


@each(FAULTY[::4])
def test_fault_is_caught(entry):
    assert first_failure(bound(entry), supply=SUPPLY).slot == entry.slot


@each(CORRECT[::4])
def test_correct_route_passes(entry):
    assert first_failure(bound(entry), examples=EXAMPLES, supply=SUPPLY) is None
