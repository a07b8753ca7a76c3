"""The laws as tests in your own pytest run.

from regretlib.testing import law_tests

test_laws = law_tests("mypackage.metrics")
"""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest

from .cases.families import Rows
from .front.config import configure
from .front.files import read_findings
from .front.messages import Finished
from .front.planning import prepare
from .front.tally import Tally
from .front.text import failure_lines, summary_lines
from .gate.law import Law, all_laws
from .judging.limits import Precision
from .targets.loading import load
from .targets.settings import Ties, UsageError

__all__ = ["law_tests"]


def law_tests(
    target: object = None,
    *,
    ties: Ties | None = None,
    precision: Precision | None = None,
    rows: Rows | None = None,
    require: Sequence[str] | None = None,
    examples: int | None = None,
    seed: int | None = None,
) -> Callable[..., None]:
    """A test function with one test for each law that applies. Give it a name that starts `test`.

    `target` is a module or object, or its name as on the command line. Whatever is left out comes
    from `[tool.regretlib]` in the pyproject.toml above the calling file.
    """
    caller = Path(inspect.stack(0)[1].filename).absolute().parent
    name, holder = (target, None) if isinstance(target, str) else (None, target)
    chosen: dict[str, Any] = {"target": name, "ties": ties, "precision": precision, "rows": rows}
    chosen |= {"require": require, "examples": examples, "seed": seed}
    try:
        project = configure(caller, chosen, elsewhere=holder is not None)
        loaded_target = load(project.settings, project.root, holder)
        stored = read_findings(project.findings)
    except UsageError as error:
        return _failing(str(error))
    laws = all_laws()
    runner, loaded = prepare(loaded_target, project.settings, stored, list(laws.values()))
    tally = Tally(project.settings, project.notes)
    tally.add(loaded)
    summary = _Summary(tally)

    @pytest.mark.parametrize(
        "law", [laws[plan.id] for plan in loaded.laws if not plan.obstacle], ids=lambda law: law.id
    )
    def test_law(law: Law, request: pytest.FixtureRequest) -> None:
        if not request.config.pluginmanager.is_registered(summary):
            request.config.pluginmanager.register(summary)
            if loaded_target.program:
                request.config.add_cleanup(loaded_target.program.close)
        if faulty := ", ".join(slot for slot in tally.faults() if slot in law.slots):
            failures = [failure for failure in tally.failures() if failure.law == law.id]
            if not failures:  # a rerun of the test that failed must fail again
                pytest.skip(f"relies on {faulty}, which failed")
        else:
            tally.add(Finished(runner.run(law)))
        _conclude(law, tally)

    return test_law


def _conclude(law: Law, tally: Tally) -> None:
    result = tally.result(law.id)
    reason = result.reason or ""
    if result.status == "failed":
        lines = [line for f in tally.failures() if f.law == law.id for line in failure_lines(f)]
        pytest.fail("\n".join(lines) or f"{law.id} {reason}", pytrace=False)
    if result.status == "xfailed":
        pytest.xfail(reason)
    if result.status == "skipped" and law.reach == "full":
        pytest.fail(f"{law.slots[0]} was not checked: {law.id} {reason}", pytrace=False)
    if result.status == "skipped":
        pytest.skip(reason)


def _failing(message: str) -> Callable[[], None]:
    """An error at collection would stop the project's other tests from running."""

    def test_target() -> None:
        pytest.fail(f"regretlib: {message}", pytrace=False)

    return test_target


class _Summary:
    def __init__(self, tally: Tally) -> None:
        self.tally = tally

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("regretlib")
        for line in summary_lines(self.tally.report()):
            terminalreporter.line(line)
