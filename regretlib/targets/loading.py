"""Finds the functions of a target, from its settings."""

import difflib
import importlib
import importlib.util
import inspect
import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

from .binding import Binding, Origin
from .faults import describe, printable
from .program import Program
from .settings import Conventions, Settings, UsageError
from .slots import SLOTS


@dataclass
class Target:
    bindings: dict[str, Binding]
    hints: list[str] = field(default_factory=list)
    program: Program | None = None


def load(
    settings: Settings,
    folder: Path,
    holder: Any = None,
    recorded: dict[str, Conventions] | None = None,
) -> Target:
    """`holder` is a module or object that is already at hand, in place of `settings.target`.

    `recorded` has the conventions of an earlier run, for what `settings` leaves open.
    """
    found: dict[str, tuple[Any, Origin]] = {}
    names: list[str] = []
    program = None
    if holder is not None:
        name = getattr(holder, "__name__", None) if isinstance(holder, type(sys)) else None
        origin = Origin(f"import {name}", name) if name else Origin("", "target")
        found, names = _members(holder, origin)
    elif settings.exec is not None:
        program = Program(settings.exec, settings.timeout, str(folder))
        names = program.slots
        found = {s: (program.function(s), Origin(settings.exec)) for s in names if s in SLOTS}
    elif settings.target is not None:
        found, names = _members(*_resolve(settings.target, folder))
    for slot, own in settings.slots.items():
        if own.function is not None:
            found[slot] = _resolve(own.function, folder)
            if not callable(found[slot][0]):
                raise UsageError(f"{own.function} is not a function; write module:function")

    target = Target({}, _near_misses(names, found), program)
    for name, slot_row in SLOTS.items():
        if name in found:
            conventions = settings.conventions(name, (recorded or {}).get(name))
            target.bindings[name] = Binding(slot_row, *found[name], conventions)
            if program and not found[name][1].name:
                target.bindings[name].prepare = program.revive
    required = (*settings.require, *settings.slots)
    if missing := [slot for slot in required if slot not in found]:
        problem = f"a required slot is missing: {', '.join(dict.fromkeys(missing))}"
    elif not found:
        problem = "the target has no function named after a slot, so nothing was checked"
        target.hints.append("bind a function under another name with module:function --as SLOT")
    else:
        return target
    if program:
        program.close()
    raise UsageError("\nhint: ".join([problem, *target.hints]))


def _members(holder: Any, origin: Origin) -> tuple[dict[str, tuple[Any, Origin]], list[str]]:
    if callable(holder) and (last := origin.name.rpartition(".")[2]) in SLOTS:
        return {last: (holder, origin)}, []
    if inspect.isclass(holder) and any(inspect.isfunction(vars(holder).get(s)) for s in SLOTS):
        raise UsageError(f"{origin.name} is a class with methods; name an instance of it")
    with _loading(origin.name):
        members = {name: getattr(holder, name, None) for name in SLOTS}
        return {
            name: (member, Origin(origin.setup, f"{origin.name}.{name}"))
            for name, member in members.items()
            if callable(member)
        }, [name for name in dir(holder) if not name.startswith("_")]


def _near_misses(names: list[str], found: dict[str, Any]) -> list[str]:
    hints = []
    missing = [slot for slot in SLOTS if slot not in found]
    for name in names:
        if name in missing:
            hints.append(f"{name} is not a function, so it was not checked")
        elif name not in found:
            near = difflib.get_close_matches(name.lower(), SLOTS, n=1, cutoff=0.5)
            near = [slot for slot in near if slot in missing and _resembles(name, slot)]
            hints += [
                f"{printable(name)} was not checked; did you mean the slot {s}?" for s in near
            ]
    return hints


def _resembles(name: str, slot: str) -> bool:
    """A misspelling, a swap of letters, another casing, or the slot's name cut short."""
    name, slot = name.lower().replace("_", ""), slot.replace("_", "")
    if sorted(name) == sorted(slot) or (len(name) > 6 and slot.startswith(name)):
        return True
    return difflib.SequenceMatcher(None, name, slot).ratio() > 0.8


@contextmanager
def _loading(spec: str) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, UsageError):
        raise
    except BaseException as error:
        ours = ("<", str(Path(importlib.__file__).parent), __file__)
        frames = traceback.extract_tb(error.__traceback__)
        where = [
            f" ({f.filename}, line {f.lineno})" for f in frames if not f.filename.startswith(ours)
        ]
        place = printable(where[-1]) if where else ""
        if isinstance(error, ModuleNotFoundError) and error.name == spec and "." in spec:
            place = f"\nhint: to name a function, write {':'.join(spec.rsplit('.', 1))}"
        raise UsageError(f"cannot load {printable(spec)}: {describe(error)}{place}") from None


def _resolve(spec: str, folder: Path) -> tuple[Any, Origin]:
    source, colon, attribute = spec.rpartition(":")
    if not colon or spec.endswith(".py"):
        source, attribute = spec, ""
    if source in sys.modules and (folder / f"{source}.py").is_file():
        source += ".py"  # the user's own statistics.py, say, and not the one that is loaded
    with _loading(spec):
        if source.endswith(".py"):
            module, origin = _from_file(source, folder)
        else:
            # The working copy comes before an installed one, which may be stale.
            with _importable_from(folder, *folder.glob("src")):
                module, origin = importlib.import_module(source), Origin(f"import {source}", source)
        if not attribute:
            return module, origin
        member = reduce(getattr, attribute.split("."), module)
        return member, Origin(origin.setup, f"{origin.name}.{attribute}")


@contextmanager
def _importable_from(*folders: Path) -> Iterator[None]:
    """The folders come first while loading. They then stay last, for imports inside functions."""
    added = [str(folder) for folder in folders]
    sys.path[:0] = added
    try:
        yield
    finally:
        for entry in added:
            if entry in sys.path:
                sys.path.remove(entry)
            if entry not in sys.path:
                sys.path.append(entry)


def _from_file(source: str, folder: Path) -> tuple[Any, Origin]:
    path = Path(os.path.abspath(folder / source))
    if not path.is_file():
        raise UsageError(f"cannot load {printable(source)}: there is no such file")
    root = path.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    parts = [part for part in path.relative_to(root).with_suffix("").parts if part != "__init__"]
    name = ".".join(parts)
    with _importable_from(root, folder):
        spec = importlib.util.find_spec(name) if all(map(str.isidentifier, parts)) else None
        if spec and spec.origin and Path(spec.origin).resolve() == path.resolve():
            reach = f"import sys; sys.path.insert(0, {os.path.relpath(root, folder)!r}); "
            setup = reach * (root != folder) + f"import {name}"
            return importlib.import_module(name), Origin(setup, name)
        # The file's name is taken by another module, or is no name at all.
        spec = importlib.util.spec_from_file_location(f"regretlib_target_{len(sys.modules)}", path)
        assert spec is not None and spec.loader is not None
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    setup = f"import runpy, types; target = types.SimpleNamespace(**runpy.run_path({source!r}))"
    return module, Origin(setup, "target")
