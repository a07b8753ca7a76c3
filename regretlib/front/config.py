"""Reads `[tool.regretlib]`, and lays a caller's own choices over it."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ..gate.law import all_laws
from ..targets.settings import Conventions, Settings, SlotSettings, UsageError, unknown
from ..targets.slots import SLOTS


class Project(NamedTuple):
    settings: Settings
    root: Path
    """The folder of pyproject.toml, which findings are kept under."""
    folder: Path
    """The folder that the target is loaded from."""
    notes: list[str]

    @property
    def findings(self) -> Path:
        return self.root / self.settings.findings


def configure(start: Path, chosen: dict[str, Any], elsewhere: bool = False) -> Project:
    """`chosen` has the keys of the table, and None for what was not chosen.

    `elsewhere` says that the target is given in some other way than by `chosen`.
    """
    path = next(filter(Path.is_file, (f / "pyproject.toml" for f in (start, *start.parents))), None)
    root = path.parent if path else start
    try:
        table = _table(path) if path else {}
        _settings(table)
    except (UsageError, OSError, ValueError, msgspec.ValidationError) as error:
        raise UsageError(f"{path}: {error}") from None

    chosen = {key: value for key, value in chosen.items() if value is not None}
    targets = ("target", "exec", "slots")
    folder, notes = root, []
    if elsewhere or any(
        _module(chosen[key]) != _module(table.get(key)) for key in targets if key in chosen
    ):
        folder = start
        slots = table.get("slots", {})
        if mapped := [slot for slot, own in slots.items() if "function" in own]:
            notes = [f"another target was given, so the configured {', '.join(mapped)} is not used"]
        table = {key: value for key, value in table.items() if key not in targets}
        table["slots"] = {slot: own for slot, own in slots.items() if slot not in mapped}
    elif "target" in table:
        chosen.pop("target", None)  # the file's own spelling holds from the file's folder
    overridden = set(chosen) & set(Conventions.__struct_fields__)
    slots = {
        slot: {key: value for key, value in own.items() if key not in overridden}
        for slot, own in table.get("slots", {}).items()
    }
    for slot, own in chosen.get("slots", {}).items():
        slots[slot] = slots.get(slot, {}) | own
    settings = _settings(table | chosen | {"slots": slots})
    mapped_any = any(own.function for own in settings.slots.values())
    if not (elsewhere or settings.target or settings.exec or mapped_any):
        raise UsageError(
            "no target, so nothing was checked. Name one, or set target in [tool.regretlib]"
        )
    project = Project(settings, root, folder, notes)
    if project.findings.is_file():
        raise UsageError(f"findings must be a folder, and {project.findings} is a file")
    return project


def _module(target: Any) -> Any:
    """One spelling for `pkg.mod`, `./pkg/mod.py` and `src/pkg/mod.py`."""
    if not isinstance(target, str) or not target.endswith(".py"):
        return target
    return ".".join(Path(target).with_suffix("").parts).removeprefix("src.")


def _table(path: Path) -> dict[str, Any]:
    tools = tomllib.loads(path.read_text("utf-8-sig")).get("tool", {})
    table = msgspec.convert(tools, dict[str, Any]).get("regretlib", {})
    if not isinstance(table, dict) or not isinstance(table.get("slots", {}), dict):
        raise UsageError("tool.regretlib and its slots must be tables")
    slots = table.get("slots", {})
    return table | {
        "slots": {s: o if isinstance(o, dict) else {"function": o} for s, o in slots.items()}
    }


def _settings(table: dict[str, Any]) -> Settings:
    _check_names("key", table, Settings.__struct_encode_fields__)
    _check_names("slot", table.get("slots", {}), SLOTS)
    for slot, own in table.get("slots", {}).items():
        _check_names("key", own, SlotSettings.__struct_encode_fields__)
        _convert(own, SlotSettings, f"slots.{slot}.")
    settings: Settings = _convert(table, Settings, "")
    _check_names("slot", settings.require, SLOTS)
    if settings.expected_failures:
        _check_names("law id", settings.expected_failures, all_laws())
    for law, reason in settings.expected_failures.items():
        if not reason.strip():
            raise UsageError(f"the expected failure {law} needs a reason")
    if settings.target is not None and settings.exec is not None:
        raise UsageError("give a target or exec, not both")
    return settings


def _convert(table: dict[str, Any], kind: Any, prefix: str) -> Any:
    choices = {"ties": "0 or 1", "precision": "float64 or float32"}
    choices["rows"] = "labels, probabilities, reals or positive"
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$.")
        key = place.rstrip("`")
        problem = f"must be {choices[key]}, not {table[key]!r}" if key in choices else problem
        raise UsageError(f"{prefix}{key}: {problem}") from None


def _check_names(what: str, names: Any, valid: Any) -> None:
    for name in names:
        if name not in valid:
            raise unknown(what, name, valid)
