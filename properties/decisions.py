"""Risks, regrets and classes of rules."""

from typing import Any

import numpy as np

from regretlib.cases.families import DECISIONS, RULE_CLASSES
from regretlib.gate.law import at_most, equal, exact, law
from regretlib.judging.exact import rational
from regretlib.reference.formulas import Array


@law("regret-difference", "regret risk", DECISIONS)
def difference(f: Any, joint: Array, loss: Array, rule: Array, comparator: Array) -> None:
    """Regret is the difference of two risks."""
    risks = f.risk(joint, loss, rule), f.risk(joint, loss, comparator)
    equal(f.regret(joint, loss, rule, comparator), risks[0] - risks[1])


@law("regret-expectation", "regret", DECISIONS)
def expectation(f: Any, joint: Array, loss: Array, rule: Array, comparator: Array) -> None:
    """Regret is the expectation of the difference of losses."""
    mass, cost = rational(joint), rational(loss)
    terms = (m * (cost[y, rule[x]] - cost[y, comparator[x]]) for (x, y), m in np.ndenumerate(mass))
    equal(f.regret(joint, loss, rule, comparator), sum(terms))


@law("regret-size", "regret risk", DECISIONS)
def size(f: Any, joint: Array, loss: Array, rule: Array, comparator: Array) -> None:
    """The size of a regret is at most the sum of the two risks."""
    both = f.risk(joint, loss, rule) + f.risk(joint, loss, comparator)
    at_most(-both, f.regret(joint, loss, rule, comparator), both)


@law("regret-antisymmetric", "regret", DECISIONS)
def antisymmetric(f: Any, joint: Array, loss: Array, rule: Array, comparator: Array) -> None:
    """Swapping rule and comparator changes the sign of regret."""
    equal(f.regret(joint, loss, rule, comparator), -f.regret(joint, loss, comparator, rule))


@law("regret-self", "regret", DECISIONS)
def against_itself(f: Any, joint: Array, loss: Array, rule: Array) -> None:
    """A rule has no regret against itself."""
    equal(f.regret(joint, loss, rule, rule), 0)


@law("regret-chain", "regret", RULE_CLASSES)
def chain(f: Any, joint: Array, loss: Array, rule: Array, comparator: Array, rules: Array) -> None:
    """Regrets add along a chain of rules."""
    links = f.regret(joint, loss, rule, rules[0]) + f.regret(joint, loss, rules[0], comparator)
    equal(f.regret(joint, loss, rule, comparator), links)


@law("best-risk-minimum", "best_risk risk", RULE_CLASSES)
def minimum(f: Any, joint: Array, loss: Array, rules: Array) -> None:
    """The best risk is the least risk in the class."""
    best = f.best_risk(joint, loss, rules)
    for member in rules:
        at_most(best, f.risk(joint, loss, member))
    equal(best, f.risk(joint, loss, _best_member(joint, loss, rules)))


@law("best-risk-monotone", "best_risk", RULE_CLASSES)
def monotone(f: Any, joint: Array, loss: Array, rule: Array, rules: Array) -> None:
    """A larger class never has a larger best risk."""
    at_most(f.best_risk(joint, loss, np.vstack([rules, rule])), f.best_risk(joint, loss, rules))


@law("excess-definition", "excess_risk risk best_risk", RULE_CLASSES)
def excess(f: Any, joint: Array, loss: Array, rule: Array, rules: Array) -> None:
    """Excess risk is the rule's risk minus the best of the class."""
    gap = f.risk(joint, loss, rule) - f.best_risk(joint, loss, rules)
    equal(f.excess_risk(joint, loss, rule, rules), gap)


@law("excess-decomposition", "excess_risk regret", RULE_CLASSES)
def decomposition(
    f: Any, joint: Array, loss: Array, rule: Array, comparator: Array, rules: Array
) -> None:
    """Excess risk is the regret against any comparator plus that comparator's excess risk."""
    parts = f.regret(joint, loss, rule, comparator) + f.excess_risk(joint, loss, comparator, rules)
    equal(f.excess_risk(joint, loss, rule, rules), parts)


@law("excess-equals-regret", "excess_risk regret", RULE_CLASSES)
def equals_regret(
    f: Any, joint: Array, loss: Array, rule: Array, comparator: Array, rules: Array
) -> None:
    """Regret equals excess risk exactly when the comparator has the best risk of the class."""
    excess = f.excess_risk(joint, loss, rule, rules)
    equal(f.regret(joint, loss, rule, _best_member(joint, loss, rules)), excess)
    shortfall = exact.excess_risk(joint, loss, comparator, rules)
    equal(excess - f.regret(joint, loss, rule, comparator), shortfall)


@law("nonnegative-excess", "excess_risk", RULE_CLASSES)
def member_excess(f: Any, joint: Array, loss: Array, rules: Array) -> None:
    """A member of the class has no negative excess risk."""
    for member in rules:
        at_most(0, f.excess_risk(joint, loss, member, rules))


@law("nonnegative-against-best", "regret", RULE_CLASSES)
def against_best(f: Any, joint: Array, loss: Array, rules: Array) -> None:
    """A member of the class has no negative regret against its best member."""
    best = _best_member(joint, loss, rules)
    for member in rules:
        at_most(0, f.regret(joint, loss, member, best))


@law("nonnegative-against-bayes", "regret bayes_rule", DECISIONS)
def against_bayes(f: Any, joint: Array, loss: Array, rule: Array) -> None:
    """No rule has negative regret against a Bayes rule."""
    at_most(0, f.regret(joint, loss, rule, f.bayes_rule(joint, loss)))


@law("average-of-regrets", "average_regret regret", RULE_CLASSES)
def of_regrets(
    f: Any, joint: Array, loss: Array, rules: Array, probs: Array, comparator: Array
) -> None:
    """Average regret is the mean of the regrets."""
    regrets = [f.regret(joint, loss, member, comparator) for member in rules]
    equal(f.average_regret(joint, loss, rules, probs, comparator), rational(probs) @ regrets)


@law("average-of-risks", "average_regret risk", RULE_CLASSES)
def of_risks(
    f: Any, joint: Array, loss: Array, rules: Array, probs: Array, comparator: Array
) -> None:
    """Average regret is the mean risk minus the comparator's risk."""
    mean = rational(probs) @ [f.risk(joint, loss, member) for member in rules]
    gap = mean - f.risk(joint, loss, comparator)
    equal(f.average_regret(joint, loss, rules, probs, comparator), gap)


@law("risk-linear-in-joint", "risk", DECISIONS)
def linear_in_joint(f: Any, joint: Array, loss: Array, rule: Array) -> None:
    """The risk under a mixture of distributions is the mixture of the risks."""
    other = joint[::-1, ::-1]
    mixed = (3 * f.risk(joint, loss, rule) + f.risk(other, loss, rule)) / 4
    equal(f.risk((3 * joint + other) / 4, loss, rule), mixed)


@law("risk-linear-in-loss", "risk", DECISIONS)
def linear_in_loss(f: Any, joint: Array, loss: Array, rule: Array) -> None:
    """The risk under a combination of losses is the combination of the risks."""
    other = loss[::-1, ::-1]
    combined = 2 * f.risk(joint, loss, rule) + f.risk(joint, other, rule) / 2
    equal(f.risk(joint, 2 * loss + other / 2, rule), combined)


def _best_member(joint: Array, loss: Array, rules: Array) -> Any:
    return rules[exact.risks(joint, loss, rules).argmin()]
