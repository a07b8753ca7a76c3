"""Runs a job in child processes, and outlives whatever the target does to them."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from ..gate.failures import record
from ..targets.faults import FaultKind
from .messages import Ended, Job
from .tally import Tally
from .worker import Worker

_POLL_SECONDS = 0.01


def supervise(job: Job, tally: Tally, watch: Callable[[int], None] = lambda calls: None) -> None:
    """`watch` is called at every poll, with the number of calls begun so far."""
    workers: list[Worker] = []
    earlier_calls = 0
    try:
        workers.extend(Worker(replace(job, worker=n)) for n in range(job.settings.workers))
        while workers and not tally.error and not _nothing_left(job, tally):
            time.sleep(_POLL_SECONDS)
            for worker in list(workers):
                trouble = worker.trouble()  # before the news, so that no last word is missed
                _take_news(worker, tally)
                if trouble and not worker.ended:
                    _blame(worker, tally, *trouble)
                if trouble or worker.ended:
                    earlier_calls += worker.journal.position().calls
                    workers.remove(worker)
                    worker.close()
                    if not (worker.ended or tally.error or _nothing_left(job, tally)):
                        workers.append(Worker(_remainder(worker.job, tally)))
            watch(earlier_calls + sum(worker.journal.position().calls for worker in workers))
    finally:
        for worker in workers:
            _take_news(worker, tally)
            worker.close()


def _take_news(worker: Worker, tally: Tally) -> None:
    for event in worker.news():
        tally.add(event, worker.job.worker)


def _blame(worker: Worker, tally: Tally, kind: FaultKind, message: str) -> None:
    fault = worker.fault(kind, message)
    if fault is None or worker.law is None:
        tally.add(Ended(f"cannot load the target: {message}"))
    else:
        tally.add_death(
            record(worker.law, fault, *tally.loaded.slots[fault.slot]), worker.job.worker
        )


def _nothing_left(job: Job, tally: Tally) -> bool:
    faults = tally.faults()
    if not tally.are_final(faults.values()):  # one is still being shrunk or diagnosed
        return False
    if job.stop_at_first and tally.failures():
        return True
    # Workers of a check may yet report an earlier law. Those of a campaign only repeat each other.
    alone = job.mode == "fuzz" or job.settings.workers == 1
    return alone and bool(faults) and len(faults) == len(tally.loaded.slots)


def _remainder(job: Job, tally: Tally) -> Job:
    finished, faulty = tuple(tally.results), tuple(tally.faults())
    return replace(job, deadline=tally.loaded.deadline, finished=finished, faulty=faulty)
