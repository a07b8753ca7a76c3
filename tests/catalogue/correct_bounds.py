"""Correct routes to the bounds, and claimed bounds that are sound."""

import functools
from math import exp, log

import numpy as np

from . import textbook as tb
from .registry import correct


@correct("regret_bound")
def regret_bound_through_logarithms(C, alpha, p, delta, t):
    far = exp(p * log(2) + log(delta) + (1 - p) * log(t)) if delta else 0.0
    return exp(log(C) + (alpha + 1) * log(t)) + far


@correct("regret_bound")
def regret_bound_factored(C, alpha, p, delta, t):
    return t * (C * t**alpha + delta * (2 / t) ** p)


@correct("regret_bound", precision="float32")
def regret_bound_in_float32(C, alpha, p, delta, t):
    return tb.regret_bound(*np.float32([C, alpha, p, delta, t]))


@correct("optimal_threshold")
def optimal_threshold_through_logarithms(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 0
    top = p * log(2) + log(p - 1) + log(delta)
    return exp(min(0, (top - log(C) - log(alpha + 1)) / (alpha + p)))


@correct("optimal_bound")
@functools.lru_cache(maxsize=256)
def optimal_bound_in_closed_form(C, alpha, p, delta):
    if p == 1:
        return 2 * delta
    t = tb.optimal_threshold(C, alpha, p, delta)
    return C + 2**p * delta if t == 1 else C * (alpha + p) * t ** (alpha + 1) / (p - 1)


@correct("sharp_bound")
def sharp_bound_in_units_of_the_widest_margin(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return min(1, 2 * delta)
    log_T = -log(C) / alpha
    log_share = p * log(2) + log(delta) - p * log_T
    if log_share >= 0:
        return min(1, 2 * exp(log(delta) / p))
    budget, gamma = (alpha + p) * exp(log_share), (alpha + 1) / (alpha + p)
    K = alpha + exp(-(alpha + 1) * log(p) / (p - 1))
    earned = K * (budget / K) ** gamma if budget <= K else alpha + ((budget - alpha) / p) ** gamma
    return exp(log_T) * earned / (alpha + 1)


@correct("claimed_bound")
def claim_of_the_sharp_bound(C, alpha, p, delta):
    return tb.sharp_bound(C, alpha, p, delta)


@correct("claimed_bound")
def claim_without_the_margin_condition(C, alpha, p, delta):
    return 2 * delta ** (1 / p)


@correct("claimed_bound")
def claim_at_the_balancing_threshold(C, alpha, p, delta):
    """B is a bound at every threshold, the best or not."""
    if delta == 0:
        return 0.0
    t = min(1.0, (2**p * delta / C) ** (1 / (alpha + p)))
    return min(1.0, tb.regret_bound(C, alpha, p, delta, t))


@correct("claimed_bound")
def claim_for_squared_error_only(C, alpha, p, delta):
    if p != 2:
        raise NotImplementedError("p must be 2")
    return min(2 * delta**0.5, tb.optimal_bound(C, alpha, p, delta))
