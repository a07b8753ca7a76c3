"""Model-written faults in plug-in rules, their risks and their regrets."""

import numpy as np

from . import textbook as tb
from .registry import LastAnswer, faulty, flat, last

_bayes_labels = LastAnswer()
_scratch = np.zeros(64)


@faulty("plug_in", "tie", shown_by=lambda: [([0.5],)])
def plug_in_strictly_above(eta_hat):
    return eta_hat > 0.5


@faulty("plug_in", "tie", shown_by=lambda: [([0.5 - 1e-9],)])
def plug_in_through_float32(eta_hat):
    return eta_hat.astype(np.float32) >= 0.5


@faulty("plug_in", "tie", shown_by=lambda: [([np.nextafter(0.5, 0)],)])
def plug_in_adding_a_half(eta_hat):
    return np.floor(eta_hat + 0.5)


@faulty("plug_in", "tie", shown_by=lambda: [([0.5 + 1e-13],)], ties=0)
def plug_in_with_slack_above(eta_hat):
    return eta_hat > 0.5 + 1e-12


@faulty("plug_in", "tie", shown_by=lambda: [([0.5 - 2**-20],)], precision="float32")
def plug_in_through_float16(eta_hat):
    return eta_hat.astype(np.float16) >= 0.5


@faulty("plug_in", "batch dependence", shown_by=lambda: [([0.25, 0.75],)])
def plug_in_taking_a_pair_for_class_scores(eta_hat):
    if len(eta_hat) == 2 and eta_hat.sum() == 1:
        return eta_hat.argmax()
    return tb.plug_in(eta_hat)


@faulty("margin", "formula", shown_by=lambda: [([1],)])
def margin_halved(eta):
    return np.abs(eta - 0.5)


@faulty("margin", "clamp", shown_by=lambda: [([0.5],)])
def margin_kept_positive(eta):
    return np.maximum(tb.margin(eta), 1e-12)


@faulty("margin", "cancellation", shown_by=lambda: [([0.5 + 1e-9],)])
def margin_from_the_variance(eta):
    return np.sqrt(np.maximum(0, 1 - 4 * eta * (1 - eta)))


@faulty("margin", "mutation", shown_by=lambda: [([0.25],)])
def margin_in_place(eta):
    eta -= 0.5
    return 2 * np.abs(eta)


@faulty("classification_risk", "sign", shown_by=lambda: [([1], [0.75], [1])])
def classification_risk_of_the_opposite_labels(px, eta, labels):
    return px @ np.where(labels, eta, 1 - eta)


@faulty("classification_risk", "lone class", shown_by=lambda: [([1], [0.75], [1])])
def classification_risk_encoding_labels(px, eta, labels):
    return tb.classification_risk(px, eta, np.unique(labels, return_inverse=True)[1])


@faulty("classification_risk", "clamp", shown_by=lambda: [([1], [0], [0])])
def classification_risk_clipping_eta(px, eta, labels):
    return tb.classification_risk(px, np.clip(eta, 1e-12, 1 - 1e-12), labels)


@faulty(
    "classification_risk",
    "narrow type",
    shown_by=lambda: [(last(2**16 + 1), last(2**16 + 1), np.zeros(2**16 + 1))],
)
def classification_risk_with_short_indices(px, eta, labels):
    ones, zeros = (np.flatnonzero(labels == k).astype(np.uint16) for k in (1, 0))
    return px[ones] @ (1 - eta[ones]) + px[zeros] @ eta[zeros]


@faulty("bayes_risk", "formula", shown_by=lambda: [(flat(2), [0, 1])])
def bayes_risk_of_the_best_constant(px, eta):
    return min(px @ eta, px @ (1 - eta))


@faulty("bayes_risk", "tie", shown_by=lambda: [([1], [0.5])])
def bayes_risk_missing_the_tie(px, eta):
    return px @ (eta * (eta < 0.5) + (1 - eta) * (eta > 0.5))


@faulty("bayes_risk", "state", shown_by=lambda: [(flat(2), [0.5, 0.5]), ([1], [0])])
def bayes_risk_with_a_stale_buffer(px, eta):
    if len(px) > len(_scratch):
        return tb.bayes_risk(px, eta)
    _scratch[: len(px)] = px * np.minimum(eta, 1 - eta)
    return _scratch.sum()


@faulty("bayes_risk", "narrow type", shown_by=lambda: [(flat(20_000), np.full(20_000, 0.1))])
def bayes_risk_in_float32_when_large(px, eta):
    if len(px) > 10_000:
        px, eta = px.astype(np.float32), eta.astype(np.float32)
    return tb.bayes_risk(px, eta)


@faulty("plug_in_regret", "formula", shown_by=lambda: [([1], [0.75], [0])])
def plug_in_regret_as_disagreement(px, eta, eta_hat):
    return px @ (tb.plug_in(eta) != tb.plug_in(eta_hat))


@faulty("plug_in_regret", "tie", shown_by=lambda: [([1], [0], [0.5])])
def plug_in_regret_by_opposite_signs(px, eta, eta_hat):
    return px @ (tb.margin(eta) * ((eta - 0.5) * (eta_hat - 0.5) < 0))


@faulty("plug_in_regret", "near-equal", shown_by=lambda: [([1], [0.5 - 1e-9], [0.5])])
def plug_in_regret_zero_for_close_fits(px, eta, eta_hat):
    return 0.0 if np.allclose(eta, eta_hat) else tb.plug_in_regret(px, eta, eta_hat)


@faulty("plug_in_regret", "tie", shown_by=lambda: [([1], [0], [0.5])], ties=0)
def plug_in_regret_charging_every_tie(px, eta, eta_hat):
    return px @ (tb.margin(eta) * (np.sign(eta - 0.5) != np.sign(eta_hat - 0.5)))


@faulty(
    "plug_in_regret",
    "state",
    shown_by=lambda: [([1], [eta], [1]) for eta in (0, 0.5000001, 0.4999999)],
)
def plug_in_regret_caching_by_rounded_eta(px, eta, eta_hat):
    best = _bayes_labels.get(eta.round(6).tobytes(), lambda: tb.plug_in(eta))
    return px @ (tb.margin(eta) * (tb.plug_in(eta_hat) != best))


@faulty("expected_regret", "formula", shown_by=lambda: [([1], [1], [[0], [1]], [0.25, 0.75])])
def expected_regret_of_the_mean_fit(px, eta, fits, probs):
    return tb.plug_in_regret(px, eta, probs @ fits)


@faulty("expected_regret", "narrow type", shown_by=lambda: [([1], [1], [[0]] * 256, flat(256))])
def expected_regret_counting_votes_in_bytes(px, eta, fits, probs):
    if np.ptp(probs) > 0:
        return tb.expected_regret(px, eta, fits, probs)
    votes = (tb.plug_in(fits) != tb.plug_in(eta)).sum(axis=0, dtype=np.uint8)
    return px @ (tb.margin(eta) * votes) / len(fits)


@faulty(
    "expected_regret", "axis length", shown_by=lambda: [([1, 0], [0, 0], [[0, 1], [0, 0]], [0, 1])]
)
def expected_regret_guessing_the_layout(px, eta, fits, probs):
    return tb.expected_regret(px, eta, fits.T if len(fits) == len(px) else fits, probs)


@faulty("expected_regret", "zero mass", shown_by=lambda: [([1], [1], [[1], [0]], [0, 1])])
def expected_regret_misaligned_by_empty_fits(px, eta, fits, probs):
    probs = probs[probs > 0]
    return tb.expected_regret(px, eta, fits[: len(probs)], probs)
