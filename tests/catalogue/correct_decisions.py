"""Correct routes to the decision slots."""

import math
import warnings

import numpy as np

from . import textbook as tb
from .registry import LastAnswer, correct

_risks = LastAnswer()


def _terms(joint, loss, rule):
    return joint * loss[:, rule].T


@correct("risk")
def risk_left_to_right(joint, loss, rule):
    total, costs = 0.0, loss.T.tolist()
    for row, action in zip(joint.tolist(), rule.tolist(), strict=True):
        for mass, cost in zip(row, costs[action], strict=True):
            total += mass * cost
    return total


@correct("risk")
def risk_from_the_confusion_table(joint, loss, rule):
    confusion = np.zeros(loss.shape[::-1])
    np.add.at(confusion, rule, joint / joint.sum())
    return np.array(np.sum(confusion.T * loss))


@correct("risk")
def risk_cached_by_content(joint, loss, rule):
    key = tuple((a.shape, a.tobytes()) for a in (joint, loss, rule))
    return _risks.get(key, lambda: math.fsum(_terms(joint, loss, rule).ravel()))


@correct("risk", precision="float32")
def risk_in_float32(joint, loss, rule):
    return _terms(joint.astype(np.float32), loss.astype(np.float32), rule).sum()


@correct("regret")
def regret_as_a_difference_of_risks(joint, loss, rule, comparator):
    """The orders of summation differ, so a rule's regret against itself need not be 0."""
    ours, theirs = (_terms(joint, loss, h).ravel() for h in (rule, comparator))
    return np.cumsum(ours)[-1] - np.cumsum(theirs[::-1])[-1]


@correct("regret", precision="float32")
def regret_in_float32(joint, loss, rule, comparator):
    return risk_in_float32(joint, loss, rule) - risk_in_float32(joint, loss, comparator)


@correct("best_risk")
def best_risk_over_distinct_rules(joint, loss, rules):
    distinct = {rule.tobytes(): rule for rule in rules}
    return [min(math.fsum(_terms(joint, loss, rule).ravel()) for rule in distinct.values())]


@correct("excess_risk")
def excess_risk_as_the_largest_regret(joint, loss, rule, rules):
    return max(tb.regret(joint, loss, rule, other) for other in rules)


@correct("excess_risk")
def excess_risk_with_a_warning(joint, loss, rule, rules):
    if not (rules == rule).all(axis=1).any():
        warnings.warn("the rule is outside the class", stacklevel=2)
    return risk_from_the_confusion_table(joint, loss, rule) - tb.best_risk(joint, loss, rules)


@correct("average_regret")
def average_regret_as_mean_risk_less_one_risk(joint, loss, rules, probs, comparator):
    mean = np.average(tb.rule_risks(joint, loss, rules), weights=probs)
    return mean - tb.risk(joint, loss, comparator)


@correct("average_regret")
def average_regret_of_the_mixed_policy(joint, loss, rules, probs, comparator):
    policy, points = np.zeros((len(joint), loss.shape[1])), np.arange(len(joint))
    for rule, chance in zip(rules, probs, strict=True):
        policy[points, rule] += chance
    return np.sum(policy * (joint @ loss)) - tb.risk(joint, loss, comparator)


@correct("bayes_rule")
def bayes_rule_preferring_the_last_action(joint, loss):
    return (loss.shape[1] - 1 - tb.bayes_rule(joint, loss[:, ::-1])).tolist()


@correct("bayes_rule")
def bayes_rule_from_the_posterior(joint, loss):
    """Any action is a minimiser at a point of no mass, so those take the uniform posterior."""
    px = joint.sum(axis=1, keepdims=True)
    posterior = np.divide(joint, px, out=np.full(joint.shape, 1 / len(loss)), where=px > 0)
    return tb.bayes_rule(posterior, loss)[:, None]


@correct("bayes_rule", precision="float32")
def bayes_rule_in_float32(joint, loss):
    return tb.bayes_rule(joint.astype(np.float32), loss.astype(np.float32)).astype(np.int32)
