"""The public strategies refute claims that sound right and are not."""

from random import Random

import numpy as np
import pytest
from hypothesis import Phase, find, settings
from hypothesis import strategies as st

import regretlib as r
from regretlib import strategies as rs

GAP = 1e-6  # far beyond rounding


@st.composite
def contests(draw):
    problem = draw(rs.decision_problems(max_points=3))
    return problem, draw(rs.rules(problem)), draw(rs.rule_classes(problem))


def regret_is_negative(contest):
    problem, rule, rules = contest
    return r.regret(*problem, rule, rules[0]) < -GAP


def excess_is_negative_outside_the_class(contest):
    problem, rule, rules = contest
    return r.excess_risk(*problem, rule, rules) < -GAP


def regret_against_a_member_is_not_the_excess(contest):
    problem, rule, rules = contest
    return abs(r.regret(*problem, rule, rules[0]) - r.excess_risk(*problem, rule, rules)) > GAP


def regret_exceeds_delta(estimator):
    return r.plug_in_regret(*estimator) > r.lp_error(*estimator, 2) + GAP


def label_flips_at_less_error_than_the_margin(estimator):
    _, eta, eta_hat = estimator
    flipped = r.plug_in(eta) != r.plug_in(eta_hat)
    return (flipped & (abs(eta_hat - eta) < r.margin(eta) - GAP)).any()


def _beats_bound_with_factor(factor, worst_case):
    (C, alpha, p, delta), problem = worst_case
    bound = r.optimal_bound(C, alpha, p, delta * factor / 2**p)
    return r.plug_in_regret(*problem) > bound * (1 + GAP)


def bound_fails_without_the_factor(worst_case):
    return _beats_bound_with_factor(1, worst_case)


def bound_fails_with_two_for_the_factor(worst_case):
    return _beats_bound_with_factor(2, worst_case)


def bound_fails_for_p_under_one(estimator):
    px, eta, eta_hat = estimator
    C, p, t = r.margin_constant(px, eta, 1), 0.5, 0.01
    bound = C * t**2 + 2**p * (px @ abs(eta_hat - eta) ** p) * t ** (1 - p)
    return r.plug_in_regret(*estimator) > bound + GAP


def bound_is_not_the_regret(problem):
    delta = r.expected_lp_error(*problem, 2)
    return r.optimal_bound(2, 1, 2, delta) > r.expected_regret(*problem) + GAP


def terms_differ_at_the_best_threshold(constants):
    C, alpha, p, delta = constants
    t = r.optimal_threshold(*constants)
    return 1e-9 < t < 1 and not np.isclose(C * t ** (alpha + 1) / (2**p * delta * t ** (1 - p)), 1)


def condition_at_one_threshold_fails_at_another(estimator):
    px, eta, _ = estimator
    return r.margin_mass(px, eta, 0.5) <= 2 * 0.5 and r.margin_constant(px, eta, 1) > 2 + GAP


REFUTATIONS = {
    regret_is_negative: contests(),
    excess_is_negative_outside_the_class: contests(),
    regret_against_a_member_is_not_the_excess: contests(),
    regret_exceeds_delta: rs.estimators(),
    label_flips_at_less_error_than_the_margin: rs.estimators(),
    bound_fails_without_the_factor: rs.near_worst_cases(atoms=4),
    bound_fails_with_two_for_the_factor: rs.near_worst_cases(atoms=4),
    bound_fails_for_p_under_one: rs.estimators(),
    bound_is_not_the_regret: rs.margin_problems(2, 1),
    terms_differ_at_the_best_threshold: rs.margin_constants(),
    condition_at_one_threshold_fails_at_another: rs.estimators(),
}


@pytest.mark.parametrize("refutes", REFUTATIONS, ids=lambda refutes: refutes.__name__)
def test_strategies_find_a_counterexample(refutes):
    quick = settings(max_examples=1000, database=None, phases=[Phase.generate])
    assert refutes(find(REFUTATIONS[refutes], refutes, settings=quick, random=Random(0)))
