"""Turns a fault into the record that reports show and findings keep."""

import json
import shlex
from typing import Any

import numpy as np

from ..judging.witness import refutation, verified_regret
from ..reference.fields import Case, cells
from ..targets.binding import Origin
from ..targets.faults import Fault
from ..targets.settings import Conventions
from ..targets.slots import SLOTS
from .records import Failure, Witness, plain
from .verdicts import Standard

_LONGEST_CALL = 600


def record(law: str, fault: Fault, origin: Origin, conventions: Conventions) -> Failure:
    slot, got, expected = SLOTS[fault.slot], fault.got, fault.expected
    if expected is None and slot.name != "mean_loss":
        expected = Standard(slot, conventions, fault.inputs).expected
    if fault.kind == "value" and slot.returns == "labels" and (abs(got) < 2**53).all():
        got = got.astype(np.int64) if (got % 1 == 0).all() else got
    return Failure(
        law=law,
        slot=slot.name,
        kind=fault.kind,
        inputs={name: plain(value) for name, value in fault.inputs.items()},
        got=plain(got),
        expected=plain(expected),
        tolerance=plain(fault.tolerance),
        message=fault.message,
        call=_call_to_paste(slot.name, fault.inputs, origin),
        conventions=conventions,
    )


def add_witness(failure: Failure, fault: Fault, ties: int) -> None:
    if fault.slot != "claimed_bound" or fault.kind != "value" or np.isnan(fault.got):
        return
    problem = refutation(fault.inputs, fault.got, ties)
    if problem is None:
        failure.message = "is under the sharp bound, by too little for a witness to be listed"
    else:
        failure.witness = Witness(*([str(item) for item in column] for column in problem))
        failure.witness_regret = float(verified_regret(problem, fault.inputs, ties))


def _call_to_paste(slot: str, inputs: Case, origin: Origin) -> str | None:
    if origin.name:
        arguments = ", ".join(
            "sample_weight=" * (name == "sample_weight") + _source(value)
            for name, value in inputs.items()
        )
        imports = [origin.setup, "import numpy as np" * bool(cells(inputs))]
        call = "; ".join(filter(None, [*imports, f"{origin.name}({arguments})"]))
    elif cells(inputs) > _LONGEST_CALL:
        return None
    else:
        request = {"id": 1, "slot": slot, "args": {n: plain(v) for n, v in inputs.items()}}
        call = f"echo {shlex.quote(json.dumps(request))} | {origin.setup}"
    return call if len(call) <= _LONGEST_CALL else None


def _source(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return repr(value)
    flat = value.ravel()
    starts = np.flatnonzero(np.append(True, flat[1:] != flat[:-1]))
    if len(starts) > _LONGEST_CALL:
        return "..." * _LONGEST_CALL  # too long in any form, so not worth writing out
    if len(flat) < 3 * len(starts) + 8:
        return f"np.array({value.tolist()})"
    runs = f"np.repeat({flat[starts].tolist()}, {np.diff(starts, append=len(flat)).tolist()})"
    return runs if value.ndim == 1 else f"{runs}.reshape{value.shape}"
