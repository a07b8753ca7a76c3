"""Writes to the terminal, or plainly to whatever stands in for it."""

import os
import sys
import time

from ..gate.records import Report
from ..targets.faults import printable
from .tally import Tally, exit_status
from .text import count, failure_lines, stale_expectations, summary_lines

_RED, _GREEN = 31, 32


def _is_terminal() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def _coloured(text: str, colour: int) -> str:
    plain = os.environ.get("NO_COLOR") or not _is_terminal()
    return text if plain else f"\x1b[1;{colour}m{text}\x1b[0m"


def say(text: str, end: str = "\n") -> None:
    try:
        print(text, end=end, flush=True)
    except BrokenPipeError:  # as in `| head`; the exit status must still be the verdict
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def show_error(message: str) -> None:
    lines = [printable(line, 2000) for line in message.splitlines()]
    print("regretlib: " + "\n".join(lines), file=sys.stderr)


def show(report: Report, seconds: float) -> None:
    for failure in report.failures:
        title, *details = failure_lines(failure)
        say("\n".join([_coloured(title, _RED), *details, ""]))
    for law in stale_expectations(report):
        say(_coloured(f"FAILED {law.id}: {printable(law.reason or '')}\n", _RED))
    if report.slots:
        say("\n".join(summary_lines(report)))
    if report.error:
        show_error(report.error)
    failed = sum(law.status == "failed" for law in report.laws)
    if exit_status(report) != 2:
        verdict = "PASSED" if report.passed else f"FAILED: {count(failed, 'failure')}"
        say(_coloured(verdict, _GREEN if report.passed else _RED) + f" in {seconds:.1f} s")


class Progress:
    """Time, calls a second and findings: one live line, or a plain line now and then."""

    def __init__(self, tally: Tally, seconds: float) -> None:
        self.tally, self.seconds = tally, seconds
        self.live = _is_terminal()
        self._shown_at, self._findings = 0.0, 0

    def update(self, calls: int) -> None:
        if (deadline := self.tally.loaded.deadline) is None:
            return
        elapsed, findings = time.monotonic() - deadline + self.seconds, len(self.tally.failures())
        pause = 0.2 if self.live else min(max(self._shown_at, 1), 30)
        if elapsed > self._shown_at + pause or findings > self._findings:
            self._shown_at, self._findings = elapsed, findings
            line = f"{elapsed:.0f} of {self.seconds:g} s, {calls:,} calls, "
            line += f"{calls / elapsed:,.0f} calls/s, {count(findings, 'finding')}"
            say(f"\r{line}\x1b[K" if self.live else line, end="" if self.live else "\n")

    def finish(self) -> None:
        if self.live:
            say("\r\x1b[K", end="")
