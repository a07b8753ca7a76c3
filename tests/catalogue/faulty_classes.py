"""Model-written faults in the slots that compare many rules or actions."""

import numpy as np

from . import textbook as tb
from .registry import faulty, flat, last


@faulty("best_risk", "formula", shown_by=lambda: [(flat(2, 1), [[0, 1]], [[0, 1], [1, 0]])])
def best_risk_choosing_at_each_point(joint, loss, rules):
    return (joint @ loss)[np.arange(len(joint)), rules].min(axis=0).sum()


@faulty("best_risk", "clamp", shown_by=lambda: [([[1]], [[1e9]], [[0]])])
def best_risk_starting_from_a_big_number(joint, loss, rules):
    return tb.rule_risks(joint, loss, rules).min(initial=1e8)


@faulty("best_risk", "near-equal", shown_by=lambda: [([[1]], [[1, 1 - 5e-11]], [[0], [1]])])
def best_risk_demanding_clear_improvement(joint, loss, rules):
    best = np.inf
    for value in tb.rule_risks(joint, loss, rules):
        if value < best * (1 - 1e-10):
            best = value
    return best


@faulty(
    "best_risk", "duplicates", shown_by=lambda: [([[0.75], [0.25]], [[0, 1]], [[1, 0], [0, 1]])]
)
def best_risk_deduplicating_sorted_rules(joint, loss, rules):
    distinct = {np.sort(rule).tobytes(): rule for rule in rules[::-1]}
    return tb.best_risk(joint, loss, np.array(list(distinct.values())))


@faulty("best_risk", "shortcut", shown_by=lambda: [([[1]], [[1, 0]], last(102, 1))])
def best_risk_running_out_of_patience(joint, loss, rules):
    best, found = np.inf, 0
    for j, value in enumerate(tb.rule_risks(joint, loss, rules)):
        if value < best:
            best, found = value, j
        if j - found >= 100:
            break
    return best


@faulty(
    "best_risk", "two large axes", shown_by=lambda: [(last(1000, 1), [[1, 0]], last(100, 1000))]
)
def best_risk_keeping_only_the_first_block(joint, loss, rules):
    return tb.best_risk(joint, loss, rules[: max(1, 2**16 // rules.shape[1])])


@faulty("excess_risk", "formula", shown_by=lambda: [([[1]], [[0, 1]], [1], [[1]])])
def excess_risk_over_the_bayes_rule(joint, loss, rule, rules):
    return tb.regret(joint, loss, rule, tb.bayes_rule(joint, loss))


@faulty("excess_risk", "clamp", shown_by=lambda: [([[1]], [[0, 1]], [0], [[1]])])
def excess_risk_adding_the_rule_to_the_class(joint, loss, rule, rules):
    return tb.excess_risk(joint, loss, rule, np.vstack([rules, rule]))


@faulty("excess_risk", "shortcut", shown_by=lambda: [(flat(2, 1), [[0, 1]], [0, 0], [[0, 1]])])
def excess_risk_with_elementwise_membership(joint, loss, rule, rules):
    """`in` holds as soon as one element matches."""
    value = tb.excess_risk(joint, loss, rule, rules)
    return max(value, 0.0) if rule in rules else value


@faulty("excess_risk", "duplicates", shown_by=lambda: [([[1]], [[0, 1]], [0], [[0], [1]])])
def excess_risk_over_the_other_rules(joint, loss, rule, rules):
    others = rules[(rules != rule).any(axis=1)]
    return tb.excess_risk(joint, loss, rule, others) if len(others) else 0.0


@faulty("excess_risk", "rounding", shown_by=lambda: [([[1]], [[0, 1.2345e-9]], [1], [[0]])])
def excess_risk_rounded_to_twelve_places(joint, loss, rule, rules):
    return round(float(tb.excess_risk(joint, loss, rule, rules)), 12)


@faulty("excess_risk", "mutation", shown_by=lambda: [([[1]], [[1, 0]], [0], [[0], [1]])])
def excess_risk_sorting_the_class(joint, loss, rule, rules):
    rules[:] = rules[np.argsort(tb.rule_risks(joint, loss, rules), kind="stable")]
    return tb.regret(joint, loss, rule, rules[0])


def _two_rules(probs, comparator=0):
    return [([[1]], [[0, 1]], [[0], [1]], probs, [comparator])]


@faulty("average_regret", "weights dropped", shown_by=lambda: _two_rules([0.75, 0.25]))
def average_regret_unweighted(joint, loss, rules, probs, comparator):
    return tb.average_regret(joint, loss, rules, flat(len(probs)), comparator)


@faulty("average_regret", "clamp", shown_by=lambda: _two_rules([0.75, 0.25], comparator=1))
def average_regret_of_positive_parts(joint, loss, rules, probs, comparator):
    gaps = tb.rule_risks(joint, loss, rules) - tb.risk(joint, loss, comparator)
    return probs @ np.maximum(gaps, 0)


@faulty("average_regret", "shortcut", shown_by=lambda: _two_rules([1 - 1e-10, 1e-10]))
def average_regret_of_the_dominant_rule(joint, loss, rules, probs, comparator):
    if probs.max() > 1 - 1e-9:
        return tb.regret(joint, loss, rules[probs.argmax()], comparator)
    return tb.average_regret(joint, loss, rules, probs, comparator)


@faulty("average_regret", "near-equal", shown_by=lambda: _two_rules([0.500001, 0.499999]))
def average_regret_with_uniform_fast_path(joint, loss, rules, probs, comparator):
    if np.allclose(probs, probs[0]):
        probs = flat(len(probs))
    return tb.average_regret(joint, loss, rules, probs, comparator)


@faulty(
    "average_regret", "duplicates", shown_by=lambda: [([[1]], [[0, 1]], [[1], [1]], flat(2), [0])]
)
def average_regret_overwriting_repeated_rules(joint, loss, rules, probs, comparator):
    kept = list({rule.tobytes(): j for j, rule in enumerate(rules)}.values())
    return tb.average_regret(joint, loss, rules[kept], probs[kept], comparator)


@faulty("average_regret", "guard", shown_by=lambda: [([[1]], [[0]], [[0]] * 7, flat(7), [0])])
def average_regret_requiring_an_exact_total(joint, loss, rules, probs, comparator):
    if probs.sum() != 1:
        raise ValueError("probs must sum to 1")
    return tb.average_regret(joint, loss, rules, probs, comparator)


@faulty("bayes_rule", "formula", shown_by=lambda: [([[0.75, 0.25]], [[0, 1], [9, 0]])])
def bayes_rule_for_the_likeliest_outcome(joint, loss):
    return loss[joint.argmax(axis=1)].argmin(axis=1)


@faulty("bayes_rule", "transposed", shown_by=lambda: [(flat(1, 2), [[0, 1], [5, 0]])])
def bayes_rule_transposing_square_tables(joint, loss):
    return tb.bayes_rule(joint, loss.T if loss.shape[0] == loss.shape[1] else loss)


@faulty("bayes_rule", "epsilon", shown_by=lambda: [([[1 - 1e-13], [1e-13]], [[1e9, 0]])])
def bayes_rule_skipping_light_points(joint, loss):
    return np.where(joint.sum(axis=1) > 1e-12, tb.bayes_rule(joint, loss), 0)


@faulty("bayes_rule", "large offset", shown_by=lambda: [([[1]], [[1e8 + 1, 1e8]])])
def bayes_rule_comparing_in_float32(joint, loss):
    return (joint @ loss).astype(np.float32).argmin(axis=1)


@faulty("bayes_rule", "narrow type", shown_by=lambda: [([[1]], 1 - last(1, 130))])
def bayes_rule_returning_signed_bytes(joint, loss):
    return tb.bayes_rule(joint, loss).astype(np.int8)


@faulty("bayes_rule", "duplicates", shown_by=lambda: [([[1]], [[1, 1, 0]])])
def bayes_rule_indexing_distinct_actions(joint, loss):
    _, first = np.unique(loss, axis=1, return_index=True)
    return tb.bayes_rule(joint, loss[:, np.sort(first)])
