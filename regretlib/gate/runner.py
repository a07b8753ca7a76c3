"""Runs laws against a loaded target."""

import time
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from ..cases.supply import BATCH, Supply
from ..judging.exact import precise
from ..reference.fields import Case, axis_sizes
from ..targets.binding import Binding
from ..targets.faults import Declined, Fault, Undecided
from .diagnosis import diagnose
from .failures import add_witness, record
from .law import Law
from .probe import Probe
from .records import Failure, LawResult, Outcome, plain
from .shrinking import fault_on, shrink

EXAMPLES = 100
"""The least budget that reaches the whole range."""
_EXAMPLES_PER_CLIMB = 130
SLOW_SECONDS = 0.5
_MEDIUM_POINTS = 2500


def default_examples(slots: int) -> int:
    """A target with few slots is searched more deeply in the time that it leaves."""
    return EXAMPLES * max(1, min(4, 8 // slots))


def obstacle(law: Law, bindings: dict[str, Binding]) -> str | None:
    """Why a law does not apply to a target, if it does not."""
    if missing := [slot for slot in law.slots if slot not in bindings]:
        return f"needs {', '.join(missing)}"
    used = [bindings[slot] for slot in law.slots]
    if len({b.conventions.precision for b in used}) > 1:
        return "its slots differ in precision"
    if len({b.conventions.ties for b in used if b.slot.uses_ties}) > 1:
        return "its slots differ in ties"
    return None


@contextmanager
def judging() -> Iterator[None]:
    with precise(), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


@dataclass
class Runner:
    bindings: dict[str, Binding]
    supply: Supply
    examples: int
    stored: dict[str, list[Case]] = field(default_factory=dict)
    """Inputs of earlier findings, by slot. They are tried first."""
    on_fault: Callable[[Failure], None] = lambda failure: None
    """Hears of a fault before it is shrunk, since shrinking may not survive the target."""
    deadline: float = float("inf")
    shrinks: bool = True

    def run(self, law: Law) -> Outcome:
        return self.run_with(law, lambda trial: trial.over(self._cases(law, trial)))

    def run_with(self, law: Law, search: Callable[["Trial"], None]) -> Outcome:
        bindings = {slot: self.bindings[slot] for slot in law.slots}
        dealer = self.supply.dealer(law.id, bindings[law.slots[0]].limits)
        trial = Trial(Probe(law, bindings, dealer), self.deadline)
        for binding in bindings.values():
            binding.calls = binding.declined = binding.rows_left_out = 0
        result, failure = trial.result, None
        with judging():
            try:
                search(trial)
            except Fault as fault:
                result.status, result.cases = "failed", result.cases + 1
                failure = self._explain(law, fault)
        if ratios := trial.probe.ratios:
            result.ratio_to_sharp = plain(ratios[0]), plain(ratios[1])
        result.declined = sum(b.declined for b in bindings.values())
        result.rows_left_out = sum(b.rows_left_out for b in bindings.values())
        return Outcome(result, sum(b.calls for b in bindings.values()), failure)

    def _cases(self, law: Law, trial: "Trial") -> Iterator[Case]:
        binding = self.bindings[law.slots[0]]
        wanted = max(1, round(law.share * self.examples))
        offset = zlib.crc32(law.id.encode())  # so that laws see different cases
        small = chain.from_iterable(
            self.supply.small(family, binding.limits, wanted, offset)
            for family in law.families or [binding.family]
        )
        if law.families:
            yield from small
            return
        if law.reach != "small":
            yield from self.stored.get(binding.slot.name, ())
        yield from _distinct(map(binding.slot.inputs, small))
        if law.reach == "full":
            for number in range(max(1, self.examples // _EXAMPLES_PER_CLIMB)):
                if not trial.result.slow:
                    yield from self._climb(binding, number, trial.result)
        elif law.reach == "medium" and self.examples >= EXAMPLES:
            yield from self._some_medium(binding, offset)

    def _some_medium(self, binding: Binding, offset: int) -> Iterator[Case]:
        for index, case in enumerate(self.supply.ladder(binding.family, binding.limits), offset):
            inputs = binding.slot.inputs(case)
            points = axis_sizes(binding.fields, inputs)["points"]
            if points > _MEDIUM_POINTS or binding.seconds > SLOW_SECONDS / 3:
                return
            # The long cases are few, and the only ones past what a cache key may sample.
            one_in = (10 if points > 1000 else 60) * EXAMPLES
            if index * self.examples % one_in < self.examples:
                yield inputs

    def _climb(self, binding: Binding, number: int, result: LawResult) -> Iterator[Case]:
        for case in self.supply.ladder(binding.family, binding.limits, number):
            inputs, judged = binding.slot.inputs(case), result.cases
            yield inputs
            if result.cases > judged:
                reached = result.reached = result.reached or {}
                for axis, size in axis_sizes(binding.fields, inputs).items():
                    reached[axis] = max(size, reached.get(axis, 0))
            if binding.seconds > SLOW_SECONDS:
                yield inputs  # once may have been a pause of the machine
                if binding.seconds > SLOW_SECONDS:
                    result.slow = True
                    return

    def _explain(self, law: Law, fault: Fault) -> Failure:
        binding = self.bindings[fault.slot]

        def recorded() -> Failure:
            return record(law.id, fault, binding.origin, binding.conventions)

        self.on_fault(recorded())
        if fault.kind == "state" or (fault.kind == "law" and fault.tolerance is None):
            return recorded()
        if fault_on(binding, fault.inputs) is None:
            fault.kind = "crash" if fault.kind == "crash" else "state"
            fault.message += ", but not when called again"
            return recorded()
        if self.shrinks:
            fault = shrink(binding, fault, self.supply.small(binding.family, binding.limits, BATCH))
        failure = recorded()
        add_witness(failure, fault, binding.conventions.ties)
        self.on_fault(failure)
        if self.shrinks:
            failure.diagnosis = diagnose(binding, fault, self.supply)
        return failure


class Trial:
    """Tries one law on cases, and keeps count."""

    def __init__(self, probe: Probe, deadline: float) -> None:
        self.probe, self.deadline = probe, deadline
        self.result = LawResult(id=probe.law.id, status="passed", cases=0)

    def attempt(self, case: Case) -> None:
        with suppress(Declined, Undecided):
            self.probe.check(case)
            self.result.cases += 1

    def over(self, cases: Iterable[Case]) -> None:
        for case in cases:
            self.attempt(case)
            if self.result.cases and time.monotonic() > self.deadline:
                return


def _distinct(cases: Iterable[Case]) -> Iterator[Case]:
    seen: set[int] = set()
    for case in cases:
        key = hash(tuple(v if type(v) is float else (v.shape, v.tobytes()) for v in case.values()))
        if key not in seen:
            if len(seen) < 10_000:
                seen.add(key)
            yield case
