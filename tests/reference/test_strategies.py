from fractions import Fraction
from random import Random

import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

import regretlib as r
from regretlib import strategies as rs
from regretlib.judging.exact import precise, rational
from regretlib.judging.limits import LIMITS
from regretlib.reference import formulas
from regretlib.reference.fields import PROBLEM


def smallest(strategy, condition):
    return find(strategy, condition, settings=settings(max_examples=500), random=Random(0))


@pytest.mark.parametrize("precision", LIMITS)
@pytest.mark.parametrize(
    "strategy", [rs.decision_problems, rs.estimators, rs.random_estimators, rs.margin_constants]
)
@given(data=st.data())
def test_values_are_in_range(strategy, precision, data):
    drawn = data.draw(strategy(precision=precision))
    assert LIMITS[precision].admits_case(PROBLEM, drawn._asdict())


@given(rs.distributions(max_points=3))
def test_distributions_add_up(px):
    assert len(px) <= 3 and px.min() >= 0 and px.sum() == pytest.approx(1, abs=1e-15)


@given(rs.margin_constants(), st.data())
def test_margin_problems_meet_their_condition_exactly(constants, data):
    px, eta, _, _ = data.draw(rs.margin_problems(constants.C, constants.alpha))
    assert sum(map(Fraction, px)) == 1
    with precise():
        least = formulas.margin_constant(rational(px), rational(eta), rational(constants.alpha))
        assert not least > rational(constants.C)


def test_margin_problems_reach_their_limit():
    tight = smallest(rs.margin_problems(4, 1), lambda e: r.margin_constant(*e[:2], 1) > 3.999)
    assert r.margin_constant(*tight[:2], 1) <= 4


def test_strategies_shrink_to_one_point_and_round_numbers():
    found = smallest(rs.estimators(), lambda estimator: r.plug_in_regret(*estimator) > 0.1)
    assert [array.tolist() for array in found] == [[1], [0], [1]]


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("max_points", lambda: rs.estimators(max_points=0)),
        ("max_side", lambda: rs.decision_problems(max_side=301)),
        ("precision", lambda: rs.distributions(precision="half")),
        ("rows", lambda: rs.weighted_samples("text")),
        ("C", lambda: rs.margin_problems(0.5, 1)),
        ("atoms", lambda: rs.near_worst_cases(atoms=0)),
    ],
)
def test_bad_options_are_refused_by_name(name, build):
    with pytest.raises(InvalidArgument, match=f"^{name} must"):
        build()
