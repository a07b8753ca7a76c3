"""Reports, findings and vectors on disk."""

import hashlib
import os
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from ..cases.families import ROWS
from ..gate.records import FORMAT, Failure, LawResult, Report, Vectors
from ..judging.limits import LIMITS
from ..reference.fields import Case
from ..reference.validation import in_floats, validated
from ..targets.settings import Conventions, UsageError, unknown
from ..targets.slots import SLOTS

LARGEST_FILE = 2**29


class Stored(Struct):
    """An input to try again, from a failure or a vector."""

    slot: str
    inputs: dict[str, Any]
    conventions: Conventions
    law: str | None = None
    """The law to run again in full, for a fault that no single call shows."""

    def case(self) -> Case:
        """Raises ValueError unless the inputs are a call that a target must handle."""
        slot = SLOTS[self.slot]
        fields = slot.fields(ROWS[self.conventions.rows] if slot.name == "mean_loss" else None)
        given = {name: value for name, value in self.inputs.items() if value is not None}
        if set(given) | {"sample_weight"} & set(fields) != set(fields):
            raise ValueError(f"{slot.name} takes {', '.join(fields)}, not {', '.join(given)}")
        case = in_floats(fields, validated(fields, slot.inputs(given)))
        if not LIMITS[self.conventions.precision].admits_case(fields, case):
            raise ValueError(f"they are outside the range of {self.conventions.precision} inputs")
        return case


class Contents(NamedTuple):
    stored: list[Stored]
    are_vectors: bool


def read(path: Path) -> Contents:
    """A report, a finding or a vectors file."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise UsageError(f"it is larger than {LARGEST_FILE >> 20} MiB")
        return _contents(msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Any]))
    except (msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{path} has the wrong shape: {error}") from None
    except msgspec.DecodeError as error:
        raise UsageError(f"{path} is cut short or is not JSON: {error}") from None
    except (OSError, UnicodeError, UsageError) as error:
        raise UsageError(f"cannot read {path}: {error}") from None


def _contents(data: dict[str, Any]) -> Contents:
    if isinstance(version := data.get("format"), int) and version > FORMAT:
        raise UsageError(f"it has format {version}, and this regretlib reads {FORMAT}; upgrade it")
    if "vectors" in data:
        file = msgspec.convert(data, Vectors)
        stored = [Stored(v.slot, v.inputs, file.conventions) for v in file.vectors]
    else:
        stored = [as_stored(failure) for failure in msgspec.convert(data, Report).failures]
    for number, entry in enumerate(stored, 1):
        if entry.slot not in SLOTS:
            raise unknown("slot", entry.slot, SLOTS)
        try:
            entry.case()
        except ValueError as error:
            raise UsageError(f"the inputs of entry {number} are wrong: {error}") from None
    return Contents(stored, "vectors" in data)


def as_stored(failure: Failure) -> Stored:
    needs_company = failure.kind == "state" or (failure.kind == "law" and failure.tolerance is None)
    conventions = failure.conventions or Conventions()
    return Stored(failure.slot, failure.inputs, conventions, failure.law if needs_company else None)


def read_findings(folder: Path) -> list[Stored]:
    return [entry for path in sorted(folder.rglob("*.json")) for entry in read(path).stored]


def is_replaceable(path: Path) -> bool:
    """A pipe or a device is not. A path that cannot be examined is left to fail when written."""
    return os.path.isfile(path) or not os.path.exists(path)


def write(path: Path, content: bytes) -> None:
    """All or nothing, so that a kill leaves no broken file."""
    try:
        if not is_replaceable(path):
            path.write_bytes(content)
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.{os.getpid()}.part")
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None


def as_json(report: Report) -> bytes:
    compact = msgspec.json.encode(report)
    return msgspec.json.format(compact, indent=1 if len(compact) < 10**6 else 0) + b"\n"


def schema(kind: Any) -> bytes:
    described = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return msgspec.json.format(msgspec.json.encode(described | msgspec.json.schema(kind))) + b"\n"


class Findings:
    """Keeps one file for each faulty slot of this run, and replaces it as the finding improves."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.paths: dict[str, Path] = {}
        self._kept: dict[str, Failure] = {}
        self._ours: set[Path] = set()
        # Better to know now than after an hour's search.
        write(trial := folder / f".{os.getpid()}.trial", b"")
        trial.unlink()

    def keep(self, failures: list[Failure]) -> None:
        for failure in failures:
            if self._kept.get(failure.slot) != failure:
                self._write(failure)
                self._kept[failure.slot] = copy(failure)

    def _write(self, failure: Failure) -> None:
        # Named by content, so that the folders of several machines merge by copying.
        digest = hashlib.sha256(msgspec.json.encode([failure.inputs, failure.conventions]))
        path = self.folder / f"{failure.slot}-{digest.hexdigest()[:12]}.json"
        if path in self._ours or not path.exists():
            laws = [LawResult(id=failure.law, status="failed", cases=1)]
            report = Report(format=1, passed=False, laws=laws, calls=1, failures=[failure])
            write(path, as_json(report))
            self._ours.add(path)
        earlier, self.paths[failure.slot] = self.paths.get(failure.slot, path), path
        if earlier != path and earlier in self._ours:
            earlier.unlink(missing_ok=True)
