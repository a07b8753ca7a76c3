"""`-k`, by pytest's own rules: it collects `test` below, once for each law."""

import os
from pathlib import Path
from typing import Any
from unittest import mock

import pytest

from regretlib.gate.law import Law
from regretlib.targets.settings import UsageError


def test(law: Law) -> None:
    """Collected to be selected, never run."""


class _Selector:
    def __init__(self, laws: list[Law]) -> None:
        self.laws = laws

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        metafunc.parametrize("law", self.laws, ids=lambda law: " ".join((law.id, *law.slots)))

    def pytest_collection_finish(self, session: Any) -> None:
        self.laws = [item.callspec.params["law"] for item in session.items]


def select(laws: list[Law], expression: str) -> list[Law]:
    """The laws whose id or slots match."""
    here = str(Path(__file__).parent)
    isolated = ["-c", os.devnull, "--rootdir", here, "--noconftest", "-p", "no:cacheprovider"]
    arguments = [__file__, "--collect-only", "--import-mode=importlib", "--assert=plain", *isolated]
    quiet = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTEST_PLUGINS": ""}
    selector = _Selector(laws)
    with mock.patch.dict(os.environ, quiet):
        status = pytest.main([*arguments, f"-k={expression}"], plugins=[selector])
    if status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED):
        raise UsageError(f"-k {expression!r} is not an expression such as 'risk and not stateless'")
    return selector.laws
