import math
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest

import regretlib as r

TABLE = [[0, 1], [1, 0]]
HALVES = [0.5, 0.5]
BAD_CALLS = [
    ("joint must be finite and not negative; got -0.5", r.risk, [[1.5, -0.5]], TABLE, [0]),
    ("joint must be finite and not negative; got nan", r.risk, [[math.nan, 1]], TABLE, [0]),
    ("joint must sum to 1, not 0.9", r.risk, [[0.5, 0.4]], TABLE, [0]),
    ("joint must sum to 1", r.risk, [[0.5, 0.50001]], TABLE, [0]),
    ("joint must sum to 1", r.risk, [[F(1, 2), F(1, 2) + F(1, 10**30)]], TABLE, [0]),
    ("joint must have shape (points, outcomes), not (2,)", r.risk, HALVES, TABLE, [0]),
    ("joint has rows of unequal length", r.risk, [[0.5], [0.25, 0.25]], TABLE, [0, 0]),
    ("loss has 1 outcomes, but joint has 2", r.risk, [HALVES], [[0, 1]], [0]),
    ("loss must be finite and not negative; got -1", r.risk, [[1]], [[-1]], [0]),
    ("loss must be finite and not negative; got inf", r.risk, [[1]], [[0, math.inf]], [0]),
    ("loss must be finite", r.risk, [[1]], [[F(1), math.nan]], [0]),
    ("rule has 2 points, but joint has 1", r.risk, [HALVES], TABLE, [0, 0]),
    ("rule holds 2, but loss has only 2 actions", r.risk, [HALVES], TABLE, [2]),
    ("rule must be whole and not negative; got -1", r.risk, [HALVES], TABLE, [-1]),
    ("rule must hold whole numbers", r.risk, [HALVES], TABLE, [0.5]),
    ("rule must hold whole numbers", r.risk, [HALVES], TABLE, [F(1, 2)]),
    ("comparator holds 5", r.regret, [HALVES], TABLE, [0], [5]),
    ("rules is empty", r.best_risk, [HALVES], TABLE, []),
    ("probs has 1 members, but rules has 2", r.average_regret, [[1]], [[0]], [[0], [0]], [1], [0]),
    ("eta_hat must be in [0, 1]; got 1.5", r.plug_in, [0, 1.5]),
    ("eta must be in [0, 1]; got -0.1", r.margin, [1, -0.1]),
    ("each entry of eta must be a number, not str", r.margin, ["0.5"]),
    ("each entry of eta must be a number, not NoneType", r.margin, [None]),
    ("each entry of eta must be a number, not complex", r.margin, [1j]),
    ("labels must be 0 or 1; got 2", r.classification_risk, [1], [0.5], [2]),
    ("labels must be 0 or 1; got -1", r.classification_risk, [1], [0.5], [-1]),
    ("p must be finite and at least 1; got 0.5", r.lp_error, [1], [0], [1], 0.5),
    ("p must be a number, not list", r.lp_error, [1], [0], [1], [2]),
    ("p must be a number, not ndarray", r.lp_error, [1], [0], [1], np.array([2])),
    ("p must be a number, not Decimal", r.lp_error, [1], [0], [1], Decimal(2)),
    ("p = 5000 overflows", r.regret_bound, 1, 1, 5000, 0.1, 0.5),
    ("C must be finite and at least 1; got 0.99", r.sharp_bound, 0.99, 1, 2, 0.1),
    ("C must be finite and at least 1; got inf", r.sharp_bound, math.inf, 1, 2, 0.1),
    ("alpha must be finite and above 0; got 0", r.optimal_bound, 1, 0, 2, 0.1),
    ("delta must be finite and not negative; got -0.1", r.optimal_threshold, 1, 1, 2, -0.1),
    ("t must be in (0, 1]; got 0", r.regret_bound, 1, 1, 2, 0.1, 0),
    ("t must be in (0, 1]; got 1.5", r.margin_mass, [1], [0.5], 1.5),
    ("y_true must be whole and not negative", r.zero_one_loss, [-1], [0]),
    ("y_true must be 0 or 1", r.brier_score_loss, [2], [0.5]),
    ("y_pred must be finite; got -inf", r.mean_absolute_error, [0], [-math.inf]),
    ("y_true holds 2, but loss has only 2 outcomes", r.average_cost, [2], [0], TABLE),
    ("sample_weight must not be all zero", lambda: r.zero_one_loss([0], [0], sample_weight=[0])),
    (
        "sample_weight must be finite and not",
        lambda: r.zero_one_loss([0], [0], sample_weight=[-0.5]),
    ),
    ("ties must be 0 or 1, not 2", lambda: r.plug_in([0.5], ties=2)),
    ("ties must be 0 or 1, not 2", lambda: r.near_worst_case(1, 1, 2, 0.1, ties=2)),
    ("atoms must be a whole number", lambda: r.near_worst_case(1, 1, 2, 0.1, atoms=0)),
    ("atoms must be a whole number", lambda: r.near_worst_case(1, 1, 2, 0.1, atoms=1.5)),
    ("C must be finite and at least 1", r.near_worst_case, 0.5, 1, 2, 0.1),
]


@pytest.mark.parametrize("call", BAD_CALLS, ids=lambda call: call[0])
def test_bad_input_is_refused_by_name(call):
    message, function, *arguments = call
    with pytest.raises(ValueError) as error:
        function(*arguments)
    assert str(error.value).startswith(message)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (lambda: r.risk([[1]], [[2]], [0.0]), 2.0),
        (lambda: r.risk([[F(1)]], [[0.5]], [F(0)]), F(1, 2)),
        (lambda: r.risk(np.array([[1]], object), [[2]], [False]), 2.0),
        (lambda: r.bayes_risk([F(1, 3), 2 / 3], [0, 1]), F(0)),
        (lambda: r.bayes_risk(np.full(10, 0.1, np.float32), np.zeros(10)), 0.0),
        (lambda: r.lp_error([1], [F(0)], [F(1, 3)], 2.0), F(1, 9)),
        (lambda: r.lp_error([1], [F(0)], [F(1, 4)], F(3, 2)), 0.125),
        (lambda: r.margin_mass([1], [1], F(1)), F(1)),
        (lambda: r.margin_mass([1.0], [1], F(1)), 1.0),
        (lambda: r.zero_one_loss([F(0), 1, 1], [0, 0, 1]), F(1, 3)),
        (lambda: r.regret_bound(np.int64(1), np.array(1), np.float32(2), 0, 1), 1.0),
        (lambda: r.optimal_threshold(1, 1, 3, F(1)), F(1)),
        (lambda: r.optimal_bound(1, 1, 1, F(1, 3)), F(2, 3)),
        (lambda: r.sharp_bound(1, 1, 1, F(1, 3)), F(2, 3)),
    ],
)
def test_result_is_exact_where_its_arguments_are(got, expected):
    assert got() == expected and type(got()) is type(expected)


def test_a_whole_but_enormous_exponent_is_not_multiplied_out():
    assert r.sharp_bound(1, 1, 1 + F(1, 2**40), F(1, 100)) == pytest.approx(0.02)


def test_arguments_are_left_alone():
    px, eta = np.array(HALVES), np.array([0.75, 0.6])
    px.flags.writeable = eta.flags.writeable = False
    assert r.margin_constant(px, eta, 1) == pytest.approx(2.5)


def test_importing_the_reference_loads_no_test_machinery():
    code = "import regretlib, sys; print({'pytest', 'hypothesis', 'flint'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_unweighted_floats_and_label_types():
    assert r.mean_absolute_error([0.0, 0.0], [1.0, 2.0]) == 1.5
    assert r.plug_in([0.5]).dtype == np.int64
    assert type(r.margin_constant([0.5, 0.5 - 1e-9], [0.0, 1.0], 1)) is float


def test_numbers_of_mixed_types():
    largest = sys.float_info.max
    assert r.mean_absolute_error([F(0), -largest], [0, largest]) == F(largest)
    assert r.mean_absolute_error([F(0), largest], [0, 0]) == F(largest) / 2
    assert type(r.mean_absolute_error([10**30], [0])) is float
    assert r.bayes_risk([F(1, 2), 0.5 + 1e-9], [0, 1]) == 0
