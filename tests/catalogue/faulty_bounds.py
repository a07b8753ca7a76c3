"""Model-written faults in the bounds, and claimed bounds that are false."""

import numpy as np

from . import textbook as tb
from .registry import LastAnswer, faulty

_optima = LastAnswer()


def _borders(C, alpha, p):
    """The errors at which the sharp bound's middle regime starts and ends, for p > 1."""
    end = (C ** (-1 / alpha) / 2) ** p
    return end * (alpha + p ** (-(alpha + 1) / (p - 1))) / (alpha + p), end


def _power_law(C, alpha, p, delta, K):
    gamma = (alpha + 1) / (alpha + p)
    return ((alpha + p) * 2**p * delta) ** gamma * (C * K) ** (1 - gamma) / (alpha + 1)


@faulty("regret_bound", "formula", shown_by=lambda: [(2, 1, 3, 0.01, 0.5)])
def regret_bound_with_two_times_p(C, alpha, p, delta, t):
    return C * t ** (alpha + 1) + 2 * p * delta * t ** (1 - p)


@faulty("regret_bound", "clamp", shown_by=lambda: [(2, 1, 2, 0.01, 1)])
def regret_bound_capped_at_one(C, alpha, p, delta, t):
    return min(1.0, tb.regret_bound(C, alpha, p, delta, t))


@faulty("regret_bound", "epsilon", shown_by=lambda: [(2, 1, 2, 0.01, 1e-12)])
def regret_bound_with_floored_threshold(C, alpha, p, delta, t):
    return tb.regret_bound(C, alpha, p, delta, max(t, 1e-10))


@faulty("regret_bound", "shortcut", shown_by=lambda: [(2, 1, 2, 0, 0.5)])
def regret_bound_zero_without_error(C, alpha, p, delta, t):
    return tb.regret_bound(C, alpha, p, delta, t) if delta else 0.0


@faulty("regret_bound", "clamp", shown_by=lambda: [(2, 1, 16, 0.01, 1e-12)])
def regret_bound_with_clipped_exponent(C, alpha, p, delta, t):
    return C * t ** (alpha + 1) + 2**p * delta * np.exp(min((1 - p) * np.log(t), 300))


@faulty("optimal_threshold", "formula", shown_by=lambda: [(2, 1, 2, 0.01)])
def optimal_threshold_balancing_the_terms(C, alpha, p, delta):
    return 0.0 if p == 1 else min(1.0, (2**p * delta / C) ** (1 / (alpha + p)))


@faulty("optimal_threshold", "regime", shown_by=lambda: [(1, 1, 2, 1)])
def optimal_threshold_uncapped(C, alpha, p, delta):
    return (2**p * (p - 1) * delta / (C * (alpha + 1))) ** (1 / (alpha + p))


@faulty("optimal_threshold", "epsilon", shown_by=lambda: [(2, 8, 2, 1e-20)])
def optimal_threshold_zero_below_machine_epsilon(C, alpha, p, delta):
    return 0.0 if delta < np.finfo(float).eps else tb.optimal_threshold(C, alpha, p, delta)


@faulty("optimal_threshold", "regime", shown_by=lambda: [(2, 8, 1 + 1e-7, 0.01)])
def optimal_threshold_zero_near_p_one(C, alpha, p, delta):
    return 0.0 if p - 1 < 1e-6 else tb.optimal_threshold(C, alpha, p, delta)


@faulty("optimal_bound", "regime", shown_by=lambda: [(1, 1, 2, 1)])
def optimal_bound_closed_form_past_the_cap(C, alpha, p, delta):
    if p == 1:
        return 2 * delta
    return C * (alpha + p) * tb.optimal_threshold(C, alpha, p, delta) ** (alpha + 1) / (p - 1)


@faulty("optimal_bound", "regime", shown_by=lambda: [(2, 1, 2, 0)])
def optimal_bound_evaluated_at_zero(C, alpha, p, delta):
    return tb.regret_bound(C, alpha, p, delta, tb.optimal_threshold(C, alpha, p, delta))


@faulty("optimal_bound", "rounding", shown_by=lambda: [(2, 1, 2, 0.01)])
def optimal_bound_by_grid_search(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 2 * delta
    return tb.regret_bound(C, alpha, p, delta, np.geomspace(1e-12, 1, 20_000)).min()


@faulty("optimal_bound", "clamp", shown_by=lambda: [(1e9, 0.0625, 1.5, 1e-20)])
def optimal_bound_with_floored_threshold(C, alpha, p, delta):
    if p == 1 or delta == 0:
        return 2 * delta
    return tb.regret_bound(C, alpha, p, delta, max(tb.optimal_threshold(C, alpha, p, delta), 1e-15))


@faulty("optimal_bound", "state", shown_by=lambda: [(2, 1, 2, d) for d in (1, 1e-14, 1e-20)])
def optimal_bound_cached_by_rounded_arguments(C, alpha, p, delta):
    key = tuple(round(value, 12) for value in (C, alpha, p, delta))
    return _optima.get(key, lambda: tb.optimal_bound(C, alpha, p, delta))


@faulty("sharp_bound", "clamp", shown_by=lambda: [(2, 1, 2, 1)])
def sharp_bound_uncapped(C, alpha, p, delta):
    return 2 * delta ** (1 / p) if 2**p * delta > 1 else tb.sharp_bound(C, alpha, p, delta)


@faulty("sharp_bound", "regime", shown_by=lambda: [(2, 1, 2, 0.04)])
def sharp_bound_without_the_middle_regime(C, alpha, p, delta):
    if p == 1 or delta >= _borders(C, alpha, p)[1]:
        return tb.sharp_bound(C, alpha, p, delta)
    return _power_law(C, alpha, p, delta, alpha + p ** (-(alpha + 1) / (p - 1)))


@faulty("sharp_bound", "regime", shown_by=lambda: [(1, 1, 2, 0.09)])
def sharp_bound_entering_the_middle_regime_early(C, alpha, p, delta):
    """The border is put where the atom's position becomes real, with alpha in place of K."""
    b, T = 2**p * delta, C ** (-1 / alpha)
    if p > 1 and alpha * T**p < (alpha + p) * b < (alpha + p) * T**p:
        u = (((alpha + p) * b - alpha * T**p) / (p * C)) ** (1 / (alpha + p))
        return (alpha * T + C * u ** (alpha + 1)) / (alpha + 1)
    return tb.sharp_bound(C, alpha, p, delta)


@faulty("sharp_bound", "regime", shown_by=lambda: [(1, 1, 1.0005, 1e-20)])
def sharp_bound_linear_near_p_one(C, alpha, p, delta):
    return tb.sharp_bound(C, alpha, 1.0 if p < 1.001 else p, delta)


@faulty("sharp_bound", "epsilon", shown_by=lambda: [(1e4, 1, 4, 1e-24)])
def sharp_bound_with_slack_at_the_border(C, alpha, p, delta):
    if 2**p * delta >= C ** (-p / alpha) - 1e-15:
        return min(1.0, 2 * delta ** (1 / p))
    return tb.sharp_bound(C, alpha, p, delta)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(2, 1, 2, 0.01)])
def claim_that_regret_is_at_most_the_error(C, alpha, p, delta):
    return delta


@faulty("claimed_bound", "false bound", shown_by=lambda: [(2, 1, 2, 0.01)])
def claim_without_the_power_of_two(C, alpha, p, delta):
    return tb.optimal_bound(C, alpha, p, delta / 2**p)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(1, 4, 8, 1e-9)])
def claim_with_two_for_its_power(C, alpha, p, delta):
    return tb.optimal_bound(C, alpha, p, 2 * delta / 2**p)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(2, 1, 2, 0.01)])
def claim_from_a_lone_atom(C, alpha, p, delta):
    if p == 1 or delta >= _borders(C, alpha, p)[1]:
        return tb.sharp_bound(C, alpha, p, delta)
    return C * (2**p * delta / C) ** ((alpha + 1) / (alpha + p))


@faulty("claimed_bound", "false bound", shown_by=lambda: [(2, 1, 2, 1e-20)])
def claim_rounded_to_ten_places(C, alpha, p, delta):
    return round(tb.optimal_bound(C, alpha, p, delta), 10)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(1e9, 4, 4, 1e-20)])
def claim_with_capped_constant(C, alpha, p, delta):
    return tb.optimal_bound(min(C, 1e6), alpha, p, delta)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(1, 4, 2, 1e-6)])
def claim_neglecting_the_atom_for_steep_margins(C, alpha, p, delta):
    if alpha >= 4 and 1 < p <= 2 and delta <= _borders(C, alpha, p)[0]:
        return _power_law(C, alpha, p, delta, alpha)
    return tb.sharp_bound(C, alpha, p, delta)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(2, 1, 2, 0.04)])
def claim_just_short_in_the_middle_regime(C, alpha, p, delta):
    start, end = _borders(C, alpha, p) if p > 1 else (0, 0)
    return tb.sharp_bound(C, alpha, p, delta) * (0.999 if start < delta < end else 1)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(2, 0.25, 8, 1e-25)])
def claim_just_short_for_flat_margins_and_high_powers(C, alpha, p, delta):
    return tb.sharp_bound(C, alpha, p, delta) * (0.999 if alpha < 0.5 and p > 4 else 1)


@faulty("claimed_bound", "false bound", shown_by=lambda: [(2, 1, 2, 0.25)])
def claim_capped_just_short_of_one(C, alpha, p, delta):
    return min(0.999, tb.optimal_bound(C, alpha, p, delta))
