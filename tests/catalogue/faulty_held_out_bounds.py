"""Held-out, model-written faults in bounds, thresholds and claims."""

import math

import numpy as np

from . import textbook
from .registry import LastAnswer, faulty

_power, _anchor = LastAnswer(), LastAnswer()


def _regime(C, alpha, p, delta):
    """The sharp bound's regime: 0 for small errors, 1 between, 2 once the margin is no help."""
    b, top = 2**p * delta, C ** (-p / alpha)
    if p == 1 or b >= top:
        return 2
    return int(b * (alpha + p) > top * (alpha + p ** (-(alpha + 1) / (p - 1))))


@faulty("regret_bound", "shortcut", shown_by=lambda: [(2, 1, 2, 1e-11, 0.5)])
def regret_bound_dropping_a_term_far_below_the_other(C, alpha, p, delta, t):
    small, large = sorted([C * t ** (alpha + 1), 2**p * delta * t ** (1 - p)])
    return large if small < 1e-9 * large else small + large


@faulty("regret_bound", "guard", shown_by=lambda: [(2, 1, 8, 0, 1e-6)])
def regret_bound_guarding_the_logarithm_of_no_error(C, alpha, p, delta, t):
    log_delta = math.log(max(delta, float(np.finfo(np.float32).tiny)))
    return C * t ** (alpha + 1) + 2**p * math.exp(log_delta + (1 - p) * math.log(t))


@faulty("regret_bound", "narrow type", shown_by=lambda: [(2, 1, 10, 0.01, 2**-8)])
def regret_bound_raising_a_whole_reciprocal_in_int64(C, alpha, p, delta, t):
    if float(p).is_integer() and (1 / t).is_integer():
        power = np.power(np.array([1 / t], np.int64), int(p) - 1)[0]
        return C * t ** (alpha + 1) + 2**p * delta * float(power)
    return textbook.regret_bound(C, alpha, p, delta, t)


@faulty("regret_bound", "state", shown_by=lambda: [(2, 1, p, 0.01, 0.25) for p in (2, 2.5)])
def regret_bound_keeping_a_power_under_the_whole_part_of_p(C, alpha, p, delta, t):
    factor = _power.get((t, int(p)), lambda: 2**p * t ** (1 - p))
    return C * t ** (alpha + 1) + delta * factor


@faulty("optimal_threshold", "convergence", shown_by=lambda: [(1e6, 0.5, 1.5, 1e-28)])
def optimal_threshold_bisected_to_an_absolute_width(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 0.0
    low, high = 0.0, 1.0
    while high - low > 1e-15:
        t = (low + high) / 2
        rising = C * (alpha + 1) * t ** (alpha + p) > 2**p * (p - 1) * delta
        low, high = (low, t) if rising else (t, high)
    return high


@faulty("optimal_threshold", "boundary", shown_by=lambda: [(100, 1, 2, 1)])
def optimal_threshold_at_the_cap_for_the_largest_error(C, alpha, p, delta):
    return 1.0 if delta >= 1 and p > 1 else textbook.optimal_threshold(C, alpha, p, delta)


@faulty("optimal_threshold", "regime", shown_by=lambda: [(1.25, 1, 1, 0.75)])
def optimal_threshold_testing_the_cap_before_p_one(C, alpha, p, delta):
    if 2**p * delta * ((p - 1) or 1) >= C * (alpha + 1 if p > 1 else 1):
        return 1.0
    return textbook.optimal_threshold(C, alpha, p, delta)


@faulty("optimal_threshold", "fast path", shown_by=lambda: [(2, 1.00001, 2, 0.01)])
def optimal_threshold_taking_a_nearly_whole_root(C, alpha, p, delta):
    degree = alpha + p
    if math.isclose(degree, round(degree), rel_tol=1e-5):
        degree = round(degree)
    return min(1.0, (2**p * (p - 1) * delta / (C * (alpha + 1))) ** (1 / degree))


@faulty(
    "optimal_threshold",
    "precision",
    shown_by=lambda: [(2, 1, 2, 2**-12)],
    precision="float32",
)
def optimal_threshold_with_a_half_precision_exponent(C, alpha, p, delta):
    base = np.float32(2**p * (p - 1) * delta / (C * (alpha + 1)))
    return min(1.0, base ** np.float32(np.float16(1 / (alpha + p))))


@faulty("optimal_bound", "guard", shown_by=lambda: [(2, 1, 1 + 1e-9, 0.01)])
def optimal_bound_flooring_the_divisor_of_the_closed_form(C, alpha, p, delta):
    t = textbook.optimal_threshold(C, alpha, p, delta)
    if 0 < t < 1:
        return C * (alpha + p) * t ** (alpha + 1) / max(p - 1, 1e-8)
    return textbook.optimal_bound(C, alpha, p, delta)


@faulty("optimal_bound", "state", shown_by=lambda: [(1, 1, 2, d) for d in (0.01, 0.9)])
def optimal_bound_rescaling_an_earlier_answer_past_the_cap(C, alpha, p, delta):
    value = textbook.optimal_bound(C, alpha, p, delta)
    if p == 1 or delta == 0:
        return value
    known_delta, known = _anchor.get((C, alpha, p), lambda: (delta, value))
    return known * (delta / known_delta) ** ((alpha + 1) / (alpha + p))


@faulty("optimal_bound", "rounding", shown_by=lambda: [(2, 0.5, 1.5, 1e-22)])
def optimal_bound_at_the_threshold_as_printed(C, alpha, p, delta):
    t = textbook.optimal_threshold(C, alpha, p, delta)
    if t == 0:
        return 2 * delta
    return textbook.regret_bound(C, alpha, p, delta, round(t, 12) or t)


@faulty("optimal_bound", "regime", shown_by=lambda: [(1, 1, 2, 0.499)])
def optimal_bound_preferring_the_end_point_when_close(C, alpha, p, delta):
    inner, end = textbook.optimal_bound(C, alpha, p, delta), C + 2**p * delta
    return end if end <= inner * (1 + 1e-5) else inner


@faulty("sharp_bound", "limit", shown_by=lambda: [(2, 1, 1.0009, 1e-4)])
def sharp_bound_using_the_limit_of_the_ratio_near_p_one(C, alpha, p, delta):
    if p < 1.001 and _regime(C, alpha, p, delta) == 0:
        gamma, K = (alpha + 1) / (alpha + p), alpha + math.exp(-alpha - 1)
        return ((alpha + p) * 2**p * delta) ** gamma * (C * K) ** (1 - gamma) / (alpha + 1)
    return textbook.sharp_bound(C, alpha, p, delta)


@faulty("sharp_bound", "precision", shown_by=lambda: [(3, 1, 2, 0.015)])
def sharp_bound_with_a_float32_widest_margin_in_the_middle_regime(C, alpha, p, delta):
    if _regime(C, alpha, p, delta) == 1:
        C = float(np.float32(C ** (-1 / alpha))) ** -alpha
    return textbook.sharp_bound(C, alpha, p, delta)


@faulty("sharp_bound", "convergence", shown_by=lambda: [(1, 4, 2, 0.17)])
def sharp_bound_with_too_few_newton_steps_for_the_atom(C, alpha, p, delta):
    if _regime(C, alpha, p, delta) != 1:
        return textbook.sharp_bound(C, alpha, p, delta)
    T, v = C ** (-1 / alpha), 1.0
    goal = ((alpha + p) * 2**p * delta / T**p - alpha) / p
    for _ in range(6):
        v -= (v ** (alpha + p) - goal) / ((alpha + p) * v ** (alpha + p - 1))
    return T * (alpha + v ** (alpha + 1)) / (alpha + 1)


@faulty("sharp_bound", "underflow", shown_by=lambda: [(1e6, 0.125, 12, 0)])
def sharp_bound_dividing_no_error_by_an_underflowed_scale(C, alpha, p, delta):
    with np.errstate(all="ignore"):
        used = 2**p * delta / np.float64(C) ** (-p / alpha)
    return textbook.sharp_bound(C, alpha, p, delta) if used < 1 or delta > 0 else 1.0


@faulty("claimed_bound", "interpolation", shown_by=lambda: [(2, 1, 2, 0.01)])
def claim_read_from_chords_between_tabulated_errors(C, alpha, p, delta):
    if delta == 0:
        return 0.0
    step = math.floor(16 * math.log2(delta))
    knots = [2 ** (step / 16), 2 ** ((step + 1) / 16)]
    return np.interp(delta, knots, [textbook.sharp_bound(C, alpha, p, d) for d in knots])


@faulty("claimed_bound", "precision", shown_by=lambda: [(1, 1, 1, 0.35)])
def claim_stored_as_the_nearest_float32(C, alpha, p, delta):
    return float(np.float32(textbook.sharp_bound(C, alpha, p, delta)))


@faulty("claimed_bound", "rounding", shown_by=lambda: [(2, 0.0651, 2, 1e-30)])
def claim_with_the_margin_exponent_rounded_to_two_places(C, alpha, p, delta):
    return 1.01 * textbook.sharp_bound(C, round(alpha, 2), p, delta)


@faulty("claimed_bound", "limit", shown_by=lambda: [(1, 16, 2, 1e-12)])
def claim_of_a_hard_margin_for_steep_exponents(C, alpha, p, delta):
    value = textbook.optimal_bound(C, alpha, p, delta)
    if alpha > 12 and p <= 2:
        return min(value, 2 * 2**p * delta * C ** ((p - 1) / alpha))
    return value


@faulty("claimed_bound", "regime", shown_by=lambda: [(1, 1, 2, 0.245)])
def claim_capped_by_the_mean_margin_when_the_constant_is_one(C, alpha, p, delta):
    value = textbook.optimal_bound(C, alpha, p, delta)
    return min(value, alpha / (alpha + 1)) if C == 1 and 2**p * delta < 1 else value
