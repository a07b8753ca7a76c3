"""Plug-in classification: the regret identity, the margin condition, and the proof's steps."""

import math
from typing import Any

import numpy as np

from regretlib.cases.families import ESTIMATORS, RANDOM_ESTIMATORS, WORST_CASES
from regretlib.gate.law import at_most, equal, exact, holds, law
from regretlib.judging.exact import rational
from regretlib.reference.formulas import Array, Scalar, power
from regretlib.targets.faults import Undecided

ZERO_ONE = np.array([[0.0, 1.0], [1.0, 0.0]])


@law("identity-any-classifier", "classification_risk bayes_risk", ESTIMATORS)
def any_classifier(f: Any, px: Array, eta: Array, labels: Array) -> None:
    """A classifier's regret is the expected margin where it differs from the Bayes rule."""
    regret = f.classification_risk(px, eta, labels) - f.bayes_risk(px, eta)
    equal(regret, (rational(px) * exact.margin(eta)) @ (labels != exact.plug_in(eta)))
    at_most(0, regret)


@law("identity-plug-in", "plug_in_regret plug_in classification_risk", ESTIMATORS)
def plug_in_rule(f: Any, px: Array, eta: Array, eta_hat: Array) -> None:
    """Plug-in regret is the risk of the plug-in rule minus that of the Bayes rule."""
    own, best = (f.classification_risk(px, eta, f.plug_in(e)) for e in (eta_hat, eta))
    equal(f.plug_in_regret(px, eta, eta_hat), own - best)


@law("identity-by-margin", "plug_in_regret plug_in margin", ESTIMATORS)
def by_margin(f: Any, px: Array, eta: Array, eta_hat: Array) -> None:
    """Plug-in regret is the expected margin where the two plug-in rules disagree."""
    regret = f.plug_in_regret(px, eta, eta_hat)
    equal(regret, (rational(px) * f.margin(eta)) @ (f.plug_in(eta_hat) != f.plug_in(eta)))
    at_most(0, regret)


@law("identity-at-tie", "classification_risk", ESTIMATORS)
def at_tie(f: Any, px: Array, eta: Array, labels: Array) -> None:
    """Where eta is one half, both labels cost the same."""
    tied = np.arange(len(eta)) % 2 == 0
    eta = np.where(tied, (eta * 0 + 1) / 2, eta)
    equal(f.classification_risk(px, eta, labels ^ tied), f.classification_risk(px, eta, labels))


@law("margin-condition", "margin_mass margin_constant", ESTIMATORS)
def margin_condition(f: Any, px: Array, eta: Array, alpha: Scalar, t: Scalar) -> None:
    """The mass within margin t is at most C t^alpha, for the least C."""
    C = f.margin_constant(px, eta, alpha)
    if math.inf == C:
        raise Undecided
    at_most(f.margin_mass(px, eta, t), C * exact.power(t, alpha))


@law("margin-least-constant", "margin_constant", ESTIMATORS)
def least_constant(f: Any, px: Array, eta: Array, alpha: Scalar) -> None:
    """The least C is attained at a point with mass, is at least 1, and is infinite at a tie."""
    C, margins = f.margin_constant(px, eta, alpha), exact.margin(eta)[px > 0]
    holds((math.inf == C) == (min(margins) == 0))
    if min(margins) > 0:
        equal(C, max(exact.margin_mass(px, eta, t) / exact.power(t, alpha) for t in margins))
        at_most(1, C)


@law("step-disagreement", "plug_in", ESTIMATORS)
def disagreement(f: Any, eta: Array, eta_hat: Array) -> None:
    """A label flips only at an error of half the margin, and of more on the side that has ties."""
    bayes = f.plug_in(eta)
    room = 2 * abs(rational(eta_hat) - rational(eta)) - exact.margin(eta)
    for x in np.flatnonzero(f.plug_in(eta_hat) != bayes):
        holds(room[x] > 0 if bayes[x] == f.ties else room[x] >= 0)


@law("step-small-margins", "plug_in_regret margin_mass", ESTIMATORS)
def small_margins(f: Any, px: Array, eta: Array, eta_hat: Array, alpha: Scalar, t: Scalar) -> None:
    """Regret from margins up to t is at most t P(margin <= t), so at most C t^(alpha + 1)."""
    near = exact.margin(eta) <= rational(t)
    cap = rational(t) * f.margin_mass(px, eta, t)
    at_most(f.plug_in_regret(px, eta, np.where(near, eta_hat, eta)), cap)
    if (C := exact.margin_constant(px, eta, alpha)) is not math.inf:
        at_most(cap, C * power(rational(t), rational(alpha) + 1))


@law("step-markov", "plug_in expected_lp_error", RANDOM_ESTIMATORS)
def markov(f: Any, eta: Array, fits: Array, probs: Array, p: Scalar) -> None:
    """At one point, P(disagree) is at most 2^p E|eta_hat - eta|^p / margin^p."""
    disagree = rational(probs) @ (f.plug_in(fits[:, 0]) != f.plug_in(eta[:1]))
    error = f.expected_lp_error(eta[:1] * 0 + 1, eta[:1], fits[:, :1], probs, p)
    at_most(disagree * exact.power(exact.margin(eta)[0] / 2, p), error)


@law("step-large-margins", "expected_regret expected_lp_error", RANDOM_ESTIMATORS, WORST_CASES)
def large_margins(
    f: Any, px: Array, eta: Array, fits: Array, probs: Array, p: Scalar, t: Scalar
) -> None:
    """Regret from margins above t is at most 2^p delta t^(1 - p)."""
    far = exact.margin(eta) > rational(t)
    delta = f.expected_lp_error(px, eta, fits, probs, p)
    cap = delta * rational(t) * exact.power(2 / rational(t), p)
    at_most(f.expected_regret(px, eta, np.where(far, fits, eta), probs), cap)


@law("bound-without-margin", "expected_regret expected_lp_error", RANDOM_ESTIMATORS, WORST_CASES)
def without_margin(f: Any, px: Array, eta: Array, fits: Array, probs: Array, p: Scalar) -> None:
    """With no margin condition, expected regret is at most 2 delta^(1/p)."""
    delta = f.expected_lp_error(px, eta, fits, probs, p)
    regret = f.expected_regret(px, eta, fits, probs)
    if regret > 0:
        at_most(exact.power(regret / 2, p), delta)


@law("mean-of-regrets", "expected_regret plug_in_regret", RANDOM_ESTIMATORS)
def mean_of_regrets(f: Any, px: Array, eta: Array, fits: Array, probs: Array) -> None:
    """Expected regret is the mean of the regrets of the fits."""
    each = [f.plug_in_regret(px, eta, fit) for fit in fits]
    equal(f.expected_regret(px, eta, fits, probs), rational(probs) @ each)


@law("mean-of-errors", "expected_lp_error lp_error", RANDOM_ESTIMATORS)
def mean_of_errors(f: Any, px: Array, eta: Array, fits: Array, probs: Array, p: Scalar) -> None:
    """The error of a random estimator is the mean of the errors of its fits."""
    each = [f.lp_error(px, eta, fit, p) for fit in fits]
    equal(f.expected_lp_error(px, eta, fits, probs, p), rational(probs) @ each)


@law("special-case-risk", "classification_risk risk", ESTIMATORS)
def special_risk(f: Any, px: Array, eta: Array, labels: Array) -> None:
    """Classification risk is the risk with two outcomes and zero-one loss."""
    equal(f.risk(_joint(px, eta), ZERO_ONE, labels), f.classification_risk(px, eta, labels))


@law("special-case-bayes", "bayes_risk bayes_rule risk", ESTIMATORS)
def special_bayes(f: Any, px: Array, eta: Array) -> None:
    """The Bayes risk is the risk of a Bayes rule with two outcomes and zero-one loss."""
    joint = _joint(px, eta)
    equal(f.risk(joint, ZERO_ONE, f.bayes_rule(joint, ZERO_ONE)), f.bayes_risk(px, eta))


@law("special-case-regret", "expected_regret average_regret", RANDOM_ESTIMATORS)
def special_regret(f: Any, px: Array, eta: Array, fits: Array, probs: Array) -> None:
    """Expected regret is the average regret of the plug-in rules against the Bayes rule."""
    rules, bayes = exact.plug_in(fits, ties=f.ties), exact.plug_in(eta)
    general = f.average_regret(_joint(px, eta), ZERO_ONE, rules, probs, bayes)
    equal(general, f.expected_regret(px, eta, fits, probs))


def _joint(px: Array, eta: Array) -> Array:
    return np.stack([px * (1 - eta), px * eta], axis=1)
