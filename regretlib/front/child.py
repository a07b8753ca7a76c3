"""The supervised process: loads the target, runs the laws, and writes what happens as events."""

import gc
import math
import os
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from hypothesis.configuration import set_hypothesis_home_dir

from ..cases.supply import Supply
from ..gate.fuzzing import campaign
from ..gate.law import Law, all_laws
from ..gate.records import Failure, Outcome
from ..gate.runner import Runner, Trial, judging
from ..targets.binding import Binding
from ..targets.faults import Declined, Fault
from ..targets.isolation import only_crashes
from ..targets.journal import Journal
from ..targets.loading import load
from ..targets.settings import UsageError
from .messages import Curve, Ended, Event, Finished, Found, Job, Started
from .planning import prepare


class _Child:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self.job = msgspec.json.decode((scratch / "job").read_bytes(), type=Job)
        self.events = (scratch / "events").open("ab")
        self.faulty = set(self.job.faulty)
        self.replays = self.job.mode in ("replay", "shrink crashes")
        self.stopped = False
        self.pid = os.getpid()

    def emit(self, event: Event) -> None:
        if os.getpid() != self.pid:  # a fork by the target has no say
            os._exit(1)
        self.events.write(msgspec.json.encode(event) + b"\n")
        self.events.flush()

    def work(self) -> None:
        job = self.job
        laws = self._selected()
        # Bytecode from an edit within the same second could hide that edit from the next run.
        sys.dont_write_bytecode = True
        recorded = {e.slot: e.conventions for e in job.stored} if self.replays else {}
        target = load(job.settings, Path(job.folder), recorded=recorded)
        journal = Journal(self.scratch / "journal")
        for binding in target.bindings.values():
            binding.journal = journal
            if job.mode == "shrink crashes":
                binding.function = only_crashes(binding.function)
        self.runner, loaded = prepare(target, job.settings, job.stored, laws)
        self.runner.on_fault = lambda failure: self.emit(Found(failure))
        if job.mode == "fuzz":
            loaded.deadline = self.runner.deadline = job.deadline or time.monotonic() + job.seconds
        self.emit(loaded)
        gc.freeze()  # the collector need not keep walking all that was imported

        laws = [law for law, plan in zip(laws, loaded.laws, strict=True) if not plan.obstacle]
        if job.mode == "fuzz":
            self.runner.supply = Supply(f"{job.settings.seed} {job.worker} {len(job.faulty)}")
            campaign(self.runner, laws, None if target.program else Path(job.corpus), self.perform)
            return
        # Workers take turns down the laws, from the costliest to the cheapest.
        mine = sorted(laws, key=lambda law: -law.share)[job.worker :: job.settings.workers]
        self.runner.shrinks = job.mode != "replay"
        for law in laws:
            if law in mine and law.id not in job.finished:
                step = self._replay if self.replays else self.runner.run
                self.perform(law, partial(step, law))

    def _selected(self) -> list[Law]:
        laws = list(all_laws().values())
        if self.replays:
            slots = {(entry.slot,) for entry in self.job.stored}
            whole = [entry for entry in self.job.stored if entry.law]
            return [
                law
                for law in laws
                if (law.reach == "full" and law.slots in slots)
                or any(law.id in (entry.law, f"{entry.slot}-stateless") for entry in whole)
            ]
        if self.job.keyword is None:
            return laws
        from .selection import select  # pytest takes a while to import

        return select(laws, self.job.keyword)

    def _replay(self, law: Law) -> Outcome:
        slot = law.slots[0]
        if slot not in self.runner.stored:
            raise UsageError(f"the inputs for {slot} are outside the range that was chosen for it")
        if law.reach != "full" or any(entry.law == law.id for entry in self.job.stored):
            return self.runner.run(law)
        return self.runner.run_with(law, partial(Trial.over, cases=self.runner.stored[slot]))

    def perform(self, law: Law, step: Callable[[], Outcome]) -> bool:
        """Whether the law is still worth running."""
        if self.stopped or self.faulty.intersection(law.slots):
            return False
        self.emit(Started(law.id))
        outcome = step()
        if self.job.wants_curve and law.id == "claimed_bound-sound":
            self.emit(_curve(self.runner, outcome.failure))
        self.emit(Finished(outcome))
        if outcome.failure:
            self.faulty.add(outcome.failure.slot)
            expected = law.id in self.job.settings.expected_failures
            self.stopped = self.job.stop_at_first and not expected
        return not outcome.failure


def _curve(runner: Runner, failure: Failure | None) -> Curve:
    binding = runner.bindings["claimed_bound"]
    constants = failure.inputs if failure else {"C": 2.0, "alpha": 1.0, "p": 2.0, "delta": 0.01}
    least = max(min(constants["delta"] / 100 or 1, 1e-6), binding.limits.ranges["delta"][0])
    deltas = binding.limits.snap(np.geomspace(least, 1, 200).clip(least, 1)).tolist()
    with judging():
        return Curve(constants, deltas, [_claim(binding, constants | {"delta": d}) for d in deltas])


def _claim(binding: Binding, constants: dict[str, float]) -> float | None:
    try:
        claim: float = binding.call(constants)
    except (Fault, Declined):
        return None
    return claim if math.isfinite(claim) else None


def main() -> None:
    scratch = Path(sys.argv.pop())  # a target that parses arguments must not see ours
    set_hypothesis_home_dir(scratch / "hypothesis")
    child = _Child(scratch)
    try:
        child.work()
    except UsageError as error:
        child.emit(Ended(str(error)))
    except Exception:
        child.emit(Ended(f"regretlib itself failed:\n{traceback.format_exc()}"))
    else:
        child.emit(Ended())


if __name__ == "__main__":
    main()
