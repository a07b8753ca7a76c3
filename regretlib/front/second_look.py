"""What a fresh process can add to a failure that the one which met it could not."""

from msgspec.structs import replace

from ..gate.records import Failure
from .files import as_stored
from .messages import Job, Mode
from .supervisor import supervise
from .tally import Tally


def look_again(job: Job, tally: Tally) -> None:
    failures = [failure for failure in tally.failures() if as_stored(failure).law is None]
    if wrong := [f for f in failures if f.kind in ("value", "law", "exception", "shape")]:
        _expose_kept_state(wrong, _afresh("replay", job, wrong))
    # A program is restarted for each attempt, so its crashes are shrunk already.
    died = [f for f in failures if f.kind == "crash" and f.message.startswith("the process")]
    if died:
        _adopt_smaller_inputs(died, _afresh("shrink crashes", job, died))


def _afresh(mode: Mode, job: Job, failures: list[Failure]) -> Tally:
    settings = replace(job.settings, workers=1, expected_failures={})
    stored = [as_stored(failure) for failure in failures]
    fresh = Tally(settings, [])
    supervise(Job(mode=mode, settings=settings, folder=job.folder, stored=stored), fresh)
    return fresh


def _expose_kept_state(failures: list[Failure], fresh: Tally) -> None:
    results = zip(fresh.loaded.laws, fresh.laws(), strict=True)
    cleared = {law.slots[0] for law, result in results if result.status == "passed"}
    for failure in failures:
        if failure.slot in cleared:
            failure.kind, failure.diagnosis = "state", None
            failure.message += " after other calls, but is right in a fresh process: it keeps state"


def _adopt_smaller_inputs(failures: list[Failure], fresh: Tally) -> None:
    for failure in failures:
        if (smaller := fresh.faults().get(failure.slot)) and smaller.kind == "crash":
            failure.inputs, failure.expected = smaller.inputs, smaller.expected
            failure.call = smaller.call
