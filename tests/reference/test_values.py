"""Values that were worked out apart from the formulas."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
from pytest import approx

import regretlib as r


def exact(text):
    return [F(word) for word in text.split()]


def zero_one(size):
    return 1 - np.eye(size, dtype=int)


def test_two_constant_rules():
    problem = [exact("0.3 0.7")], zero_one(2)
    assert [r.risk(*problem, [action]) for action in (0, 1)] == exact("0.7 0.3")
    assert r.regret(*problem, [1], [0]) == F("-0.4")
    assert r.regret(*problem, [0], [1]) == F("0.4")


def test_decomposition_in_a_class_of_three():
    problem, rules = ([exact("0.5 0.3 0.2")], zero_one(3)), [[0], [1], [2]]
    assert [r.risk(*problem, rule) for rule in rules] == exact("0.5 0.7 0.8")
    assert r.best_risk(*problem, rules) == F("0.5")
    assert r.excess_risk(*problem, [2], rules) == F("0.3")
    assert r.regret(*problem, [2], [1]) == F("0.1")
    assert r.excess_risk(*problem, [1], rules) == F("0.2")


def test_oblong_table():
    joint, loss = [exact("0.2 0.5 0.3")], [[0, 2], [1, 0], [3, 1]]
    assert [r.risk(joint, loss, [action]) for action in (0, 1)] == exact("1.4 0.7")
    assert [r.regret([certain], loss, [0], [1]) for certain in np.eye(3)] == [-2, 1, 2]
    assert r.regret(joint, loss, [0], [1]) == F("0.7")
    assert r.bayes_rule(joint, loss).tolist() == [1]


def test_random_rule():
    problem, probs = ([exact("0.4 0.6")], zero_one(2)), exact("0.75 0.25")
    regret = r.average_regret(*problem, [[1], [0]], probs, [1])
    assert (regret, regret + r.risk(*problem, [1])) == (F("0.05"), F("0.45"))


def test_given_risks():
    assert r.regret([[1]], [exact("0.25 0.40")], [0], [1]) == F("-0.15")
    loss = [exact("0.3 0.5 0.35")]
    assert r.average_regret([[1]], loss, [[0], [1]], exact("0.6 0.4"), [2]) == F("0.03")


def test_one_disagreement():
    eta, eta_hat = exact("0.68"), exact("0.43")
    assert r.margin(eta).tolist() == exact("0.36")
    assert (r.plug_in(eta).tolist(), r.plug_in(eta_hat).tolist()) == ([1], [0])
    assert r.lp_error([1], eta, eta_hat, 1) == F("0.25") >= r.margin(eta)[0] / 2 == F("0.18")


def test_two_points():
    px, eta, eta_hat = exact("0.7 0.3"), exact("0.8 0.52"), exact("0.7 0.4")
    assert r.plug_in_regret(px, eta, eta_hat) == F("0.012")
    assert r.margin(eta).tolist() == exact("0.6 0.04")
    assert r.margin_mass(px, eta, F("0.04")) == F("0.3")
    C, delta = r.margin_constant(px, eta, 1), r.lp_error(px, eta, eta_hat, 2)
    assert [C, delta] == exact("7.5 0.01132")
    assert r.regret_bound(C, 1, 2, 0, F("0.1")) == F("0.075")
    assert r.regret_bound(C, 1, 2, delta, F("0.1")) == F("0.5278")
    assert r.sharp_bound(C, 1, 2, delta) == approx(0.212791, abs=5e-7)


def test_optimum():
    t = r.optimal_threshold(2, 1, 2, 0.01)
    first = r.regret_bound(2, 1, 2, 0, t)
    assert t == approx(0.215443, abs=5e-7)
    assert first == approx(0.0928318, abs=5e-8)
    assert r.regret_bound(2, 1, 2, 0.01, t) - first == approx(0.1856636, abs=5e-8)
    assert r.optimal_bound(2, 1, 2, 0.01) == approx(0.27849533, abs=5e-9)
    assert r.sharp_bound(2, 1, 2, 0.01) == approx(0.1650963624, abs=5e-11)


def test_random_estimator():
    problem = [1], exact("0.6"), [exact("0.4"), exact("0.6")], exact("0.1 0.9")
    C, delta = r.margin_constant(*problem[:2], 1), r.expected_lp_error(*problem, 2)
    assert [r.expected_regret(*problem), delta, C] == exact("0.02 0.004 5")
    (margin,) = r.margin(problem[1])
    assert [4 * delta / margin**2, 4 * delta / margin] == exact("0.4 0.08")
    t = F("0.1")
    assert r.regret_bound(C, 1, 2, delta, t) == F("0.21")
    assert t * r.margin_mass(*problem[:2], t) + 4 * delta / t == F("0.16")


@pytest.mark.parametrize(
    ("got", "right"),
    [
        (r.zero_one_loss([0, 1], [0, 0], sample_weight=[0.75, 0.25]), 0.25),
        (r.lp_error([0.5, 0.5], [0, 0], [1, 0], 2), 0.5),
        (r.lp_error([1], [1], [0.5], 3), 0.125),
        (r.plug_in([0.5, 0.49999999999999994]).tolist(), [1, 0]),
        (r.plug_in([0.5, 0.5000000000000001], ties=0).tolist(), [0, 1]),
        (r.risk([[1, 0]], [[0, 1], [5, 0]], [1]), 1),
        (r.brier_score_loss([1], [0.75]), 0.0625),
        (r.regret([[1]], [[0, 1]], [1], [0]), 1),
        (r.zero_one_loss([0] * 129, [0] * 128 + [1]), 1 / 129),
        (r.accuracy_score(np.ones(70_000, np.uint8), np.ones(70_000, bool)), 1),
        (r.mean_squared_error(np.array([200], np.uint8), np.array([0], np.uint8)), 40_000),
        (r.regret([[1, 1e-17]], [[1, 1], [0, 1]], [1], [0]), 1e-17),
        (r.margin_constant([0.5, 0.5], [0.5, 1], 1), math.inf),
        (r.margin_constant([0, 1], [0.5, 1], 1), 1),
        (r.margin_constant([0.5, 0.5 - 1e-9], [0, 1], 1), 1),
        (r.optimal_threshold(1, 1, 4, 1), 1),
        (r.optimal_threshold(2, 1, 1, 0.1), 0),
        (r.optimal_bound(2, 1, 1, 0.75), 1.5),
        (r.sharp_bound(2, 1, 1, 0.75), 1),
    ],
)
def test_value_that_libraries_have_got_wrong(got, right):
    assert got == right
