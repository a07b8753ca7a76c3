"""One function of a target, and the calling convention that guards it."""

import reprlib
import time
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
from msgspec import Struct

from ..cases.families import ROWS
from ..judging.limits import LIMITS
from ..reference.fields import Case
from .faults import Declined, Fault, FaultKind, describe, printable
from .journal import Journal
from .settings import Conventions
from .slots import Slot


class Origin(Struct, frozen=True):
    """How a user calls the function: a line of set-up and a name, or a command and no name."""

    setup: str
    name: str = ""


@dataclass(eq=False)
class CallFailed(Exception):
    """Raised by a function that stands for a program, which knows best what went wrong."""

    kind: FaultKind
    message: str


class Binding:
    def __init__(
        self, slot: Slot, function: Callable[..., Any], origin: Origin, conventions: Conventions
    ) -> None:
        self.slot, self.function, self.origin = slot, function, origin
        self.conventions = conventions
        self.limits = LIMITS[conventions.precision]
        self.family = ROWS[conventions.rows] if slot.name == "mean_loss" else slot.family
        self.fields = slot.fields(self.family)
        self.journal: Journal | None = None
        self.prepare: Callable[[], None] | None = None
        """Runs before each call, and outside its time limit."""
        self.calls = self.declined = self.rows_left_out = 0
        self.seconds = 0.0
        """What the latest call took."""
        self._last_array: tuple[Any, Any] | None = None

    def call(self, inputs: Case) -> Any:
        """A float, or an array of floats with one for each point. Raises Fault or Declined."""
        fresh = {n: v if type(v) is float else v.copy() for n, v in inputs.items()}
        if self.prepare:
            self.prepare()
        if self.journal:
            self.journal.begin(self.slot.name, fresh)
        started = time.perf_counter()
        try:
            # Leaving this block also undoes any np.seterr by the target.
            with np.errstate(all="ignore"):
                if "sample_weight" in fresh:
                    *values, weights = fresh.values()
                    raw = self.function(*values, sample_weight=weights)
                else:
                    raw = self.function(*fresh.values())
                result = self._numbers(raw, inputs)
        except NotImplementedError:
            self.declined += 1
            raise Declined from None
        except CallFailed as error:
            self.calls += 1
            raise Fault(self.slot.name, error.kind, inputs, error.message) from None
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            self.calls += 1
            kind: FaultKind = "crash" if isinstance(error, SystemExit) else "exception"
            raise Fault(self.slot.name, kind, inputs, f"raised {describe(error)}") from None
        finally:
            self.seconds = time.perf_counter() - started
            if self.journal:
                self.journal.end()
        self.calls += 1
        for name, value in inputs.items():
            if type(value) is not float and not _unchanged(value, fresh[name]):
                message = f"changed its argument {name}"
                raise Fault(self.slot.name, "mutation", inputs, message, fresh[name], value)
        if isinstance(raw, np.ndarray):
            self._guard_results(raw, inputs)
        return result

    def _numbers(self, raw: Any, inputs: Case) -> Any:
        single = self.slot.returns == "number"
        if single and isinstance(raw, float):
            return float(raw)
        count = 1 if single else len(next(iter(inputs.values())))
        array = _floats(raw)
        if array is None or array.size != count:
            wanted = "a number" if count == 1 else f"{count} numbers"
            shown = printable(reprlib.repr(raw)) if array is None else f"shape {array.shape}"
            raise CallFailed("shape", f"returned {shown}, not {wanted}")
        return array.item() if single else array.ravel()

    def _guard_results(self, raw: Any, inputs: Case) -> None:
        earlier, self._last_array = self._last_array, (raw, raw.copy())
        if earlier and not _unchanged(*earlier):
            message = "overwrote the array that it returned from the call before"
            raise Fault(self.slot.name, "state", inputs, message)


def _floats(raw: Any) -> Any:
    """None for anything but real numbers. NumPy alone would also read text and None."""
    try:
        array = np.asarray(raw)
        numeric = array.dtype == object and all(isinstance(item, Number) for item in array.flat)
        if np.ma.is_masked(raw) or not (numeric or array.dtype.kind in "biuf"):
            return None
        return array.astype(float)
    except (TypeError, ValueError, OverflowError):
        return None


def _unchanged(before: Any, after: Any) -> bool:
    if before.shape != after.shape:
        return False
    if before.size < 1000:  # the quicker way for each size
        return bool(before.tobytes() == after.tobytes())
    return bool((before == after).all()) or bool(before.tobytes() == after.tobytes())
