"""The formulas against their definitions, by enumeration in fractions."""

from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import regretlib as r
from regretlib import strategies as rs

fractions = np.frompyfunc(F, 1, 1)
TIES = st.sampled_from([0, 1])


def normalised(masses):
    return fractions(masses) / fractions(masses).sum()


@given(rs.decision_problems(max_points=3, max_side=3), st.data())
def test_decisions(problem, data):
    rule, rules = data.draw(rs.rules(problem)), data.draw(rs.rule_classes(problem))
    joint, loss = normalised(problem.joint), fractions(problem.loss)

    def risk(h):
        return sum(mass * loss[y, h[x]] for (x, y), mass in np.ndenumerate(joint))

    probs = normalised(np.arange(1, len(rules) + 1))
    mean = sum(q * risk(h) for q, h in zip(probs, rules, strict=True))
    everything = product(range(loss.shape[1]), repeat=len(joint))
    assert r.risk(joint, loss, rule) == risk(rule)
    assert r.regret(joint, loss, rule, rules[0]) == risk(rule) - risk(rules[0])
    assert r.best_risk(joint, loss, rules) == min(map(risk, rules))
    assert r.excess_risk(joint, loss, rule, rules) == risk(rule) - min(map(risk, rules))
    assert r.average_regret(joint, loss, rules, probs, rule) == mean - risk(rule)
    assert risk(r.bayes_rule(joint, loss)) == min(map(risk, everything))


@given(rs.random_estimators(max_points=4), TIES, st.integers(1, 3), st.integers(1, 8))
def test_classification(problem, ties, p, eighths):
    px, probs = normalised(problem.px), normalised(problem.probs)
    eta, fits, t = fractions(problem.eta), fractions(problem.fits), F(eighths, 8)
    points = range(len(px))

    def risk(labels):
        return sum(px[x] * (1 - eta[x] if labels[x] else eta[x]) for x in points)

    def mass(within):
        return sum(px[x] for x in points if abs(eta[x] - (1 - eta[x])) <= within)

    best = min(map(risk, product((0, 1), repeat=len(px))))
    labels = [[ties if e == F(1, 2) else int(e > F(1, 2)) for e in fit] for fit in fits]
    regrets = [risk(each) - best for each in labels]
    errors = [sum(px[x] * abs(fit[x] - eta[x]) ** p for x in points) for fit in fits]
    assert r.plug_in(fits[0], ties=ties).tolist() == labels[0]
    assert r.classification_risk(px, eta, labels[0]) == risk(labels[0])
    assert r.bayes_risk(px, eta) == best
    assert r.plug_in_regret(px, eta, fits[0], ties=ties) == regrets[0]
    assert r.expected_regret(px, eta, fits, probs, ties=ties) == probs @ regrets
    assert r.lp_error(px, eta, fits[0], p) == errors[0]
    assert r.expected_lp_error(px, eta, fits, probs, p) == probs @ errors
    assert r.margin_mass(px, eta, t) == mass(t)
    least = max(mass(m) / m**p for m in [*abs(2 * eta - 1), 1] if m) if not mass(0) else np.inf
    assert r.margin_constant(px, eta, p) == least


@pytest.mark.parametrize(
    ("metric", "rows", "loss"),
    [
        (r.zero_one_loss, "labels", lambda y, z: y != z),
        (r.accuracy_score, "labels", lambda y, z: y == z),
        (r.threshold_error, "probabilities", lambda y, z: y != (z >= F(1, 2))),
        (
            lambda *a, **k: r.threshold_error(*a, **k, ties=0),
            "probabilities",
            lambda y, z: y != (z > 0.5),
        ),
        (r.brier_score_loss, "probabilities", lambda y, z: (y - z) ** 2),
        (r.mean_absolute_error, "reals", lambda y, z: abs(y - z)),
        (r.mean_squared_error, "reals", lambda y, z: (y - z) ** 2),
        (
            lambda y, z, **k: r.average_cost(y, z, np.arange(42).reshape(6, 7), **k),
            "labels",
            lambda y, z: 7 * y + z,
        ),
    ],
)
@given(data=st.data())
def test_metrics(metric, rows, loss, data):
    y_true, y_pred, given_weights = data.draw(rs.weighted_samples(rows))
    y_true, y_pred = fractions(y_true), fractions(y_pred)
    weights = fractions(np.ones(len(y_true)) if given_weights is None else given_weights)
    mean = sum(w * loss(y, z) for w, y, z in zip(weights, y_true, y_pred, strict=True)) / sum(
        weights
    )
    got = metric(y_true, y_pred, sample_weight=None if given_weights is None else weights)
    assert type(got) is F and got == mean


@given(rs.margin_constants())
def test_optimum_is_the_least_value_on_a_fine_grid(constants):
    C, alpha, p, delta = constants
    logs = np.linspace(-120, 0, 400_001)
    with np.errstate(over="ignore", divide="ignore"):
        values = C * np.exp((alpha + 1) * logs) + np.exp(np.log(2**p * delta) + (1 - p) * logs)
    assert r.optimal_bound(*constants) == pytest.approx(values.min(), rel=1e-5, abs=1e-45)
