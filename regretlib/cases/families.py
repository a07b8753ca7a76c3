"""Families of problems. One problem serves every slot and law of its family."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from ..reference import fields as f
from ..reference import formulas
from ..reference.fields import PROBLEM, Case, Fields
from ..reference.formulas import Array
from ..reference.worst_case import design
from . import constants, patterns, tables, values
from .dealer import Dealer, Styles

Rows: TypeAlias = Literal["labels", "probabilities", "reals", "positive"]
MOST_DISTINCT_ROWS = 8


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    fields: Fields
    axes: tuple[str, ...]
    build: Callable[..., Case]
    """Takes a dealer and the size of each axis. Its values need not be in range yet."""
    has_patterns: bool = True

    def deal(self, d: Dealer, sizes: dict[str, int]) -> Case:
        d.begin_case()
        case = {name: v for name, v in self.build(d, **sizes).items() if v is not None}
        if sizes and self.has_patterns:
            arrays = [name for name in case if self.fields[name].axes]
            d.style(
                "pattern", patterns.PATTERNS, case, {name: self.fields[name] for name in arrays}
            )
        return {name: d.limits.fit(self.fields[name], value) for name, value in case.items()}


def _fit(d: Dealer, name: str, value: Any) -> Any:
    """For a value that later ones are aimed at, and that must not move afterwards."""
    return d.limits.fit(PROBLEM[name], value)


def _conditionals(d: Dealer, px: Array, outcomes: int) -> Array:
    rows = values.masses(d, "joint rows", (len(px), outcomes))
    return np.asarray(px[:, None] * rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300))


JOINTS: Styles = {
    "by cell": lambda d, x, y: values.masses(d, "joint cells", (x, y)),
    "by entry": lambda d, x, y: values.masses(d, "joint cells", (x, y)),
    "by row": lambda d, x, y: _conditionals(d, values.masses(d, "joint px", x), y),
    "product": lambda d, x, y: np.outer(
        values.masses(d, "joint px", x), values.masses(d, "joint py", y)
    ),
    "diagonal": lambda d, x, y: values.masses(d, "joint px", (x, 1)) * np.eye(y)[np.arange(x) % y],
    "noiseless": lambda d, x, y: (
        values.masses(d, "joint px", (x, 1)) * (d.below(y, (x, 1)) == np.arange(y))
    ),
}


def _related_labels(d: Dealer, topic: str, truth: Array, count: int) -> Array:
    other = (truth + 1) % count
    if count > 256:  # labels that are 256 apart collide in a byte
        other = np.where(truth ^ 256 < count, truth ^ 256, other)
    return np.asarray(
        d.style(topic, values.ESTIMATES, truth, lambda: d.below(count, truth.shape), other)
    )


def _decisions(d: Dealer, points: int, outcomes: int, actions: int, members: int = 0) -> Case:
    joint = d.style("joint", JOINTS, points, outcomes)
    loss = d.style("loss", tables.LOSSES, (outcomes, actions))
    costs = joint @ loss
    rule = d.style("rule", tables.RULES, costs)
    case = {"joint": joint, "loss": loss, "rule": rule}
    case["comparator"] = _related_labels(d, "comparator", rule, actions)
    if members:
        case["rules"] = d.style("rules", CLASSES, d.below(actions, (members, points)), rule, costs)
        case["probs"] = values.masses(d, "probs", members)
    return case


def _with_member(d: Dealer, rules: Array, member: Array) -> Array:
    rules[d.spot(len(rules))] = member
    return rules


CLASSES: Styles = {
    "independent": lambda d, rules, rule, costs: rules,
    "unrelated": lambda d, rules, rule, costs: rules,
    "holds the rule": lambda d, rules, rule, costs: _with_member(d, rules, rule),
    "holds the best": lambda d, rules, rule, costs: _with_member(d, rules, costs.argmin(axis=1)),
    "near the best": lambda d, rules, rule, costs: np.where(
        d.below(len(rule), rules.shape), costs.argmin(axis=1), rules
    ),
    "repeats": lambda d, rules, rule, costs: rules[d.below(len(rules), len(rules)) // 2],
    "constant rules": lambda d, rules, rule, costs: rules[:, :1].repeat(len(rule), axis=1),
    "permutations": lambda d, rules, rule, costs: d.numpy.permuted(rules * 0 + rule, axis=1),
    "differ at one point": lambda d, rules, rule, costs: np.where(
        np.arange(len(rule)) == d.spot(len(rule)), rules, rule
    ),
}


def _estimates(d: Dealer, name: str, truth: Array, flip: Array, styles: Styles) -> Array:
    def fresh() -> Any:
        return d.style(f"{name} values", styles, truth.shape)

    return np.asarray(d.style(name, values.NUMERIC_ESTIMATES, truth, fresh, flip))


def _classification(d: Dealer, points: int, members: int = 0) -> Case:
    eta = _fit(d, "eta", d.style("eta", values.UNITS, points))
    case: Case = {"px": values.masses(d, "px", points), "eta": eta}
    if "massless ties" in d.mood or (not d.mood and d.deal("massless", range(12)) == 0):
        margins = formulas.margin(eta)
        case["px"] = case["px"] * (margins > margins.min())
    if members:
        truth = np.broadcast_to(eta, (members, points))
        fits = _estimates(d, "fits", truth, 1 - truth, values.UNITS)
        repeats = "repeats" in d.mood if d.mood else d.deal("repeated fits", range(4)) == 0
        case["fits"] = fits[d.below(members, members) // 2] if repeats else fits
        case["probs"] = values.masses(d, "probs", members)
    else:
        case["eta_hat"] = _estimates(d, "eta_hat", eta, 1 - eta, values.UNITS)
        case["labels"] = _related_labels(d, "labels", formulas.plug_in(eta), 2)
    p = d.style("p", constants.POWERS)
    return case | {
        "p": p,
        "alpha": d.style("alpha", constants.ALPHAS, p),
        "t": d.style("t", constants.THRESHOLDS, formulas.margin(eta[-50:]).tolist()),
    }


def _constants(d: Dealer) -> Case:
    d.mood = d.deal("corner", ((), (), ("toward an end",)))
    p = _fit(d, "p", d.style("p", constants.POWERS))
    alpha = _fit(d, "alpha", d.style("alpha", constants.ALPHAS, p))
    C = _fit(d, "C", d.style("C", constants.CONSTANTS))
    d.mood = d.mood * d.deal("corner only", (0, 1))
    delta = _fit(d, "delta", d.style("delta", constants.ERRORS, C, alpha, p))
    t = d.style("t", constants.THRESHOLDS, [formulas.optimal_threshold(C, alpha, p, delta)])
    return {"C": C, "alpha": alpha, "p": p, "delta": delta, "t": t}


def _worst_cases(d: Dealer) -> Case:
    """The nearest that floats come to a worst case. Either rule for ties flips its labels."""
    C, alpha, p, delta, t = _constants(d).values()
    margins, masses = design(C, alpha, p, delta, d.deal("atoms", (1, 4, 64)))
    eta_hat = np.full(len(masses), 0.5 + d.limits.roundoff)
    return {
        "px": np.append(masses, max(1 - masses.sum(), 0)),
        "eta": np.append((1 - margins) / 2, 0),
        "fits": np.append(eta_hat, 0)[None],
        "probs": np.ones(1),
        "alpha": alpha,
        "p": p,
        "t": t,
    }


def _sample(d: Dealer, y_true: Array, y_pred: Array, **more: Array) -> Case:
    weights = d.style("sample_weight", values.WEIGHTS, len(y_true))
    return {"y_true": y_true, "y_pred": y_pred, **more, "sample_weight": weights}


def _labels(d: Dealer, points: int) -> Case:
    classes = d.style("y_true classes", tables.CLASS_COUNTS)
    y_true = d.style("y_true", tables.LABELS, points, classes)
    return _sample(d, y_true, _related_labels(d, "y_pred", y_true, classes))


def _probabilities(d: Dealer, points: int) -> Case:
    y_true = d.style("y_true", tables.LABELS, points, 2)
    if not d.mood and d.deal("free", (False, True)):
        return _sample(d, y_true, d.style("y_pred values", values.UNITS, points))
    return _sample(d, y_true, _estimates(d, "y_pred", 1.0 * y_true, 1.0 - y_true, values.UNITS))


def _reals(d: Dealer, points: int) -> Case:
    y_true = d.style("y_true", values.REALS, points)
    return _sample(d, y_true, _estimates(d, "y_pred", y_true, -y_true, values.REALS))


def _costs(d: Dealer, points: int, outcomes: int, actions: int) -> Case:
    y_true = d.style("y_true", tables.LABELS, points, outcomes)
    y_pred = _related_labels(d, "y_pred", y_true % actions, actions)
    return _sample(d, y_true, y_pred, loss=d.style("loss", tables.LOSSES, (outcomes, actions)))


def _few_distinct_rows(family: Family) -> Family:
    """For a loss that is learnt one row at a time."""

    def build(d: Dealer, points: int) -> Case:
        case = family.build(d, points=min(points, MOST_DISTINCT_ROWS))
        if points <= MOST_DISTINCT_ROWS:
            return case
        rows = d.style("rows", tables.LABELS, points, MOST_DISTINCT_ROWS)
        return _sample(d, case["y_true"][rows], case["y_pred"][rows])

    return Family(f"few {family.name}", family.fields, family.axes, build, has_patterns=False)


def _problem(names: str) -> Fields:
    return {name: PROBLEM[name] for name in names.split()}


_TABLE = ("points", "outcomes", "actions")
_FITS = _problem("px eta fits probs p alpha t")
DECISIONS = Family("decisions", _problem("joint loss rule comparator"), _TABLE, _decisions)
RULE_CLASSES = Family(
    "classes", _problem("joint loss rule comparator rules probs"), (*_TABLE, "members"), _decisions
)
ESTIMATORS = Family(
    "estimators", _problem("px eta eta_hat labels p alpha t"), f.POINTS, _classification
)
RANDOM_ESTIMATORS = Family("random estimators", _FITS, ("points", "members"), _classification)
CONSTANTS = Family("constants", _problem("C alpha p delta t"), (), _constants)
WORST_CASES = Family("worst cases", _FITS, (), _worst_cases)
LABELS = Family("labels", f.LABEL_SAMPLE, f.POINTS, _labels)
PROBABILITIES = Family("probabilities", f.PROBABILITY_SAMPLE, f.POINTS, _probabilities)
REALS = Family("reals", f.REAL_SAMPLE, f.POINTS, _reals)
COSTS = Family("costs", f.COST_SAMPLE, _TABLE, _costs)
ROWS: dict[Rows, Family] = {
    "labels": _few_distinct_rows(LABELS),
    "probabilities": _few_distinct_rows(PROBABILITIES),
    "reals": _few_distinct_rows(REALS),
    "positive": _few_distinct_rows(Family("positive", f.POSITIVE_SAMPLE, f.POINTS, _reals)),
}
