"""Well-known other readings of the slots, each with its fix."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..cases.edits import without_weights
from ..reference import formulas
from ..reference.fields import Case
from ..reference.formulas import Array
from ..targets.slots import SLOTS


@dataclass(frozen=True)
class Reading:
    slots: str
    text: str
    answers: Callable[[Case], Case | None] = lambda inputs: inputs
    """The call that such a function really answers; None where that cannot be told."""
    undo: Callable[[Any, Case, Any], Any] = lambda got, inputs, expected: got
    """From its answer to the right one."""
    like: str = ""
    """The slot whose value it then has, if not its own."""


def _equal(name: str) -> Callable[[Case], Case]:
    return lambda inputs: inputs | {name: np.full(len(inputs[name]), 1 / len(inputs[name]))}


def _total(inputs: Case, unweighted: float) -> float:
    return float(inputs["sample_weight"].sum()) if "sample_weight" in inputs else unweighted


def _rows(inputs: Case) -> int:
    return len(inputs["y_true"])


def _transposed(inputs: Case) -> Case | None:
    loss = inputs["loss"]
    return inputs | {"loss": loss.T} if loss.shape[0] == loss.shape[1] else None


def _without_factor(inputs: Case) -> Case | None:
    # p = 1 often has a branch of its own.
    return inputs | {"delta": inputs["delta"] / 2 ** inputs["p"]} if inputs["p"] > 1 else None


def _mean_of_roots(px: Array, eta: Array, fits: Array, probs: Array, p: float) -> Any:
    return probs @ formulas.lp_error(px, eta, fits, p) ** (1 / p)


def _mean_of_clamped(
    joint: Array, loss: Array, rules: Array, probs: Array, comparator: Array
) -> Any:
    return probs @ [max(formulas.regret(joint, loss, rule, comparator), 0) for rule in rules]


def _if_it_is(other: Callable[..., Any]) -> Callable[[Any, Case, Any], Any]:
    """For a reading that cannot be undone: what is left of the answer beyond it."""
    return lambda got, inputs, expected: (
        expected if np.isclose(got, value := other(**inputs), 1e-9, 0) else expected + got - value
    )


def _having(parameter: str) -> str:
    return " ".join(name for name, slot in SLOTS.items() if parameter in slot.parameters)


_WEIGHTED = _having("sample_weight")
_SIGNED = "regret excess_risk average_regret"
_REGRETS = "plug_in_regret expected_regret"
_UNNORMALISED = "the weights are not normalised. Divide the weighted sum by the sum of the weights."
_ROOT = "it returns the root of the error. Return the mean of the powers, with no root."
_CLAMPED = "negative values are clamped to 0. Keep the sign: a rule can beat its comparator."
_HALVED = "the margin is halved. Use |2 eta - 1|, not |eta - 1/2|."
_FACTOR = "the factor 2^p is missing. Multiply delta by 2^p."

READINGS = (
    Reading(_WEIGHTED, "the weights are ignored. Use sample_weight.", without_weights),
    Reading(_having("px"), "the weights px are ignored. Weight each point by px.", _equal("px")),
    Reading(_having("probs"), "the weights probs are ignored. Weight by probs.", _equal("probs")),
    Reading(_WEIGHTED, _UNNORMALISED, undo=lambda got, i, _: got / _total(i, 1)),
    Reading(_WEIGHTED, _UNNORMALISED, undo=lambda got, i, _: got / _total(i, _rows(i))),
    Reading(_WEIGHTED, _UNNORMALISED, undo=lambda got, i, _: got * _rows(i) / _total(i, _rows(i))),
    Reading(_WEIGHTED, _UNNORMALISED, undo=lambda got, i, _: got * _rows(i)),
    Reading(
        _WEIGHTED, _UNNORMALISED, undo=lambda got, i, _: got * _rows(i) ** ("sample_weight" in i)
    ),
    Reading(
        "zero_one_loss accuracy_score threshold_error",
        _UNNORMALISED,
        undo=lambda got, i, _: 1 - (1 - got) * _rows(i) / _total(i, _rows(i)),
        answers=lambda i: i if _total(i, 1) > 0.5 else None,  # else the complement loses it
    ),
    Reading("expected_lp_error", _ROOT, undo=_if_it_is(_mean_of_roots)),
    Reading("average_regret", _CLAMPED, undo=_if_it_is(_mean_of_clamped)),
    Reading("lp_error expected_lp_error", _ROOT, undo=lambda got, i, _: np.power(got, i["p"])),
    Reading("mean_squared_error brier_score_loss", _ROOT, undo=lambda got, *_: got * abs(got)),
    Reading(
        _having("loss"),
        "the loss table is transposed. Index it as loss[outcome, action].",
        _transposed,
    ),
    Reading(
        f"{_SIGNED} {_REGRETS}",
        "the sign is flipped. Subtract the comparator's risk from the rule's.",
        undo=lambda got, *_: -got,
    ),
    Reading(
        _SIGNED,
        _CLAMPED,
        undo=lambda got, _, expected: min(expected, 0) if got == 0 else abs(got),
    ),
    Reading(
        _SIGNED,
        "it returns the absolute value. Keep the sign: a rule can beat its comparator.",
        undo=lambda got, _, expected: -got if expected < 0 else got,
    ),
    Reading(f"margin {_REGRETS}", _HALVED, undo=lambda got, *_: 2 * got),
    Reading("margin_mass", _HALVED, lambda inputs: inputs | {"t": 2 * inputs["t"]}),
    Reading("margin_constant", _HALVED, undo=lambda got, i, _: got / 2 ** i["alpha"]),
    Reading("regret_bound optimal_threshold optimal_bound sharp_bound", _FACTOR, _without_factor),
    Reading("claimed_bound", _FACTOR, _without_factor, like="optimal_bound"),
    Reading("claimed_bound", _FACTOR, _without_factor, like="sharp_bound"),
    Reading(
        "zero_one_loss accuracy_score threshold_error classification_risk bayes_risk",
        "it returns one minus the right value. Accuracy and error are swapped.",
        undo=lambda got, *_: 1 - got,
    ),
)
