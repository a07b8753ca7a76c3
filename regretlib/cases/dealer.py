"""Seeded choices that are dealt like cards, so that every option comes up in every run."""

import math
import random
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..judging.limits import Limits
from ..reference.fields import Kind
from ..reference.formulas import Array

T = TypeVar("T")
Shape: TypeAlias = int | tuple[int, ...]
Styles: TypeAlias = Mapping[str, Callable[..., Any]]
"""Ways to build a value, by name. Each is called with the dealer first."""

# Shares of the way from 1 to the least allowed value, on a log scale. Guards sit at the far end.
_DEPTHS = (1, 0.96, 0.94, 0.9, 0.86, 0.82, 0.75, 0.68, 0.61, 0.55, 0.48, 0.41, 0.34, 0.26, 0.15)


class Dealer:
    def __init__(self, seed: str, limits: Limits) -> None:
        self.limits = limits
        self.random = random.Random(seed)
        self.numpy = np.random.default_rng(self.random.getrandbits(64))
        self.mood: Collection[str] = ()
        """Styles to use wherever they are on offer, in place of a dealt one."""
        self.chosen: dict[str, str] = {}
        """The latest case's styles. A topic's first word is the argument that it shapes."""
        self._focus = 0.0
        self._decks: dict[str, list[Any]] = {}

    def deal(self, topic: str, options: Collection[T]) -> T:
        """No option of a topic repeats until all have been dealt."""
        deck: list[T] = self._decks.setdefault(topic, [])
        if not deck:
            deck.extend(options)
            self.random.shuffle(deck)
        return deck.pop()

    def style(self, topic: str, styles: Styles, *arguments: Any) -> Any:
        name = next((name for name in self.mood if name in styles), None)
        name = self.chosen[topic] = name or self.deal(topic, styles)
        return styles[name](self, *arguments)

    def uniform(self, shape: Shape) -> Array:
        return self.numpy.random(shape)

    def below(self, count: int, shape: Shape) -> Array:
        return (self.uniform(shape) * count).astype(np.int64)

    def among(self, values: Sequence[float] | Array, shape: Shape) -> Array:
        return np.asarray(values).take(self.below(len(values), shape))

    def signs(self, shape: Shape) -> Array:
        return self.among((-1, 1), shape)

    def log_uniform(self, low: float, high: float, shape: Shape) -> Array:
        return low * np.exp(self.uniform(shape) * math.log(high / low))

    def anywhere(self, kind: Kind, shape: Shape) -> Array:
        return self.log_uniform(*self.limits.ranges[kind], shape)

    def small(self, topic: str) -> float:
        """A scale between the least probability and about a hundredth."""
        return float(self.limits.ranges["mass"][0] ** self.deal(f"small {topic}", _DEPTHS))

    def scale(self, topic: str, kind: Kind) -> float:
        """A size from each part of the kind's range in turn, the ends included."""
        low, high = self.limits.ranges[kind]
        step = self.deal(f"scale {topic}", range(-1, 9))
        return float(low * (high / low) ** min(max((step + self.random.random()) / 8, 0), 1))

    def near(self, topic: str, value: float) -> float:
        """Just off `value`, by as little as one rounding."""
        side, touching = self.deal(f"near {topic}", [(s, t) for s in (-1, 1) for t in (0, 0, 1)])
        return value * (1 + side * (2 * self.limits.roundoff if touching else self.small(topic)))

    def begin_case(self) -> None:
        self.chosen = {}
        focus = 1 if "last" in self.mood else self.deal("focus", (0, 1, 1, None, None))
        self._focus = self.random.random() if focus is None else focus

    def spot(self, size: int) -> int:
        """A position. Those of one case mostly agree, so that edges meet at one point."""
        astray = not self.mood and self.random.random() < 0.25
        return min(int(size * (self.random.random() if astray else self._focus)), size - 1)
