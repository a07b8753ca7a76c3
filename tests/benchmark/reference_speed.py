"""The reference on a million points, against bare NumPy plus the checks that it must make."""

import timeit

import numpy as np

import regretlib
from regretlib.cases.dealer import Dealer
from regretlib.cases.sizes import PLAIN
from regretlib.judging.limits import FLOAT64
from regretlib.targets.slots import SLOTS, WITHOUT_REFERENCE

from ..catalogue import textbook


def seconds(function):
    return min(timeit.repeat(function, number=1, repeat=7))


def ratio(slot):
    d = Dealer("speed", FLOAT64)
    d.mood = PLAIN
    case = slot.inputs(slot.family.deal(d, dict.fromkeys(slot.family.axes, 3) | {"points": 10**6}))
    fields = slot.fields()

    def bare():
        for name, value in case.items():
            np.min(value), np.max(value), fields[name].kind == "mass" and np.sum(value)
        getattr(textbook, slot.name)(**case)

    return seconds(lambda: getattr(regretlib, slot.name)(**case)) / seconds(bare)


def report():
    sized = [s for name, s in SLOTS.items() if s.family.axes and name not in WITHOUT_REFERENCE]
    ratios = {slot.name: ratio(slot) for slot in sized}
    worst = max(ratios, key=ratios.get)
    print(
        f"reference on a million points: a median {np.median(list(ratios.values())):.2f} times bare"
        f" NumPy with validation, most {ratios[worst]:.2f} ({worst})"
    )
