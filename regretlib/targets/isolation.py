"""Asks whether a call kills its process, at the price of a fork and not of this process."""

import os
import resource
from collections.abc import Callable
from typing import Any

from .binding import CallFailed

_SURVIVED = 77


def only_crashes(function: Callable[..., Any]) -> Callable[..., None]:
    """A function that crashes where `function` does, and declines every other input."""

    def call(*values: Any, **keywords: Any) -> None:
        if (pid := os.fork()) == 0:
            try:
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                function(*values, **keywords)
            finally:
                os._exit(_SURVIVED)
        if os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == _SURVIVED:
            raise NotImplementedError
        raise CallFailed("crash", "killed its process")

    return call
