"""What a law is, and the few words that laws are written in."""

import importlib.util
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ..cases.families import Family
from ..judging.exact import rational
from ..reference import formulas
from ..reference.fields import Case


@dataclass(frozen=True, eq=False)
class Law:
    id: str
    statement: str
    slots: tuple[str, ...]
    check: Callable[[Any, Case], None]
    """Takes a probe of the target and a case."""
    families: tuple[Family, ...] = ()
    """Where its cases come from. With none, they are those of its one slot."""
    share: float = 0.25
    """Small cases for each of `--examples`."""
    reach: Literal["small", "medium", "full"] = "small"


REGISTRY: dict[str, Law] = {}


def all_laws() -> dict[str, Law]:
    if not REGISTRY and not importlib.util.find_spec("regretlib.properties"):
        # A checkout shadows the installed package, and keeps the laws beside it.
        sys.modules["regretlib"].__path__.append(str(Path(__file__).parents[2]))
    importlib.import_module("regretlib.properties")
    return REGISTRY


def register(new: Law) -> None:
    if REGISTRY.setdefault(new.id, new) is not new:
        raise ValueError(f"two laws have the id {new.id}")


def law(id: str, slots: str, *families: Family, share: float = 0.25) -> Callable[[Any], Any]:
    """Register a function of the target `f` and of fields of a case. Its docstring states it."""

    def decorate(function: Any) -> Any:
        names = list(inspect.signature(function).parameters)[1:]

        def check(probe: Any, case: Case) -> None:
            function(probe, *map(case.get, names))

        register(Law(id, function.__doc__ or id, tuple(slots.split()), check, families, share))
        return function

    return decorate


class Violation(Exception):
    """A law does not hold. Its arguments are the two sides."""


# A target's results are balls as wide as their tolerance, and a ball is less than another only
# if all of it is. Rationals compare exactly.


def equal(left: Any, right: Any) -> None:
    if left < right or left > right:
        raise Violation(left, right)


def at_most(*chain: Any) -> None:
    for index, left in enumerate(chain):
        for right in chain[index + 1 :]:
            if left > right:
                raise Violation(left, right)


def holds(condition: Any) -> None:
    if not condition:
        raise Violation(0, 1)


class _Exact:
    """The reference formulas with no rounding: `exact.risk(joint, loss, rule)`."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        formula = getattr(formulas, name)
        return lambda *values, **options: formula(*map(rational, values), **options)


exact = _Exact()
