"""What to check and how. The fields are the keys of `[tool.regretlib]`."""

import difflib
from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ..cases.families import Rows
from ..judging.limits import Precision

Ties = Literal[0, 1]


class UsageError(Exception):
    """The gate cannot give a verdict: a wrong call, a bad file, or a target that does not load."""


def unknown(what: str, name: str, valid: Iterable[str]) -> UsageError:
    nearest = difflib.get_close_matches(name, list(valid), n=1, cutoff=0)[0]
    return UsageError(f"unknown {what} {name!r}; the nearest is {nearest!r}")


class Conventions(Struct, frozen=True):
    ties: Ties = 1
    precision: Precision = "float64"
    rows: Rows = "reals"


class SlotSettings(Struct, kw_only=True, omit_defaults=True, rename="kebab"):
    function: str | None = None
    ties: Ties | None = None
    precision: Precision | None = None
    rows: Rows | None = None


class Settings(Struct, kw_only=True, omit_defaults=True, rename="kebab"):
    target: str | None = None
    exec: str | None = None
    slots: dict[str, SlotSettings] = {}
    ties: Ties | None = None
    precision: Precision | None = None
    rows: Rows | None = None
    require: tuple[str, ...] = ()
    expected_failures: dict[str, str] = {}
    examples: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    seed: Annotated[int, Meta(ge=0)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=10**9)] = 10.0
    workers: Annotated[int, Meta(ge=1, le=256)] = 1
    findings: str = ".regretlib/findings"

    def conventions(self, slot: str, fallback: Conventions | None = None) -> Conventions:
        """A slot's own setting comes first, then the general one."""
        layers = (self.slots.get(slot, self), self, fallback or Conventions())
        return Conventions(
            *(
                next(value for layer in layers if (value := getattr(layer, name)) is not None)
                for name in Conventions.__struct_fields__
            )
        )
