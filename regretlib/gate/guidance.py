"""Coverage-guided search of one slot, by Hypothesis's fuzzing backend.

The backend traces all that runs in a test, and keeps an input for each set of branches. The
gate's own branches would swamp the target's, so the test only makes the call. The judging is done
between tests, in an observation callback.
"""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from hypothesis import ObservabilityConfig, given, settings
from hypothesis import strategies as st
from hypothesis.database import DirectoryBasedExampleDatabase

from ..cases.coded import CODES, Codebook, literals
from ..cases.edits import without_weights
from ..cases.supply import QUIET
from ..reference.fields import Case
from ..reference.formulas import Array
from ..targets.faults import Declined, Fault
from .runner import Trial

_NEIGHBOURS = 6  # untraced calls are so much cheaper that each traced one gets a few

# Hypothesis favours small integers, but draws bytes evenly.
_CODE = st.binary(min_size=2, max_size=2)


class _OutOfTime(BaseException):
    """Leaves Hypothesis at once."""


def guide(trial: Trial, corpus: Path, seconds: float) -> None:
    """Raises the first Fault that it finds."""
    search = _Search(trial, min(time.monotonic() + seconds, trial.deadline))
    binding = search.binding
    folder = corpus / f"{binding.slot.name}-{binding.limits.precision}"

    @st.composite
    def drawn(draw: st.DrawFn) -> None:
        search.draw(draw)  # whatever a strategy returns, the backend spends long printing

    @settings(
        QUIET,
        backend="hypofuzz",
        database=DirectoryBasedExampleDatabase(folder),
        max_examples=10**9,
        observability=ObservabilityConfig(coverage=False, callbacks=(search.judge,)),
    )
    @given(drawn())
    def test(_: None) -> None:
        search.call()

    with suppress(_OutOfTime):
        test()
    if search.fault:
        raise search.fault


class _Search:
    def __init__(self, trial: Trial, until: float) -> None:
        self.trial, self.until = trial, until
        (self.binding,) = trial.probe.bindings.values()
        written = literals(self.binding.function)
        self.book = Codebook(self.binding.family, self.binding.fields, self.binding.limits, written)
        self.random = trial.probe.dealer.numpy
        self.fault: Fault | None = None
        self.case: Case | None = None

    def draw(self, draw: st.DrawFn) -> None:
        self.shape = self.book.shape([int.from_bytes(draw(_CODE)) for _ in self.book.axes])
        self.weighted = "sample_weight" not in self.book.fields or draw(st.booleans())
        codes = [draw(_CODE) for _ in range(self.book.codes_needed(self.shape))]
        self.codes = np.frombuffer(b"".join(codes), ">u2")

    def _decoded(self, codes: Array) -> Case:
        case = self.book.decode(self.shape, codes)
        return case if self.weighted else without_weights(case)

    def call(self) -> None:
        self.case = self._decoded(self.codes)
        try:
            self.binding.call(self.case)
            self.binding.calls -= 1  # this answer is not judged
        except Declined:
            self.binding.declined -= 1
        except Fault as fault:
            # Only rows that are finite by themselves count against a mean loss.
            self.fault = fault if self.binding.slot.name != "mean_loss" else None

    def judge(self, observation: Any) -> None:
        case, self.case = self.case, None
        if case is not None and self.fault is None:
            try:
                self.trial.attempt(case)
                for place in self.random.integers(len(self.codes), size=_NEIGHBOURS):
                    codes = self.codes.copy()
                    codes[place] = self.random.integers(CODES)
                    self.trial.attempt(self._decoded(codes))
            except Fault as fault:
                self.fault = fault
        if self.fault or time.monotonic() > self.until:
            raise _OutOfTime
