"""On the reference in rationals, the laws hold with no tolerance."""

from contextlib import suppress
from functools import partial
from types import SimpleNamespace

import pytest

from regretlib.cases.supply import Supply
from regretlib.gate.law import all_laws
from regretlib.judging.exact import precise, rationals
from regretlib.judging.limits import FLOAT64
from regretlib.targets.faults import Undecided
from regretlib.targets.slots import SLOTS, WITHOUT_REFERENCE

SUPPLY = Supply(0, batch=120)
LAWS = [
    law
    for law in all_laws().values()
    if law.reach == "small" and not set(law.slots) & set(WITHOUT_REFERENCE)
]


class ExactReference:
    ties = 1

    def __init__(self):
        self.bindings = {name: SimpleNamespace(fields=s.fields()) for name, s in SLOTS.items()}

    def answer(self, slot, inputs):
        return SLOTS[slot].formula(**rationals(inputs))

    def _by_position(self, slot, *values, sample_weight=None):
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return self.answer(slot, dict(zip(SLOTS[slot].parameters, values, strict=False)) | weights)

    def __getattr__(self, slot):
        return partial(self._by_position, slot)


@pytest.mark.parametrize("law", LAWS, ids=lambda law: law.id)
def test_law_holds_exactly(law):
    slot, judged = SLOTS[law.slots[0]], 0
    for family in law.families or [slot.family]:
        for case in SUPPLY.small(family, FLOAT64, round(100 * law.share)):
            exact = rationals(case if law.families else slot.inputs(case))
            masses = [name for name in exact if family.fields[name].kind == "mass"]
            exact |= {name: exact[name] / exact[name].sum() for name in masses}
            with precise(), suppress(Undecided):
                law.check(ExactReference(), exact)
                judged += 1
    assert judged >= 10
