"""Hypothesis strategies for finite problems, for your own tests.

All values lie in the gate's range for `precision`. They shrink to few points and round numbers.
"""

import inspect
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from .cases import drawn
from .cases.families import ROWS, Rows
from .judging.limits import LIMITS, Limits, Precision, most
from .reference.fields import PROBLEM, Fields
from .reference.formulas import Array
from .reference.validation import validated
from .reference.worst_case import ExactProblem, near_worst_case

__all__ = [
    "DecisionProblem",
    "Estimator",
    "MarginConstants",
    "RandomEstimator",
    "WeightedSample",
    "decision_problems",
    "distributions",
    "estimators",
    "margin_constants",
    "margin_problems",
    "near_worst_cases",
    "random_estimators",
    "rule_classes",
    "rules",
    "weighted_samples",
]


class DecisionProblem(NamedTuple):
    joint: Array
    loss: Array


class Estimator(NamedTuple):
    px: Array
    eta: Array
    eta_hat: Array


class RandomEstimator(NamedTuple):
    px: Array
    eta: Array
    fits: Array
    probs: Array


class MarginConstants(NamedTuple):
    C: float
    alpha: float
    p: float
    delta: float


class WeightedSample(NamedTuple):
    y_true: Array
    y_pred: Array
    sample_weight: Array | None


_Problem = TypeVar("_Problem")


def distributions(
    *, max_points: int = 8, precision: Precision = "float64"
) -> st.SearchStrategy[Array]:
    """Probability vectors. Masses may be zero or tiny."""
    cases = drawn.cases({"px": PROBLEM["px"]}, _limits(precision), _size("points", max_points))
    return _mapped(cases, lambda case: case["px"])


def decision_problems(
    *, max_points: int = 8, max_side: int = 4, precision: Precision = "float64"
) -> st.SearchStrategy[DecisionProblem]:
    """`joint[x, y]` and `loss[y, a]`, with up to `max_side` outcomes and as many actions."""
    return _named(DecisionProblem, PROBLEM, precision, max_points, _size("side", max_side))


def rules(problem: DecisionProblem) -> st.SearchStrategy[Array]:
    """An action for each point of `problem`."""
    (points, _), (_, actions) = np.shape(problem[0]), np.shape(problem[1])
    return st.lists(st.integers(0, actions - 1), min_size=points, max_size=points).map(np.array)


def rule_classes(problem: DecisionProblem, *, max_rules: int = 4) -> st.SearchStrategy[Array]:
    """Nonempty classes `rules[j, x]` for `problem`. Rules may repeat."""
    return st.lists(rules(problem), min_size=1, max_size=_size("rules", max_rules)).map(np.array)


def estimators(
    *, max_points: int = 8, precision: Precision = "float64"
) -> st.SearchStrategy[Estimator]:
    """A classification problem with one estimate."""
    return _named(Estimator, PROBLEM, precision, max_points)


def random_estimators(
    *, max_points: int = 8, max_fits: int = 4, precision: Precision = "float64"
) -> st.SearchStrategy[RandomEstimator]:
    """A classification problem with fits `fits[j, x]`, drawn with probabilities `probs[j]`."""
    return _named(RandomEstimator, PROBLEM, precision, max_points, _size("fits", max_fits))


def margin_constants(*, precision: Precision = "float64") -> st.SearchStrategy[MarginConstants]:
    """The arguments of a bound."""
    return _named(MarginConstants, PROBLEM, precision, 1)


def margin_problems(
    C: float, alpha: float, *, max_points: int = 8, max_fits: int = 4
) -> st.SearchStrategy[RandomEstimator]:
    """Random estimators on problems that meet P(margin <= t) <= C t^alpha for every t.

    Margins that are too small are raised to just above their limit, so nothing is filtered.
    """
    try:
        validated(PROBLEM, {"C": C, "alpha": alpha})
    except ValueError as error:
        raise InvalidArgument(str(error)) from None

    def meeting(problem: RandomEstimator) -> RandomEstimator:
        # On this grid the masses add up to exactly 1, and no margin rounds.
        grid = 2.0**52
        px = np.round(problem.px * grid) / grid
        px[px.argmax()] += 1 - px.sum()
        margins = abs(2 * problem.eta - 1)
        order = margins.argsort(kind="stable")
        limits = np.empty_like(px)
        limits[order] = (px[order].cumsum() / float(C)) ** (1 / float(alpha))
        least = np.minimum(np.floor(limits * (1 + 2**-36 / min(alpha, 1)) * 2**40 + 1) / 2**40, 1)
        raised = (1 + np.where(2 * problem.eta >= 1, least, -least)) / 2
        return problem._replace(px=px, eta=np.where(margins < least, raised, problem.eta))

    return _mapped(random_estimators(max_points=max_points, max_fits=max_fits), meeting)


def near_worst_cases(
    *, atoms: int = 64, ties: Literal[0, 1] = 1
) -> st.SearchStrategy[tuple[MarginConstants, ExactProblem]]:
    """Constants, and a problem in fractions that meets them with nearly the most regret."""
    _size("points", atoms, "atoms")
    return _mapped(margin_constants(), lambda c: (c, near_worst_case(*c, atoms=atoms, ties=ties)))


def weighted_samples(
    rows: Rows = "reals", *, max_points: int = 8, precision: Precision = "float64"
) -> st.SearchStrategy[WeightedSample]:
    """True and predicted values of the given kind. `sample_weight` is None in some."""
    if rows not in ROWS:
        raise InvalidArgument(f"rows must be one of {', '.join(ROWS)}, not {rows!r}")
    return _named(WeightedSample, ROWS[rows].fields, precision, max_points)


def _named(
    kind: Callable[..., _Problem], among: Fields, precision: Precision, points: int, side: int = 1
) -> st.SearchStrategy[_Problem]:
    names = list(inspect.signature(kind).parameters)
    chosen = {name: among[name] for name in names}
    cases = drawn.cases(chosen, _limits(precision), _size("points", points), side)
    return _mapped(cases, lambda case: kind(*map(case.get, names)))


@st.composite
def _mapped(
    draw: st.DrawFn, source: st.SearchStrategy[Any], function: Callable[[Any], _Problem]
) -> _Problem:
    """With `map`, a failing example would be printed as the call and not as its value."""
    return function(draw(source))


def _limits(precision: Precision) -> Limits:
    if precision not in LIMITS:
        raise InvalidArgument(f"precision must be float64 or float32, not {precision!r}")
    return LIMITS[precision]


def _size(axis: str, size: int, name: str = "") -> int:
    if not isinstance(size, int) or not 1 <= size <= most(axis):
        name = name or f"max_{axis}"
        raise InvalidArgument(f"{name} must be a whole number from 1 to {most(axis)}, not {size!r}")
    return size
