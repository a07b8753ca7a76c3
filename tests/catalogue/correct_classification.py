"""Correct routes to the plug-in slots."""

import math

import numpy as np

from . import textbook as tb
from .registry import correct


@correct("plug_in")
def plug_in_as_a_list_of_booleans(eta_hat):
    return [value >= 0.5 for value in eta_hat.tolist()]


@correct("plug_in", ties=0)
def plug_in_by_argmax(eta_hat):
    return np.stack([1 - eta_hat, eta_hat]).argmax(axis=0)


@correct("plug_in", ties=0, precision="float32")
def plug_in_rounding_a_float32_column(eta_hat):
    return np.round(eta_hat.astype(np.float32))[:, None]


@correct("margin")
def margin_between_the_classes(eta):
    return np.abs(eta - (1 - eta))


@correct("margin")
def margin_from_the_likelier_class(eta):
    return (2 * np.maximum(eta, 1 - eta) - 1).reshape(-1, 1)


@correct("classification_risk")
def classification_risk_as_one_minus_accuracy(px, eta, labels):
    return 1 - px @ np.where(labels == 1, eta, 1 - eta)


@correct("classification_risk")
def classification_risk_as_a_decision_problem(px, eta, labels):
    return tb.risk(px[:, None] * np.stack([1 - eta, eta], axis=1), 1 - np.eye(2), labels)


@correct("bayes_risk")
def bayes_risk_from_the_mean_margin(px, eta):
    return (1 - math.fsum(px * tb.margin(eta))) / 2


@correct("bayes_risk", precision="float32")
def bayes_risk_in_float32(px, eta):
    return tb.bayes_risk(px.astype(np.float32), eta.astype(np.float32))


@correct("plug_in_regret")
def plug_in_regret_as_a_difference_of_risks(px, eta, eta_hat):
    return tb.classification_risk(px, eta, tb.plug_in(eta_hat)) - tb.bayes_risk(px[::-1], eta[::-1])


@correct("plug_in_regret", ties=0)
def plug_in_regret_with_ties_to_zero(px, eta, eta_hat):
    return math.fsum((px * tb.margin(eta))[(eta > 0.5) != (eta_hat > 0.5)])


@correct("expected_regret")
def expected_regret_from_the_chance_of_label_one(px, eta, fits, probs):
    one = probs @ (fits >= 0.5)
    return px @ (one * (1 - eta) + (1 - one) * eta) - tb.bayes_risk(px, eta)


@correct("expected_regret", ties=0, precision="float32")
def expected_regret_in_float32_with_ties_to_zero(px, eta, fits, probs):
    px, eta, fits, probs = (a.astype(np.float32) for a in (px, eta, fits, probs))
    return probs @ ((fits > 0.5) != (eta > 0.5)) @ (px * tb.margin(eta))


@correct("lp_error")
def lp_error_through_logarithms(px, eta, eta_hat, p):
    """The logarithm of 0 warns, and its exponential is 0 again."""
    return np.exp(np.log(px) + p * np.log(np.abs(eta_hat - eta))).sum()


@correct("lp_error")
def lp_error_for_two_powers_only(px, eta, eta_hat, p):
    if p not in (1, 2):
        raise NotImplementedError("p must be 1 or 2")
    gap = eta_hat - eta
    return px @ (np.abs(gap) if p == 1 else gap * gap)


@correct("lp_error")
def lp_error_of_the_other_class(px, eta, eta_hat, p):
    return tb.lp_error(px, 1 - eta, 1 - eta_hat, p)


@correct("expected_lp_error")
def expected_lp_error_renormalised_and_reversed(px, eta, fits, probs, p):
    weights = np.outer(probs, px).ravel()[::-1]
    terms = weights * np.abs(fits - eta).ravel()[::-1] ** p
    return np.cumsum(terms)[-1] / np.cumsum(weights)[-1]


@correct("expected_lp_error", precision="float32")
def expected_lp_error_in_float32(px, eta, fits, probs, p):
    return tb.expected_lp_error(*(np.float32(a) for a in (px, eta, fits, probs, p)))


@correct("margin_mass")
def margin_mass_as_a_complement(px, eta, t):
    return 1 - px[margin_between_the_classes(eta) > t].sum()


@correct("margin_mass")
def margin_mass_of_an_interval(px, eta, t):
    return math.fsum(px[((1 - t) / 2 <= eta) & (eta <= (1 + t) / 2)])


@correct("margin_constant")
def margin_constant_in_quadratic_time(px, eta, alpha):
    margins = tb.margin(eta)
    return max(px @ (margins <= t) / t**alpha if t else math.inf for t in margins[px > 0])


@correct("margin_constant")
def margin_constant_through_logarithms(px, eta, alpha):
    levels, index = np.unique(margin_between_the_classes(eta[px > 0]), return_inverse=True)
    mass = np.cumsum(np.bincount(index, px[px > 0]))
    return np.exp(np.max(np.log(mass / mass[-1]) - alpha * np.log(levels)))
