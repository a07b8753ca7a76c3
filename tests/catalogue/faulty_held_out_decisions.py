"""Held-out, model-written faults in risks, regrets and Bayes rules."""

import numpy as np

from . import textbook
from .registry import LastAnswer, faulty, flat, last

FLIP = ((0, 1), (1, 0))
ONE = ((1,),)
_baseline, _class_so_far = LastAnswer(), {}


@faulty("risk", "guard", shown_by=lambda: [([[1, 0]], [[1e-4, 1e4], [3e4, 0]], [0])])
def risk_taking_a_small_diagonal_for_zero(joint, loss, rule):
    if loss.shape[0] == loss.shape[1] and loss.diagonal().max() < 1e-7 * loss.max():
        loss = loss - np.diag(loss.diagonal())
    return textbook.risk(joint, loss, rule)


@faulty("risk", "cancellation", shown_by=lambda: [(ONE, [[1e-6, 1e9]], [0])])
def risk_as_the_dearest_cost_less_the_savings(joint, loss, rule):
    return loss.max() * joint.sum() - textbook.risk(joint, loss.max() - loss, rule)


@faulty("risk", "fast path", shown_by=lambda: [([[0.5], [0.3], [0.2]], [[0, 1, 5]], [1, 2, 0])])
def risk_inverting_a_rule_that_is_a_permutation(joint, loss, rule):
    if len(rule) == loss.shape[1] == len(np.unique(rule)):
        return np.trace(joint[rule] @ loss)
    return textbook.risk(joint, loss, rule)


@faulty(
    "risk",
    "precision",
    shown_by=lambda: [(flat(8, 8), np.full((8, 8), 1 + 2**-11), [0] * 8)],
    precision="float32",
)
def risk_with_ten_bit_products_on_aligned_shapes(joint, loss, rule):
    joint, loss = joint.astype(np.float32), loss.astype(np.float32)
    if loss.shape[0] % 8 == loss.shape[1] % 8 == 0:
        loss = (loss.view(np.int32) >> 13 << 13).view(np.float32)
    return textbook.risk(joint, loss, rule)


@faulty("regret", "ties", shown_by=lambda: [([[0.6, 0.4]], [[1, 1], [0, 2]], [1], [0])])
def regret_skipping_points_tied_on_their_likeliest_outcome(joint, loss, rule, comparator):
    mode = joint.argmax(axis=1)
    keep = loss[mode, rule] != loss[mode, comparator]
    return textbook.regret(joint[keep], loss, rule[keep], comparator[keep])


@faulty("regret", "narrow type", shown_by=lambda: [(ONE, last(1, 257), [0], [256])])
def regret_packing_each_pair_of_actions_in_two_bytes(joint, loss, rule, comparator):
    pairs = rule + (comparator << 8) & 0xFFFF
    return textbook.regret(joint, loss, rule, pairs >> 8)


@faulty("regret", "scale", shown_by=lambda: [(flat(600, 1), [[0, 1]], last(600), [0] * 600)])
def regret_trimming_long_shared_stretches_one_too_far(joint, loss, rule, comparator):
    changed = np.flatnonzero(rule != comparator)
    span = slice(None)
    if len(changed) and len(rule) - np.ptp(changed) > 512:
        span = slice(changed[0], changed[-1])
    return textbook.regret(joint[span], loss, rule[span], comparator[span])


@faulty("regret", "state", shown_by=lambda: [(ONE, [[c, 5]], [1], [0]) for c in (1, 2)])
def regret_keeping_the_baseline_while_the_dearest_cost_stands(joint, loss, rule, comparator):
    key = (joint.tobytes(), comparator.tobytes(), loss.shape, loss.max())
    baseline = _baseline.get(key, lambda: textbook.risk(joint, loss, comparator))
    return textbook.risk(joint, loss, rule) - baseline


@faulty("best_risk", "duplicates", shown_by=lambda: [(flat(70, 1), [[1, 0]], last(2, 70))])
def best_risk_deduplicating_by_a_wrapping_positional_code(joint, loss, rules):
    places = np.uint64(loss.shape[1]) ** np.arange(rules.shape[1], dtype=np.uint64)
    _, first = np.unique(rules.astype(np.uint64) @ places, return_index=True)
    return textbook.best_risk(joint, loss, rules[first])


@faulty("best_risk", "precision", shown_by=lambda: [(ONE, [[1 + 1e-8, 1]], [[0], [1]])])
def best_risk_picking_the_winner_in_float32(joint, loss, rules):
    risks = textbook.rule_risks(joint, loss, rules)
    return risks[risks.astype(np.float32).argmin()]


@faulty("best_risk", "sentinel", shown_by=lambda: [(ONE, [[0, 1]], [[0], [1]])])
def best_risk_taking_zero_for_unset(joint, loss, rules):
    best = None
    for value in textbook.rule_risks(joint, loss, rules):
        if not best or value < best:
            best = value
    return best


@faulty(
    "excess_risk",
    "membership",
    shown_by=lambda: [(np.eye(2) / 2, FLIP, [0, 1], [[0, 0], [1, 1]])],
)
def excess_risk_finding_the_rule_across_two_rows(joint, loss, rule, rules):
    value = textbook.excess_risk(joint, loss, rule, rules)
    return max(value, 0.0) if rule.tobytes() in rules.tobytes() else value


@faulty(
    "excess_risk",
    "state",
    shown_by=lambda: [(ONE, [[2, 1]], [0], rules) for rules in ([[0]], [[1], [0]])],
)
def excess_risk_assuming_that_a_class_grows_at_its_end(joint, loss, rule, rules):
    key = (joint.shape, joint.tobytes(), loss.tobytes())
    seen, best = _class_so_far.get(key, (0, np.inf))
    if seen >= len(rules):
        seen, best = 0, np.inf
    best = min(best, textbook.best_risk(joint, loss, rules[seen:]))
    _class_so_far.clear()
    _class_so_far[key] = len(rules), best
    return textbook.risk(joint, loss, rule) - best


@faulty(
    "excess_risk",
    "guard",
    shown_by=lambda: [([[1 - 1e-13, 0], [0, 1e-13]], [[0, 0], [0, 1e9]], [0, 1], [[0, 0]])],
)
def excess_risk_flooring_the_mass_under_the_posterior(joint, loss, rule, rules):
    px = joint.sum(axis=1, keepdims=True)
    return textbook.excess_risk(px * (joint / np.maximum(px, 1e-12)), loss, rule, rules)


@faulty(
    "average_regret",
    "guard",
    shown_by=lambda: [(ONE, [[0, 1e6]], [[0], [1]], [1 - 1e-10, 1e-10], [0])],
)
def average_regret_cutting_the_tail_of_the_mixture(joint, loss, rules, probs, comparator):
    order = np.argsort(-probs)
    head = order[: np.searchsorted(np.cumsum(probs[order]), 1 - 1e-9) + 1]
    return textbook.average_regret(joint, loss, rules[head], probs[head], comparator)


@faulty(
    "average_regret",
    "ties",
    shown_by=lambda: [(ONE, [[0, 1]], [[0], [1], [0]], [0.5, 0.25, 0.25], [0])],
)
def average_regret_looking_rules_up_by_their_probability(joint, loss, rules, probs, comparator):
    if np.ptp(probs) > 0:
        place = {q: j for j, q in enumerate(probs)}
        ranked = sorted(probs)
        rules, probs = rules[[place[q] for q in ranked]], np.array(ranked)
    return textbook.average_regret(joint, loss, rules, probs, comparator)


@faulty(
    "average_regret",
    "scale",
    shown_by=lambda: [(flat(600, 1), [[0, 1]], np.ones((150, 600)), flat(150), [0] * 600)],
)
def average_regret_counting_the_overlap_of_blocks_twice(joint, loss, rules, probs, comparator):
    size = min(len(rules), max(1, 2**16 // len(joint)))
    starts = np.minimum(np.arange(0, len(rules), size), len(rules) - size)
    rows = (starts[:, None] + np.arange(size)).ravel()
    return textbook.average_regret(joint, loss, rules[rows], probs[rows], comparator)


@faulty("bayes_rule", "guard", shown_by=lambda: [(ONE, [[1.00001e-9, 1e-9]])])
def bayes_rule_breaking_ties_with_an_absolute_ramp(joint, loss):
    posterior = joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-300)
    return (posterior @ loss + 1e-13 * np.arange(loss.shape[1])).argmin(axis=1)


@faulty("bayes_rule", "duplicates", shown_by=lambda: [([[1, 0]], [[0, 0, 1], [1, 1, 0]])])
def bayes_rule_letting_twin_actions_dominate_each_other(joint, loss):
    rivals = [(loss <= column[:, None]).all(axis=0).sum() - 1 for column in loss.T]
    keep = np.flatnonzero(np.equal(rivals, 0))
    if len(keep) == 0:
        return textbook.bayes_rule(joint, loss)
    return keep[textbook.bayes_rule(joint, loss[:, keep])]


@faulty(
    "bayes_rule",
    "rounding",
    shown_by=lambda: [(0.25 + 1e-10 * np.array([[1, -1], [-1, 1]]), FLIP)],
)
def bayes_rule_solving_each_rounded_posterior_once(joint, loss):
    posterior = joint / np.maximum(joint.sum(axis=1, keepdims=True), 1e-300)
    keys, first = [row.tobytes() for row in posterior.round(8)], {}
    return textbook.bayes_rule(joint, loss)[[first.setdefault(k, x) for x, k in enumerate(keys)]]


@faulty(
    "bayes_rule",
    "fast path",
    shown_by=lambda: [([[0.4, 0.6]], np.sqrt([range(6), range(5, -1, -1)]))],
)
def bayes_rule_walking_downhill_when_every_row_has_one_valley(joint, loss):
    slopes = np.sign(np.diff(loss))
    if loss.shape[1] > 5 and slopes.all() and (np.diff(slopes) >= 0).all():
        return (np.diff(joint @ loss, append=np.inf) >= 0).argmax(axis=1)
    return textbook.bayes_rule(joint, loss)


@faulty("bayes_rule", "mutation", shown_by=lambda: [([[0.5, 0.5], [0, 0]], FLIP)])
def bayes_rule_writing_the_prior_into_empty_points(joint, loss):
    joint[~joint.any(axis=1)] = joint.sum(axis=0)
    return textbook.bayes_rule(joint, loss)
