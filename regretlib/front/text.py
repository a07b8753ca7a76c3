"""Reports as people read them."""

import textwrap
from collections import Counter
from typing import Any

import numpy as np

from ..gate.law import all_laws
from ..gate.records import Failure, LawResult, Report
from ..targets.faults import printable
from ..targets.slots import SLOTS

_SKIPS = {"needs": "for missing slots", "relies": "behind a failure", "had": "with no case judged"}
_SHOWN = 12  # entries of an axis that are shown in full


def abbreviated(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    if len(value) <= _SHOWN:
        return f"[{', '.join(map(abbreviated, value))}]"
    keep = 1 if isinstance(value[0], list) else 3
    ends = [*map(abbreviated, value[:keep]), "...", *map(abbreviated, value[-keep:])]
    return f"[{', '.join(ends)}]"


def _with_size(value: Any) -> str:
    shape = np.shape(value)
    size = f"  ({' x '.join(f'{n:,}' for n in shape)})" if max(shape, default=0) > _SHOWN else ""
    return abbreviated(value) + size


def failure_lines(failure: Failure) -> list[str]:
    law = all_laws()[failure.law]
    rows = [("law", f"{law.id}: {law.statement}")]
    rows += [(name, _with_size(value)) for name, value in failure.inputs.items()]
    labels = ("became", "was") if failure.kind == "mutation" else ("got", "expected")
    for label, value in zip(labels, (failure.got, failure.expected), strict=True):
        if value is not None:
            bound = "at least " * (label == "expected" and failure.slot == "claimed_bound")
            rows.append((label, bound + _with_size(value)))
    if failure.tolerance is not None:
        rows.append(("tolerance", f"{float(failure.tolerance):.2g}"))
    if witness := failure.witness:
        rows.append(("witness", f"meets these constants, and has regret {failure.witness_regret}"))
        rows += [(f"  {n}", _with_size(getattr(witness, n))) for n in witness.__struct_fields__]
    if failure.diagnosis:
        rows.append(("diagnosis", failure.diagnosis))
    rows.append(
        ("to repeat", failure.call or "too long to paste; use --json FILE, then replay FILE")
    )
    width = max(len(label) for label, _ in rows)
    details = [f"  {label:<{width}}  {printable(text, 2000)}" for label, text in rows]
    return [f"FAILED {failure.slot}: {failure.message}", *details]


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, 100, subsequent_indent="  ", break_on_hyphens=False)


def summary_lines(report: Report) -> list[str]:
    """What was found, what was checked, and what was not."""
    ran = [law for law in report.laws if law.cases]
    cases = count(sum(law.cases for law in ran), "case")
    lines = _wrapped(f"Found {count(len(report.slots), 'slot')}: {', '.join(report.slots)}.")
    lines.append(f"Checked {count(len(ran), 'law')} on {cases}, in {count(report.calls, 'call')}.")
    if reached := [law for law in ran if law.reached and not law.slow and law.status == "passed"]:
        lines.append(f"Sizes reached: {_sizes(reached)}.")
    for law in ran:
        if law.slow:
            lines.append(f"{_slot(law)} is slow, so its sizes stopped at {_sizes([law])}.")
        if law.ratio_to_sharp and law.status == "passed":
            low, high = map(float, law.ratio_to_sharp)
            lines.append(
                f"claimed_bound is sound, at {low:.4g} to {high:.4g} times the sharp bound."
            )
    lines.append(_not_checked(report))
    for law in report.laws:
        if law.status == "xfailed":
            lines.append(f"Expected failure {law.id}: {printable(law.reason or '')}")
    return lines + report.notes


def _slot(result: LawResult) -> str:
    return all_laws()[result.id].slots[0]


def _sizes(laws: list[LawResult]) -> str:
    """The least that any of these laws reached, on each axis."""
    sizes: dict[str, int] = {}
    for law in laws:
        for axis, size in (law.reached or {}).items():
            sizes[axis] = min(size, sizes.get(axis, size))
    names = {"members": "rules or fits"}
    return ", ".join(f"{size:,} {names.get(axis, axis)}" for axis, size in sizes.items())


def _not_checked(report: Report) -> str:
    reasons = Counter(
        _SKIPS.get(reason.split()[0], f"({reason})")
        for law in report.laws
        if law.status == "skipped" and (reason := law.reason)
    )
    skipped = count(reasons.total(), "law") + " skipped"
    if reasons:
        skipped += f": {', '.join(f'{number} {reason}' for reason, number in reasons.items())}"
    parts = [count(len(SLOTS) - len(report.slots), "slot") + " missing", skipped]
    parts.append(count(sum(law.declined for law in report.laws), "case") + " declined")
    if rows := sum(law.rows_left_out for law in report.laws):
        parts.append(count(rows, "row") + " left out as not finite")
    return f"Not checked: {'; '.join(parts)}."


def stale_expectations(report: Report) -> list[LawResult]:
    return [law for law in report.laws if law.status == "failed" and law.reason]
