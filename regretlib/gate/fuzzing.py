"""A long search: fresh built cases for every law, and coverage guidance for every slot."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

from hypothesis import Phase, given, settings
from hypothesis.database import DirectoryBasedExampleDatabase

from ..cases import drawn
from ..cases.supply import QUIET, Supply
from ..reference.fields import Case
from ..targets.faults import Fault
from .law import Law
from .records import Outcome
from .runner import EXAMPLES, Runner, Trial

_GUIDED_SECONDS = 12.0


class _Stop(BaseException):
    """Leaves Hypothesis at once, without its shrinking."""


def campaign(
    runner: Runner,
    laws: list[Law],
    corpus: Path | None,
    perform: Callable[[Law, Callable[[], Outcome]], bool],
) -> None:
    """Search until the runner's deadline. `perform` runs a law, and says if it is still open.

    With no corpus folder there is no guidance: a program's branches cannot be seen.
    """
    seed, examples = runner.supply.seed, runner.examples
    # A short first pass reaches every law, however little time there is.
    runner.supply, runner.examples = Supply(seed, batch=30), 4
    laws = [law for law in laws if perform(law, partial(runner.run, law))]
    runner.stored, runner.examples = {}, max(examples, EXAMPLES)

    def each_open(chosen: list[Law], step: Callable[[Law], Outcome]) -> None:
        for law in chosen:
            if time.monotonic() < runner.deadline and not perform(law, partial(step, law)):
                laws.remove(law)

    for turn in count():
        started = time.monotonic()
        if not laws or started > runner.deadline:
            return
        runner.supply = Supply(f"{seed} turn {turn}")
        each_open(list(laws), runner.run)
        if corpus and (guided := [law for law in laws if law.reach == "full"]):
            now = time.monotonic()
            seconds = min(max(_GUIDED_SECONDS, 2 * (now - started)), runner.deadline - now)
            search = partial(_guide, corpus=corpus, seconds=seconds / len(guided))
            each_open(guided, partial(runner.run_with, search=search))


def _guide(trial: Trial, corpus: Path, seconds: float) -> None:
    (binding,) = trial.probe.bindings.values()
    until = min(time.monotonic() + seconds, trial.deadline)
    folder = corpus / f"{binding.slot.name}-{binding.limits.precision}"
    faults: list[Fault] = []

    @settings(
        QUIET,
        backend="hypofuzz",
        database=DirectoryBasedExampleDatabase(folder),
        max_examples=10**9,
        phases=[Phase.generate],
    )
    @given(drawn.cases(binding.fields, binding.limits, most_points=24))
    def search(case: Case) -> None:
        try:
            trial.attempt(case)
        except Fault as fault:
            faults.append(fault)
        if faults or time.monotonic() > until:
            raise _Stop

    with suppress(_Stop):
        search()
    if faults:
        raise faults[0]
