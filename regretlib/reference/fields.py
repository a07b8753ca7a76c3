"""What each argument is: its kind of value and its axes.

Validation, strategies, edits and shrinking all work from these descriptions.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Kind: TypeAlias = Literal[
    "mass", "weight", "loss", "real", "positive", "unit", "binary", "label", "index",
    "C", "alpha", "p", "delta", "t",
]  # fmt: skip
Case: TypeAlias = dict[str, Any]
"""Arguments by name: arrays and floats. An omitted `sample_weight` has no key."""

WHOLE_KINDS = ("binary", "label", "index")
MASS_KINDS = ("mass", "weight")


@dataclass(frozen=True)
class Field:
    kind: Kind
    axes: tuple[str, ...] = ()
    indexes: str = ""
    """The axis whose positions an `index` holds."""


Fields: TypeAlias = Mapping[str, Field]

POINTS = ("points",)
PROBLEM: Fields = {
    "joint": Field("mass", ("points", "outcomes")),
    "loss": Field("loss", ("outcomes", "actions")),
    "rule": Field("index", POINTS, "actions"),
    "comparator": Field("index", POINTS, "actions"),
    "rules": Field("index", ("members", "points"), "actions"),
    "px": Field("mass", POINTS),
    "eta": Field("unit", POINTS),
    "eta_hat": Field("unit", POINTS),
    "labels": Field("binary", POINTS),
    "fits": Field("unit", ("members", "points")),
    "probs": Field("mass", ("members",)),
    "C": Field("C"),
    "alpha": Field("alpha"),
    "p": Field("p"),
    "delta": Field("delta"),
    "t": Field("t"),
}


def _sample(y_true: Field, y_pred: Field, **more: Field) -> Fields:
    return {"y_true": y_true, "y_pred": y_pred, **more, "sample_weight": Field("weight", POINTS)}


LABEL_SAMPLE = _sample(Field("label", POINTS), Field("label", POINTS))
PROBABILITY_SAMPLE = _sample(Field("binary", POINTS), Field("unit", POINTS))
REAL_SAMPLE = _sample(Field("real", POINTS), Field("real", POINTS))
POSITIVE_SAMPLE = _sample(Field("positive", POINTS), Field("positive", POINTS))
COST_SAMPLE = _sample(
    Field("index", POINTS, "outcomes"), Field("index", POINTS, "actions"), loss=PROBLEM["loss"]
)


def axis_sizes(fields: Fields, case: Case) -> dict[str, int]:
    return {
        axis: size
        for name, value in case.items()
        if fields[name].axes
        for axis, size in zip(fields[name].axes, value.shape, strict=True)
    }


def cells(case: Case) -> int:
    return sum([value.size for value in case.values() if type(value) is not float])
