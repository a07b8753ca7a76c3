"""Model-written faults in estimation errors and the margin condition."""

import numpy as np

from . import textbook as tb
from .registry import LastAnswer, faulty, flat, last

_constants = LastAnswer()


@faulty("lp_error", "weight inside the power", shown_by=lambda: [(flat(2), [0, 0], [1, 0], 2)])
def lp_error_with_weight_inside(px, eta, eta_hat, p):
    return np.sum(np.abs(px * (eta_hat - eta)) ** p)


@faulty("lp_error", "no absolute value", shown_by=lambda: [([1], [1], [0.5], 3)])
def lp_error_signed_at_whole_powers(px, eta, eta_hat, p):
    if p > 1 and p == int(p):
        return px @ (eta_hat - eta) ** int(p)
    return tb.lp_error(px, eta, eta_hat, p)


@faulty("lp_error", "shortcut", shown_by=lambda: [([1], [1], [0.5], 2.00001)])
def lp_error_squaring_near_two(px, eta, eta_hat, p):
    return tb.lp_error(px, eta, eta_hat, 2 if np.isclose(p, 2) else p)


@faulty("lp_error", "epsilon", shown_by=lambda: [([1], [0], [0], 1)])
def lp_error_with_guarded_logarithm(px, eta, eta_hat, p):
    return px @ np.exp(p * np.log(np.abs(eta_hat - eta) + 1e-12))


@faulty("lp_error", "cancellation", shown_by=lambda: [([1], [0.7], [0.7 + 1e-9], 2)])
def lp_error_expanding_the_square(px, eta, eta_hat, p):
    if p == 2:
        return px @ eta**2 - 2 * px @ (eta * eta_hat) + px @ eta_hat**2
    return tb.lp_error(px, eta, eta_hat, p)


@faulty("lp_error", "formula", shown_by=lambda: [([1], [0], [0.25], 1.5)], precision="float32")
def lp_error_truncating_the_power(px, eta, eta_hat, p):
    return px.astype(np.float32) @ np.abs(eta_hat - eta).astype(np.float32) ** int(p)


@faulty("expected_lp_error", "formula", shown_by=lambda: [([1], [0], [[0.5]], [1], 2)])
def expected_lp_error_with_root(px, eta, fits, probs, p):
    return tb.expected_lp_error(px, eta, fits, probs, p) ** (1 / p)


@faulty(
    "expected_lp_error",
    "weight inside the power",
    shown_by=lambda: [([1], [0], [[0], [1]], flat(2), 2)],
)
def expected_lp_error_averaging_norms(px, eta, fits, probs, p):
    return (probs @ tb.lp_error(px, eta, fits, p) ** (1 / p)) ** p


@faulty("expected_lp_error", "narrow type", shown_by=lambda: [([1], [0], [[2**-10]], [1], 16)])
def expected_lp_error_flushing_underflow(px, eta, fits, probs, p):
    powers = np.abs(fits - eta) ** p
    return probs @ np.where(powers < np.finfo(np.float32).tiny, 0, powers) @ px


@faulty(
    "expected_lp_error",
    "two large axes",
    shown_by=lambda: [(flat(3000), np.zeros(3000), np.ones((100, 3000)), flat(100), 1)],
)
def expected_lp_error_overwriting_blocks(px, eta, fits, probs, p):
    step = max(1, 2**18 // len(px))
    for j in range(0, len(fits), step):
        total = tb.expected_lp_error(px, eta, fits[j : j + step], probs[j : j + step], p)
    return total


@faulty("expected_lp_error", "mutation", shown_by=lambda: [([1], [0.5], [[1]], [1], 1)])
def expected_lp_error_subtracting_in_place_at_one(px, eta, fits, probs, p):
    if p == 1:
        fits -= eta
        return probs @ np.abs(fits) @ px
    return tb.expected_lp_error(px, eta, fits, probs, p)


@faulty("margin_mass", "tie", shown_by=lambda: [([1], [0.75], 0.5)])
def margin_mass_strictly_below(px, eta, t):
    return px[tb.margin(eta) < t].sum()


@faulty("margin_mass", "no absolute value", shown_by=lambda: [([1], [0], 0.5)])
def margin_mass_one_sided(px, eta, t):
    return px[2 * eta - 1 <= t].sum()


@faulty("margin_mass", "epsilon", shown_by=lambda: [([1], [0.75], 0.5 - 2**-42)])
def margin_mass_with_slack(px, eta, t):
    return px[tb.margin(eta) <= t + 1e-12].sum()


@faulty("margin_mass", "tie", shown_by=lambda: [([1], [0.5], 0.5)])
def margin_mass_leaving_out_ties(px, eta, t):
    margins = tb.margin(eta)
    return px[(margins > 0) & (margins <= t)].sum()


@faulty("margin_mass", "zero mass", shown_by=lambda: [([1], [1], 0.5)])
def margin_mass_wrapping_when_none_qualify(px, eta, t):
    margins = tb.margin(eta)
    order = np.argsort(margins)
    return np.cumsum(px[order])[np.searchsorted(margins[order], t, side="right") - 1]


@faulty("margin_constant", "formula", shown_by=lambda: [(flat(2), [0.75, 0.875], 1)])
def margin_constant_without_accumulating(px, eta, alpha):
    return np.max(px[px > 0] / tb.margin(eta[px > 0]) ** alpha)


@faulty("margin_constant", "zero mass", shown_by=lambda: [([1, 0], [1, 0.5], 1)])
def margin_constant_infinite_at_empty_ties(px, eta, alpha):
    return np.inf if np.any(eta == 0.5) else tb.margin_constant(px, eta, alpha)


@faulty("margin_constant", "duplicates", shown_by=lambda: [(flat(2), [0.25, 0.75], 1)])
def margin_constant_at_the_first_of_equal_margins(px, eta, alpha):
    margins = tb.margin(eta[px > 0])
    order = np.argsort(margins)
    levels, first = np.unique(margins[order], return_index=True)
    return np.max(np.cumsum(px[px > 0][order])[first] / levels**alpha)


@faulty("margin_constant", "clamp", shown_by=lambda: [([1], [0.5 + 2**-10], 16)])
def margin_constant_overflowing_early(px, eta, alpha):
    value = tb.margin_constant(px, eta, alpha)
    return np.inf if value > np.finfo(np.float32).max else value


@faulty("margin_constant", "shortcut", shown_by=lambda: [(flat(2000), 0.75 + last(2000) / 4096, 1)])
def margin_constant_at_the_smallest_margins(px, eta, alpha):
    px, eta = px[px > 0], eta[px > 0]
    nearest = np.argsort(tb.margin(eta))[:1000]
    return tb.margin_constant(px[nearest], eta[nearest], alpha)


@faulty(
    "margin_constant", "state", shown_by=lambda: [([1], [1], 1), ([1], [0.75], 1), ([1], [0.75], 2)]
)
def margin_constant_cached_without_alpha(px, eta, alpha):
    key = (px.tobytes(), eta.tobytes())
    return _constants.get(key, lambda: tb.margin_constant(px, eta, alpha))
