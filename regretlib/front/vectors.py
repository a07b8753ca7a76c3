"""Test vectors, for projects that do not run Python."""

from collections.abc import Iterator

import msgspec
import numpy as np

from ..cases import sizes
from ..cases.dealer import Dealer
from ..gate.records import Vector, Vectors, plain
from ..gate.runner import judging
from ..gate.verdicts import Standard
from ..judging.limits import LIMITS
from ..reference.fields import axis_sizes
from ..targets.settings import Conventions
from ..targets.slots import SLOTS, WITHOUT_REFERENCE, Slot

_SMALL = 220


def vectors_file(conventions: Conventions, seed: int) -> bytes:
    with judging():
        vectors = [
            vector
            for name, slot in SLOTS.items()
            if name not in WITHOUT_REFERENCE
            for vector in _vectors(slot, conventions, seed)
        ]
    content = msgspec.json.encode(Vectors(format=1, conventions=conventions, vectors=vectors))
    return content.replace(b'{"slot":', b'\n{"slot":') + b"\n"  # one a line, for diffs


def _rungs(d: Dealer, axes: tuple[str, ...]) -> Iterator[sizes.Rung]:
    yield from (sizes.Rung(sizes.small(d, axes)) for _ in range(_SMALL))
    if axes:
        thin = dict.fromkeys(axes, 2)
        for points, mood in ((33, sizes.MIXED), (129, sizes.PLAIN), (1025, sizes.ALL_WRONG)):
            yield sizes.Rung(thin | {"points": points}, mood)
        for axis in axes[1:]:
            yield sizes.Rung(thin | {axis: 260}, sizes.LAST_MATTERS)


def _vectors(slot: Slot, conventions: Conventions, seed: int) -> Iterator[Vector]:
    d = Dealer(f"{seed} vectors {slot.name}", LIMITS[conventions.precision])
    seen = set()
    for rung in _rungs(d, slot.family.axes):
        d.mood = rung.mood
        wanted = Standard(slot, conventions, slot.inputs(slot.family.deal(d, rung.sizes)))
        inputs = {name: plain(value) for name, value in wanted.inputs.items()}
        if (tolerance := _tolerance(wanted)) is None or repr(inputs) in seen:
            continue
        seen.add(repr(inputs))
        shape = [f"{n} {axis}" for axis, n in axis_sizes(slot.fields(), wanted.inputs).items()]
        styles = [f"{t}: {s}" for t, s in d.chosen.items() if t.split()[0] in slot.parameters]
        yield Vector(
            slot=slot.name,
            inputs=inputs,
            expected=plain(wanted.expected),
            tolerance=tolerance,
            edge="; ".join(shape + styles),
        )


def _tolerance(wanted: Standard) -> float | None:
    """None where one number cannot say which answers are right."""
    if wanted.slot.name == "bayes_rule":
        actions = wanted.inputs["loss"].shape[1]
        right = sum(~wanted.wrong_points(0 * wanted.expected + a) for a in range(actions))
        return 0.0 if np.all(right == 1) else None
    if np.isinf(wanted.expected).any():
        return 0.0
    tolerance = float(wanted.tolerance(wanted.expected))
    return float(f"{tolerance * 1.05:.1e}") if np.isfinite(tolerance) else None
