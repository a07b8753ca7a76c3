import math

import numpy as np
import pytest

from regretlib.cases.supply import Supply
from regretlib.gate import verdicts
from regretlib.gate.runner import judging
from regretlib.gate.verdicts import Standard
from regretlib.judging.limits import FLOAT64
from regretlib.reference.fields import cells
from regretlib.targets.settings import Conventions
from regretlib.targets.slots import SLOTS, WITHOUT_REFERENCE

ORDINARY = {
    "joint": [[0.1, 0.2], [0.3, 0.4]],
    "loss": [[0.0, 2.0], [3.0, 1.0]],
    "rule": [0, 1],
    "comparator": [1, 1],
    "rules": [[1, 0], [0, 0]],
    "probs": [0.3, 0.7],
    "px": [0.7, 0.3],
    "eta": [0.9, 0.2],
    "eta_hat": [0.4, 0.3],
    "fits": [[0.4, 0.3], [0.8, 0.6]],
    "labels": [0, 1],
    "y_true": [0, 1],
    "y_pred": [1, 1],
    "sample_weight": [1.0, 3.0],
    **{"C": 2.0, "alpha": 1.0, "p": 2.0, "delta": 0.01, "t": 0.7},
}
NUMERIC = [n for n, slot in SLOTS.items() if slot.returns != "labels" and n != "mean_loss"]


def standard(slot, precision="float64", **changes):
    case = {n: np.array(v) if isinstance(v, list) else v for n, v in (ORDINARY | changes).items()}
    return Standard(SLOTS[slot], Conventions(precision=precision), SLOTS[slot].inputs(case))


@pytest.fixture(autouse=True)
def _judging():
    with judging():
        yield


@pytest.mark.parametrize("slot", NUMERIC)
@pytest.mark.parametrize(
    ("precision", "passes", "fails"), [("float64", 2e-16, 1e-13), ("float32", 1e-7, 1e-4)]
)
def test_rounding_passes_and_little_more_does(slot, precision, passes, fails):
    wanted = standard(slot, precision)
    assert wanted.is_met_by(wanted.expected * (1 - passes))
    assert not wanted.is_met_by(wanted.expected - fails)
    assert not wanted.is_met_by(wanted.expected * math.nan)


def test_either_mass_is_right_only_where_a_margin_could_round():
    doubtful = standard("margin_mass", px=[1.0], eta=[0.52], t=0.04)
    assert doubtful.is_met_by(0.0) and doubtful.is_met_by(1.0)
    certain = standard("margin_mass", px=[1.0], eta=[0.75], t=0.5)
    assert certain.is_met_by(1.0) and not certain.is_met_by(0.0)


def test_mass_at_the_tie_needs_an_infinite_constant():
    wanted = standard("margin_constant", eta=[0.5, 1.0])
    assert wanted.is_met_by(math.inf) and not wanted.is_met_by(1e308)


def test_any_least_action_is_right_but_no_other():
    wanted = standard("bayes_rule", joint=[[1.0], [0.0]], loss=[[1.0, 1.0, 1 + 1e-12]])
    answers = {(0, 0): True, (1, 2): True, (2, 0): False, (0, 3): False, (0, -1): False}
    assert {rule: wanted.is_met_by(np.array(rule, float)) for rule in answers} == answers


@pytest.mark.parametrize("slot", sorted(set(NUMERIC) - set(WITHOUT_REFERENCE)))
def test_the_float_formula_that_judges_large_cases_is_within_tolerance_of_exact(slot, monkeypatch):
    row = SLOTS[slot]
    monkeypatch.setattr(verdicts, "MOST_EXACT_CELLS", math.inf)
    supply = Supply(0, batch=20)
    cases = list(supply.small(row.family, FLOAT64, 20))
    for index, case in enumerate(supply.ladder(row.family, FLOAT64)):
        if cells(case) > 8000:
            break
        cases += [case] * (index % 12 == 0)
    for inputs in map(row.inputs, cases):
        assert Standard(row, Conventions(), inputs).is_met_by(row.formula(**inputs) + 0.0)
