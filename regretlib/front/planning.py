"""What the command line and pytest share: from settings to a runner and its plan."""

from contextlib import suppress

from msgspec.structs import replace

from ..cases.supply import Supply
from ..gate.law import Law
from ..gate.runner import Runner, default_examples, obstacle
from ..reference.fields import Case
from ..targets.loading import Target
from ..targets.settings import Settings
from .files import Stored
from .messages import Loaded, Planned


def prepare(
    target: Target, settings: Settings, stored: list[Stored], laws: list[Law]
) -> tuple[Runner, Loaded]:
    bindings = target.bindings
    replaying = {law.slots[0] for law in laws if law.reach != "small"}
    cases: dict[str, list[Case]] = {}
    for entry in stored:
        if entry.slot in bindings and entry.slot in replaying:
            with suppress(ValueError):  # it was found under another precision or other rows
                case = replace(entry, conventions=bindings[entry.slot].conventions).case()
                cases.setdefault(entry.slot, []).append(case)
    notes = [f"hint: {hint}" for hint in target.hints]
    if stored:
        usable = sum(map(len, cases.values()))
        rest = f"; {len(stored) - usable} for other slots or ranges were not" * (
            usable < len(stored)
        )
        notes.append(f"Stored inputs: {usable} replayed{rest}.")
    examples = settings.examples or default_examples(len(bindings))
    return Runner(bindings, Supply(settings.seed or 0), examples, cases), Loaded(
        {name: (binding.origin, binding.conventions) for name, binding in bindings.items()},
        [Planned(law.id, law.slots, obstacle(law, bindings), law.reach == "full") for law in laws],
        notes,
    )
