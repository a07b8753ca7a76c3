"""Held-out, model-written faults in plug-in rules, their regrets, errors and margins."""

from fractions import Fraction

import numpy as np

from . import textbook
from .registry import faulty, flat, last


@faulty("plug_in", "boundary", shown_by=lambda: [([0.0, 0.7],)], ties=0)
def plug_in_taking_the_ceiling_of_an_exact_zero(eta_hat):
    return np.ceil(2 * eta_hat).astype(np.int64) - 1


@faulty("plug_in", "ties", shown_by=lambda: [([0.2, 0.5, 0.5, 0.9],)])
def plug_in_promoting_only_the_first_tie(eta_hat):
    labels = eta_hat > 0.5
    nearest = np.abs(eta_hat - 0.5).argmin()
    labels[nearest] = eta_hat[nearest] >= 0.5
    return labels


@faulty("plug_in", "precision", shown_by=lambda: [([0.5 + 2**-9],)], ties=0, precision="float32")
def plug_in_comparing_the_upper_half_of_the_bits(eta_hat):
    return eta_hat.astype(np.float32).view(np.int32) >> 16 > np.float32(0.5).view(np.int32) >> 16


@faulty("margin", "clamp", shown_by=lambda: [([1e-14],)])
def margin_from_clipped_log_odds(eta):
    with np.errstate(divide="ignore"):
        return np.abs(np.tanh(np.clip(np.log(eta) - np.log1p(-eta), -25, 25) / 2))


@faulty("margin", "fast path", shown_by=lambda: [([0, 0.1, 0.2, 0.6, 1],)])
def margin_mirroring_a_grid_with_symmetric_ends(eta):
    margins, half = textbook.margin(eta), len(eta) // 2
    if half > 1 and eta[0] + eta[-1] == 1 and (np.diff(eta) > 0).all():
        margins[-half:] = margins[:half][::-1]
    return margins


@faulty("classification_risk", "narrow type", shown_by=lambda: [(flat(60), [1] * 60, [1] * 60)])
def classification_risk_packing_a_word_of_labels_through_a_float(px, eta, labels):
    if len(labels) <= 64:
        word = int(labels @ 2.0 ** np.arange(len(labels)))
        labels = np.array([word >> x & 1 for x in range(len(labels))])
    return textbook.classification_risk(px, eta, labels)


@faulty("classification_risk", "guard", shown_by=lambda: [([1 - 1e-10, 1e-10], [0, 1], [0, 0])])
def classification_risk_stopping_at_a_light_tail(px, eta, labels):
    end = np.searchsorted(np.cumsum(px), 1 - 1e-9) + 1
    return textbook.classification_risk(px[:end], eta[:end], labels[:end])


@faulty("bayes_risk", "fast path", shown_by=lambda: [([0.5, 0.5], [0.1, 0.500001])])
def bayes_risk_of_a_nearly_one_sided_problem(px, eta):
    if eta.max() < 0.5 or np.isclose(eta.max(), 0.5):
        return px @ eta
    return textbook.bayes_risk(px, eta)


@faulty("bayes_risk", "duplicates", shown_by=lambda: [(last(40), [0.1, 0.3] * 20)])
def bayes_risk_giving_each_level_its_first_mass(px, eta):
    levels, first, counts = np.unique(eta, return_index=True, return_counts=True)
    if 1 < len(levels) <= len(eta) // 16:
        return textbook.bayes_risk(px[first] * counts, levels)
    return textbook.bayes_risk(px, eta)


@faulty("plug_in_regret", "guard", shown_by=lambda: [([1], [0.5 + 1e-11], [0.1])])
def plug_in_regret_waiving_tiny_margins(px, eta, eta_hat):
    return textbook.plug_in_regret(px * (textbook.margin(eta) > 1e-10), eta, eta_hat)


@faulty("plug_in_regret", "rounding", shown_by=lambda: [([1], [0.9], [0.5 + 4e-13])], ties=0)
def plug_in_regret_denoising_the_fit_with_ties_to_zero(px, eta, eta_hat):
    return px @ (textbook.margin(eta) * ((eta_hat.round(12) > 0.5) != (eta > 0.5)))


@faulty("plug_in_regret", "boundary", shown_by=lambda: [([0.5, 0.5], [1, 0.7], [0, 0.6])])
def plug_in_regret_wrapping_a_gap_of_exactly_one(px, eta, eta_hat):
    moved = np.abs(eta_hat - eta) % 1 >= textbook.margin(eta) / 4
    return textbook.plug_in_regret(px * moved, eta, eta_hat)


@faulty(
    "expected_regret",
    "rounding",
    shown_by=lambda: [([1], [0.9], [[0.8], [0.2]], [1 - 1e-7, 1e-7])],
)
def expected_regret_snapping_a_nearly_unanimous_vote(px, eta, fits, probs):
    vote = probs @ textbook.plug_in(fits)
    vote[np.isclose(vote, 1)] = 1
    return px @ (textbook.margin(eta) * np.abs(vote - textbook.plug_in(eta)))


@faulty("expected_regret", "scale", shown_by=lambda: [([1], [0], last(70, 1), flat(70))])
def expected_regret_screening_points_with_the_first_word_of_votes(px, eta, fits, probs):
    contested = (textbook.plug_in(fits[:64]) != textbook.plug_in(eta)).any(axis=0)
    return textbook.expected_regret(px * contested, eta, fits, probs)


@faulty(
    "expected_regret",
    "ties",
    shown_by=lambda: [([1], [0.9], [[0.5], [0.8]], [1, 0])],
    ties=0,
)
def expected_regret_forgetting_the_tie_rule_when_one_fit_is_left(px, eta, fits, probs):
    if len(probs) > 1 and np.count_nonzero(probs) == 1:
        return textbook.plug_in_regret(px, eta, fits[probs.argmax()])
    return probs @ ((fits > 0.5) != (eta > 0.5)) @ (px * textbook.margin(eta))


@faulty("lp_error", "guard", shown_by=lambda: [([1], [0.25], [0.25 + 1e-12], 1)])
def lp_error_with_a_smoothed_absolute_value(px, eta, eta_hat, p):
    gap = eta_hat - eta
    return px @ np.where(gap == 0, 0, np.hypot(gap, 1e-10) ** p)


@faulty("lp_error", "rounding", shown_by=lambda: [([1], [0.1], [0.2], np.pi)])
def lp_error_with_a_rational_power(px, eta, eta_hat, p):
    return textbook.lp_error(px, eta, eta_hat, float(Fraction(p).limit_denominator(10_000)))


@faulty("lp_error", "zero mass", shown_by=lambda: [([1, 0], [0, 0], [1e-4, 1], 12)])
def lp_error_pruning_against_a_gap_that_has_no_mass(px, eta, eta_hat, p):
    terms = np.abs(eta_hat - eta) ** p
    return px @ np.where(terms < 1e-40 * terms.max(), 0, terms)


@faulty(
    "expected_lp_error",
    "duplicates",
    shown_by=lambda: [([1], [0.3], [[0.3], [0.300001]], [0.5, 0.5], 1)],
)
def expected_lp_error_reusing_the_error_of_a_close_neighbour(px, eta, fits, probs, p):
    errors = textbook.lp_error(px, eta, fits, p)
    for j in np.flatnonzero(np.isclose(fits[1:], fits[:-1]).all(axis=1)):
        errors[j + 1] = errors[j]
    return probs @ errors


@faulty(
    "expected_lp_error",
    "guard",
    shown_by=lambda: [([1 - 5e-6, 5e-6], [0, 0], last(2, 2), [1 - 5e-6, 5e-6], 2)],
)
def expected_lp_error_dropping_light_points_of_light_fits(px, eta, fits, probs, p):
    cells = np.outer(probs, px)
    cells[(cells < 1e-10) & np.outer(probs < 1e-3, px < 1e-3)] = 0
    return np.sum(cells * np.abs(fits - eta) ** p)


@faulty("margin_mass", "cancellation", shown_by=lambda: [([1], [0.5 + 2**-30], 2**-35)])
def margin_mass_comparing_variances(px, eta, t):
    return px[1 - textbook.margin(eta) ** 2 >= 1 - t**2].sum()


@faulty("margin_mass", "scale", shown_by=lambda: [(flat(5000), [0.650001] * 5000, 0.3)])
def margin_mass_from_a_fine_histogram_when_long(px, eta, t):
    if len(px) > 4096:
        return px[np.ceil(textbook.margin(eta) * 2**16) <= np.ceil(t * 2**16)].sum()
    return textbook.margin_mass(px, eta, t)


@faulty("margin_constant", "duplicates", shown_by=lambda: [([0.5, 0.5], [0.25, 0.75], 1)])
def margin_constant_overwriting_mirrored_levels(px, eta, alpha):
    levels, index = np.unique(eta[px > 0], return_inverse=True)
    mass = np.bincount(index, px[px > 0])
    _, keep = np.unique(textbook.margin(levels), return_index=True)
    return textbook.margin_constant(mass[keep], levels[keep], alpha)


@faulty("margin_constant", "guard", shown_by=lambda: [([1], [0.5 + 2**-42], 0.5)])
def margin_constant_infinite_near_a_tie(px, eta, alpha):
    if textbook.margin(eta[px > 0]).min() < 1e-12:
        return np.inf
    return textbook.margin_constant(px, eta, alpha)


@faulty("margin_constant", "clamp", shown_by=lambda: [([1], [0.5005], 16)])
def margin_constant_clamped_to_the_float32_range(px, eta, alpha):
    value = textbook.margin_constant(px, eta, alpha)
    return value if np.isinf(value) else min(value, float(np.finfo(np.float32).max))
