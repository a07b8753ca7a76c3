"""The cases of one run: the same for the same seed, and never all in memory at once."""

from collections.abc import Iterator
from itertools import chain, count

from hypothesis import HealthCheck, Phase, Verbosity, given, seed, settings

from ..judging.limits import Limits
from ..reference.fields import Case, cells
from . import drawn, sizes
from .dealer import Dealer
from .families import WORST_CASES, Family

BATCH = 400
_DEALT_PER_DRAWN = 100

# Every setting is spelt out, so that neither CI nor the user's profile changes the cases.
QUIET = settings(
    settings.get_profile("default"),
    backend="hypothesis",
    database=None,
    deadline=None,
    derandomize=False,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    verbosity=Verbosity.quiet,
)


class Supply:
    def __init__(self, seed: int | str, batch: int = BATCH) -> None:
        self.seed, self.batch = seed, batch
        self._first_batches: dict[tuple[Family, Limits], list[Case]] = {}
        self._climbed: tuple[Family, Limits] | None = None
        self._first_ladder: dict[int, Case] = {}

    def dealer(self, purpose: str, limits: Limits) -> Dealer:
        return Dealer(f"{self.seed} {purpose}", limits)

    def small(self, family: Family, limits: Limits, wanted: int, offset: int = 0) -> Iterator[Case]:
        """`wanted` small cases. Each batch starts with its smallest."""
        if (family, limits) not in self._first_batches:
            self._first_batches[family, limits] = self._batch(family, limits, 0)
        later = (self._batch(family, limits, number) for number in count(1))
        for batch in chain([self._first_batches[family, limits]], later):
            if wanted <= len(batch):
                stride = len(batch) // wanted
                yield from (
                    batch[i * len(batch) // wanted + offset % stride] for i in range(wanted)
                )
                return
            yield from batch
            wanted -= len(batch)

    def _batch(self, family: Family, limits: Limits, number: int) -> list[Case]:
        d = self.dealer(f"{family.name} {number}", limits)
        if family is WORST_CASES:  # costly to build, and beyond what a strategy would draw
            return [family.deal(d, {}) for _ in range(1 + self.batch // 10)]
        batch = [family.deal(d, sizes.small(d, family.axes)) for _ in range(self.batch)]

        @seed(d.random.getrandbits(64))
        @settings(QUIET, max_examples=1 + self.batch // _DEALT_PER_DRAWN)
        @given(drawn.cases(dict(family.fields), limits))
        def collect(case: Case) -> None:
            batch.append(case)

        collect()
        return sorted(batch, key=cells)

    def ladder(self, family: Family, limits: Limits, number: int = 0) -> Iterator[Case]:
        """Ever larger cases. The first ladder of the latest family is kept for its other slots."""
        if self._climbed != (family, limits):
            self._climbed, self._first_ladder = (family, limits), {}
            self._climber = self.dealer(f"{family.name} ladder 0", limits)
            self._rungs = sizes.ladder(self._climber, family.axes)
        if number:
            d = self.dealer(f"{family.name} ladder {number}", limits)
            yield from (_deal(family, d, rung) for rung in sizes.ladder(d, family.axes, number))
            return
        for index, rung in enumerate(self._rungs):
            if index not in self._first_ladder:
                self._first_ladder[index] = _deal(family, self._climber, rung)
            yield self._first_ladder[index]


def _deal(family: Family, d: Dealer, rung: sizes.Rung) -> Case:
    d.mood = rung.mood
    return family.deal(d, rung.sizes)
