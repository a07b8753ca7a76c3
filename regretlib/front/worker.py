"""One child process, as its supervisor sees it."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any

import msgspec

from ..targets.faults import Fault, FaultKind, printable
from ..targets.journal import Journal
from ..targets.program import how_it_ended
from .messages import Ended, Event, Job, Started

MOST_OUTPUT = 2**25
"""Bytes that one call may print."""

# Once its input closes, this kills the child's whole process group. That happens however the
# supervisor ends, and needs nothing from a child that hangs in C.
_REAPER = 'read line; rm -rf -- "$1"; kill -s KILL 0'

_decode = msgspec.json.Decoder(Event).decode


class Worker:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.law: str | None = None
        self.ended = False
        self._scratch = tempfile.TemporaryDirectory(prefix="regretlib-", ignore_cleanup_errors=True)
        scratch = Path(self._scratch.name)
        (scratch / "job").write_bytes(msgspec.json.encode(job))
        self._events = (scratch / "events").open("w+b")
        self.journal = Journal(scratch / "journal", create=True)
        self._reaper = subprocess.Popen(
            ["/bin/sh", "-c", _REAPER, "sh", str(scratch)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        # Idle BLAS threads spin, and workers with a thread for every core slow each other down.
        threads = {"OMP_NUM_THREADS" if job.settings.workers > 1 else "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            # -P: a module in the user's folder must not shadow one that the gate needs.
            [sys.executable, "-P", "-m", "regretlib.front.child", str(scratch)],
            cwd=job.folder,
            env=threads | os.environ,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            process_group=self._reaper.pid,
        )
        self._unread = b""
        self._tail: deque[bytes] = deque(maxlen=2)
        self._flooded = False
        self._seen = (self.journal.position(), time.monotonic())
        self._listener = threading.Thread(
            target=self._drain, args=[self._process.stdout], daemon=True
        )
        self._listener.start()

    def _drain(self, output: Any) -> None:
        call, printed = 0, 0
        with output:
            while chunk := output.read1(2**16):
                self._tail.append(chunk)
                position = self.journal.position()
                printed = len(chunk) + printed * (position.calls == call and position.running)
                call = position.calls
                if printed > MOST_OUTPUT:
                    self._flooded = True
                    self._process.kill()
                    return

    def news(self) -> list[Event]:
        *lines, self._unread = (self._unread + self._events.read()).split(b"\n")
        events: list[Event] = [_decode(line) for line in lines]
        for event in events:
            self.ended |= isinstance(event, Ended)
            self.law = event.law if isinstance(event, Started) else self.law
        return events

    def trouble(self) -> tuple[FaultKind, str] | None:
        """Why the child cannot go on, if it cannot. It is dead once this says so."""
        position, now = self.journal.position(), time.monotonic()
        if position != self._seen[0]:
            self._seen = (position, now)
        if (status := self._process.poll()) is not None:
            self._listener.join(0.1)
            if self._flooded:
                return "crash", f"printed more than {MOST_OUTPUT >> 20} MiB in one call"
            tail = b"".join(self._tail.copy())[-200:].decode(errors="replace").strip()
            said = f"; its output ends '{printable(tail)}'" if tail else ""
            return "crash", f"the process {how_it_ended(status)}{said}"
        if position.running and now - self._seen[1] > (timeout := self.job.settings.timeout):
            self._process.kill()
            self._process.wait()
            return "timeout", f"did not return within {timeout:g} s"
        return None

    def fault(self, kind: FaultKind, message: str) -> Fault | None:
        call = self.journal.last_call()
        return Fault(call[0], kind, call[1], message) if call else None

    def close(self) -> None:
        self._process.kill()
        self._reaper.communicate()
        self._process.wait()
        self._events.close()
        self._scratch.cleanup()
