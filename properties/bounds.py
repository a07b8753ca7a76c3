"""The regret bound, its optimum, and the sharp bound under both."""

import math
from typing import Any

from flint import fmpq

from regretlib import near_worst_case
from regretlib.cases.families import CONSTANTS, RANDOM_ESTIMATORS, WORST_CASES
from regretlib.gate.law import at_most, equal, exact, law
from regretlib.judging.exact import rational
from regretlib.judging.witness import verified_regret
from regretlib.reference.formulas import Array, Scalar, power
from regretlib.targets.faults import Undecided

PROBLEMS = (RANDOM_ESTIMATORS, WORST_CASES)


@law("bound-holds", "regret_bound", *PROBLEMS)
def bound_holds(
    f: Any, px: Array, eta: Array, fits: Array, probs: Array, alpha: Scalar, p: Scalar, t: Scalar
) -> None:
    """Expected regret is at most B(t) = C t^(alpha + 1) + 2^p delta t^(1 - p), for every t."""
    regret, constants = _measured(px, eta, fits, probs, alpha, p, f.ties)
    at_most(regret, f.regret_bound(*constants, t))


@law("bound-optimised-holds", "optimal_bound", *PROBLEMS)
def optimised_holds(
    f: Any, px: Array, eta: Array, fits: Array, probs: Array, alpha: Scalar, p: Scalar
) -> None:
    """Expected regret is at most the optimised bound."""
    regret, constants = _measured(px, eta, fits, probs, alpha, p, f.ties)
    at_most(regret, f.optimal_bound(*constants))


@law("bound-chain", "expected_regret sharp_bound optimal_bound regret_bound", *PROBLEMS)
def chain(
    f: Any, px: Array, eta: Array, fits: Array, probs: Array, alpha: Scalar, p: Scalar, t: Scalar
) -> None:
    """Expected regret <= sharp bound <= optimised bound <= B(t)."""
    _, constants = _measured(px, eta, fits, probs, alpha, p, f.ties)
    bounds = f.sharp_bound(*constants), f.optimal_bound(*constants), f.regret_bound(*constants, t)
    at_most(f.expected_regret(px, eta, fits, probs), *bounds)


@law("bound-at-worst-case", "regret_bound", CONSTANTS, share=0.2)
def at_worst_case(f: Any, C: Scalar, alpha: Scalar, p: Scalar, delta: Scalar, t: Scalar) -> None:
    """B(t) is at least the exact regret of a near-worst-case problem."""
    at_most(_near_worst_regret(C, alpha, p, delta), f.regret_bound(C, alpha, p, delta, t))


@law("sharp-attained", "sharp_bound", CONSTANTS, share=0.3)
def attained(f: Any, C: Scalar, alpha: Scalar, p: Scalar, delta: Scalar) -> None:
    """The sharp bound is at least the regret of a near-worst-case problem, and within 1% of it."""
    regret = _near_worst_regret(C, alpha, p, delta)
    at_most(regret, f.sharp_bound(C, alpha, p, delta), regret * fmpq(101, 100))


@law("optimum-least", "optimal_bound regret_bound", CONSTANTS, share=0.6)
def least(f: Any, C: Scalar, alpha: Scalar, p: Scalar, delta: Scalar, t: Scalar) -> None:
    """No threshold gives less than the optimised bound."""
    at_most(f.optimal_bound(C, alpha, p, delta), f.regret_bound(C, alpha, p, delta, t))


@law("optimum-attained", "optimal_threshold optimal_bound regret_bound", CONSTANTS, share=0.6)
def at_threshold(f: Any, C: Scalar, alpha: Scalar, p: Scalar, delta: Scalar) -> None:
    """For p > 1 and delta > 0, B has its optimised value at t*."""
    _skip_unless(p > 1 and delta > 0)
    t = f.optimal_threshold(C, alpha, p, delta)
    equal(f.regret_bound(C, alpha, p, delta, t), f.optimal_bound(C, alpha, p, delta))


@law("optimum-value", "optimal_threshold optimal_bound", CONSTANTS, share=0.6)
def value(f: Any, C: Scalar, alpha: Scalar, p: Scalar, delta: Scalar) -> None:
    """Below the cap, the optimised bound is C (alpha + p) t*^(alpha + 1) / (p - 1)."""
    _skip_unless_below_cap(C, alpha, p, delta)
    t, bound = f.optimal_threshold(C, alpha, p, delta), f.optimal_bound(C, alpha, p, delta)
    C, alpha, p = map(rational, (C, alpha, p))
    equal(bound, C * (alpha + p) * power(t, alpha + 1) / (p - 1))


@law("optimum-terms", "optimal_threshold", CONSTANTS, share=0.6)
def terms(f: Any, C: Scalar, alpha: Scalar, p: Scalar, delta: Scalar) -> None:
    """Below the cap, the first term of B(t*) is (p - 1) / (alpha + 1) times the second."""
    _skip_unless_below_cap(C, alpha, p, delta)
    t = f.optimal_threshold(C, alpha, p, delta)
    C, alpha, p, delta = map(rational, (C, alpha, p, delta))
    second = power(2, p) * delta * power(t, 1 - p)
    equal(C * power(t, alpha + 1), (p - 1) / (alpha + 1) * second)


@law("optimum-rate", "optimal_bound", CONSTANTS, share=0.6)
def rate(f: Any, C: Scalar, alpha: Scalar, p: Scalar, delta: Scalar) -> None:
    """Below the cap, the optimised bound scales as delta^((alpha + 1) / (alpha + p))."""
    _skip_unless_below_cap(C, alpha, p, delta)
    gamma = (rational(alpha) + 1) / (rational(alpha) + rational(p))
    scaled = f.optimal_bound(C, alpha, p, delta / 4) * power(4, gamma)
    equal(f.optimal_bound(C, alpha, p, delta), scaled)


@law("optimum-limit", "optimal_threshold optimal_bound", CONSTANTS)
def limit(f: Any, C: Scalar, alpha: Scalar, p: Scalar, delta: Scalar) -> None:
    """At p = 1 or delta = 0 the infimum is 2 delta, and the threshold is reported as 0."""
    for each_p, each_delta in ((p / p, delta), (p, delta * 0)):
        equal(f.optimal_threshold(C, alpha, each_p, each_delta), 0)
        equal(f.optimal_bound(C, alpha, each_p, each_delta), 2 * rational(each_delta))


def _skip_unless(condition: bool) -> None:
    if not condition:
        raise Undecided


def _skip_unless_below_cap(*constants: Scalar) -> None:
    _skip_unless(0 < exact.optimal_threshold(*constants) < 1)


def _measured(
    px: Array, eta: Array, fits: Array, probs: Array, alpha: Scalar, p: Scalar, ties: int
) -> tuple[Scalar, tuple[Scalar, ...]]:
    """A problem's exact regret, and the tightest constants that it meets."""
    C = exact.margin_constant(px, eta, alpha)
    _skip_unless(C is not math.inf)
    delta = exact.expected_lp_error(px, eta, fits, probs, p)
    return exact.expected_regret(px, eta, fits, probs, ties=ties), (C, alpha, p, delta)


def _near_worst_regret(*values: Scalar) -> Scalar:
    constants = dict(zip(("C", "alpha", "p", "delta"), map(float, values), strict=True))
    regret = verified_regret(near_worst_case(*constants.values()), constants)
    if regret is None:
        raise ArithmeticError(f"the near-worst case for {constants} breaks its own conditions")
    return regret
