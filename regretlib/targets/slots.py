"""The table of slots: the functions that a target may have."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from ..cases import families as f
from ..judging import tolerances as t
from ..reference import formulas
from ..reference.fields import Case, Field


@dataclass(frozen=True, eq=False)
class Slot:
    name: str
    formula: Callable[..., Any]
    family: f.Family
    tolerance: Callable[..., Any]
    returns: Literal["number", "numbers", "labels"]
    parameters: tuple[str, ...]
    uses_ties: bool

    def fields(self, family: f.Family | None = None) -> dict[str, Field]:
        return {name: (family or self.family).fields[name] for name in self.parameters}

    def inputs(self, case: Case) -> Case:
        return {name: case[name] for name in self.parameters if name in case}


def _slot(
    name: str,
    family: f.Family,
    tolerance: Callable[..., Any],
    returns: Literal["number", "numbers", "labels"] = "number",
    like: str = "",
) -> Slot:
    formula = getattr(formulas, like or name)
    names = tuple(inspect.signature(formula).parameters)
    parameters = tuple(name for name in names if name != "ties")
    return Slot(name, formula, family, tolerance, returns, parameters, "ties" in names)


# Slots of one family stay together, so that they share its large cases.
SLOTS = {
    slot.name: slot
    for slot in (
        _slot("risk", f.DECISIONS, t.risks),
        _slot("regret", f.DECISIONS, t.risks),
        _slot("bayes_rule", f.DECISIONS, t.action_costs, "labels"),
        _slot("best_risk", f.RULE_CLASSES, t.risks),
        _slot("excess_risk", f.RULE_CLASSES, t.risks),
        _slot("average_regret", f.RULE_CLASSES, t.risks),
        _slot("plug_in", f.ESTIMATORS, t.none, "labels"),
        _slot("margin", f.ESTIMATORS, t.margins, "numbers"),
        _slot("classification_risk", f.ESTIMATORS, t.probability),
        _slot("bayes_risk", f.ESTIMATORS, t.probability),
        _slot("plug_in_regret", f.ESTIMATORS, t.probability),
        _slot("lp_error", f.ESTIMATORS, t.powers),
        _slot("margin_mass", f.ESTIMATORS, t.margin_mass),
        _slot("margin_constant", f.ESTIMATORS, t.margin_constant),
        _slot("expected_regret", f.RANDOM_ESTIMATORS, t.probability),
        _slot("expected_lp_error", f.RANDOM_ESTIMATORS, t.powers_of_fits),
        _slot("regret_bound", f.CONSTANTS, t.bounds),
        _slot("optimal_threshold", f.CONSTANTS, t.bounds),
        _slot("optimal_bound", f.CONSTANTS, t.bounds),
        _slot("sharp_bound", f.CONSTANTS, t.bounds),
        _slot("claimed_bound", f.CONSTANTS, t.bounds, like="sharp_bound"),
        _slot("zero_one_loss", f.LABELS, t.probability),
        _slot("accuracy_score", f.LABELS, t.probability),
        _slot("threshold_error", f.PROBABILITIES, t.probability),
        _slot("brier_score_loss", f.PROBABILITIES, t.squared_errors),
        _slot("mean_absolute_error", f.REALS, t.absolute_errors),
        _slot("mean_squared_error", f.REALS, t.squared_errors),
        _slot("average_cost", f.COSTS, t.costs),
        _slot("mean_loss", f.ROWS["reals"], t.unknown_losses, like="zero_one_loss"),
    )
}
WITHOUT_REFERENCE = ("claimed_bound", "mean_loss")
