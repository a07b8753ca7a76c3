"""Merges the events of any number of children into one report and one verdict."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..gate.records import Failure, LawResult, Outcome, Report, plain
from ..targets.settings import Settings
from .messages import Curve, Ended, Event, Finished, Found, Loaded, Planned


class Tally:
    def __init__(self, settings: Settings, notes: list[str], exhaustive: bool = True) -> None:
        """Only an `exhaustive` run can show that an expected failure is gone."""
        self.settings, self.notes, self.exhaustive = settings, notes, exhaustive
        self.loaded = Loaded({}, [], [])
        self.results: dict[str, LawResult] = {}
        self.calls = 0
        self.curve: Curve | None = None
        self.error: str | None = None
        self._found: dict[tuple[str, int], Failure] = {}
        self._final: list[Failure] = []

    def add(self, event: Event, worker: int = 0) -> None:
        match event:
            case Loaded():
                self.loaded = event
            case Found(failure):
                self._found[failure.slot, worker] = failure
                if not self.exhaustive:  # a campaign may meet a known fault under any law
                    known = self.settings.expected_failures
                    own = [p.id for p in self.loaded.laws if p.slots == (failure.slot,)]
                    failure.law = next((law for law in own if law in known), failure.law)
            case Finished(outcome):
                self._count(outcome)
                if outcome.failure:
                    self.add(Found(outcome.failure), worker)
                    self._final.append(outcome.failure)
            case Curve():
                self.curve = event
            case Ended(error):
                self.error = self.error or error

    def _count(self, outcome: Outcome) -> None:
        self.calls += outcome.calls
        new = outcome.result
        total = self.results.setdefault(new.id, LawResult(id=new.id, status="passed", cases=0))
        total.cases += new.cases
        total.declined += new.declined
        total.rows_left_out += new.rows_left_out
        total.slow |= new.slow
        if new.reached:
            known = total.reached or {}
            total.reached = {a: max(size, known.get(a, 0)) for a, size in new.reached.items()}
        if new.ratio_to_sharp:
            ratios = [float(r) for r in (*new.ratio_to_sharp, *(total.ratio_to_sharp or ()))]
            total.ratio_to_sharp = plain(min(ratios)), plain(max(ratios))

    def add_death(self, failure: Failure, worker: int) -> None:
        """A fault that the worker had found at that slot stands: it died while shrinking it."""
        if (failure.slot, worker) not in self._found:
            self.add(Found(failure), worker)
        self._final.append(self._found[failure.slot, worker])

    def are_final(self, failures: Iterable[Failure]) -> bool:
        return all(any(failure is final for final in self._final) for failure in failures)

    def faults(self) -> dict[str, Failure]:
        """One for each faulty slot: that of the earliest law, whichever worker was first."""
        order = {law.id: index for index, law in enumerate(self.loaded.laws)}
        chosen: dict[str, Failure] = {}
        for failure in sorted(self._found.values(), key=lambda failure: order[failure.law]):
            chosen.setdefault(failure.slot, failure)
        return chosen

    def failures(self) -> list[Failure]:
        expected = self.settings.expected_failures
        return [failure for failure in self.faults().values() if failure.law not in expected]

    def laws(self) -> list[LawResult]:
        failed = {failure.law: failure.slot for failure in self.faults().values()}
        results: list[LawResult] = []
        faulty: set[str] = set()
        for law in self.loaded.laws:
            results.append(self._result(law, law.id in failed, faulty))
            faulty.update([failed[law.id]] if law.id in failed else [])
        return results

    def result(self, law_id: str) -> LawResult:
        """One law by itself, whatever became of the others."""
        plan = next(law for law in self.loaded.laws if law.id == law_id)
        return self._result(plan, any(f.law == law_id for f in self.faults().values()), set())

    def _result(self, law: Planned, failed: bool, faulty: set[str]) -> LawResult:
        nothing = LawResult(id=law.id, status="skipped", cases=0)
        result = self.results.get(law.id, nothing)
        excuse = self.settings.expected_failures.get(law.id)
        if failed:
            status = "xfailed" if excuse else "failed"
            return replace(result, status=status, reason=excuse, cases=max(result.cases, 1))
        if law.obstacle:
            return replace(nothing, reason=law.obstacle)
        if blocked := sorted(faulty.intersection(law.slots)):
            return replace(nothing, reason=f"relies on {', '.join(blocked)}, which failed")
        if result is nothing:
            return replace(nothing, reason="was not reached")
        if not result.cases:
            return replace(result, status="skipped", reason="had no case that could be judged")
        if excuse and self.exhaustive:
            reason = f"was expected to fail ({excuse}) but holds; remove it from expected-failures"
            return replace(result, status="failed", reason=reason)
        return result

    def _unchecked(self, results: list[LawResult]) -> str | None:
        pairs = list(zip(self.loaded.laws, results, strict=True))
        if all(law.obstacle for law, _ in pairs):
            return "no law that applies to the target was selected, so nothing was checked"
        checked = {slot for law, result in pairs if result.cases for slot in law.slots}
        idle = [law for law, r in pairs if (r.declined or r.rows_left_out) and not r.cases]
        slots = {slot for law in idle for slot in law.slots if law.essential or slot not in checked}
        if unchecked := ", ".join(sorted(slots)):
            return f"{unchecked} declined every input that could check it, or had no finite value"
        if not checked:
            return "no case could be judged, so nothing was checked"
        return None

    def report(self) -> Report:
        laws = self.laws()
        failed = any(law.status == "failed" for law in laws)
        error = self.error or self._unchecked(laws)
        if not (error or failed) and any(law.reason == "was not reached" for law in laws):
            error = "the run ended before every law was checked"
        failures = self.failures()
        return Report(
            format=1,
            passed=not failed and error is None,
            laws=laws,
            calls=self.calls,
            failures=failures,
            expected_failures=[fault for fault in self.faults().values() if fault not in failures],
            slots=list(self.loaded.slots),
            notes=[*self.notes, *self.loaded.notes],
            seed=self.settings.seed or 0,
            error=error,
        )


def exit_status(report: Report) -> int:
    if any(law.status == "failed" for law in report.laws):
        return 1
    return 0 if report.passed else 2
