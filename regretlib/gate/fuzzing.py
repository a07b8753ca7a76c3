"""A long search: fresh built cases for every law, and coverage guidance for every slot."""

import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from ..cases.supply import Supply
from .guidance import guide
from .law import Law
from .records import Outcome
from .runner import EXAMPLES, Runner

_GUIDED_SECONDS = 15.0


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
            search = partial(guide, corpus=corpus, seconds=seconds / len(guided))
            each_open(guided, partial(runner.run_with, search=search))
