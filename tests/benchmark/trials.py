"""Runs the gate, the plain suite or the vectors on one catalogue entry, in this process."""

import time

from regretlib.cases.supply import Supply
from regretlib.front.files import Stored
from regretlib.gate.law import all_laws
from regretlib.gate.runner import Runner, default_examples, judging, obstacle
from regretlib.gate.shrinking import fault_on
from regretlib.targets.binding import Binding, Origin
from regretlib.targets.settings import Conventions
from regretlib.targets.slots import SLOTS

from . import plain_suite


def bind(slot, function, **options):
    return Binding(SLOTS[slot], function, Origin("", slot), Conventions(**options))


def first_failure(binding, seed=0, examples=None, shrinks=False, supply=None):
    """What `regretlib check` reports for a module with this one function, or None."""
    bindings = {binding.slot.name: binding}
    examples = examples or default_examples(1)
    runner = Runner(bindings, supply or Supply(seed), examples, shrinks=shrinks)
    for law in all_laws().values():
        if not obstacle(law, bindings):
            outcome = runner.run(law)
            if outcome.failure:
                return outcome.failure
            assert outcome.result.cases or law.reach != "full", f"{law.id} checked nothing"
    return None


def by_gate(entry, seed, examples=None):
    """Seconds to the first failure, or None."""
    started = time.perf_counter()
    failure = first_failure(bind(entry.slot, entry.function, **entry.options), seed, examples)
    return time.perf_counter() - started if failure else None


def by_plain_suite(entry, seed):
    result = plain_suite.run({entry.slot: entry.function}, seed, shrink=False, **entry.options)
    return result["first_failure_seconds"] if result["failed"] else None


def caught_by_vectors(entry, vectors):
    """As a consumer of the file would: it compares values, and notices exceptions."""
    binding = bind(entry.slot, entry.function, **entry.options)
    with judging():
        faults = (
            fault_on(binding, Stored(vector.slot, vector.inputs, binding.conventions).case())
            for vector in vectors
            if vector.slot == entry.slot
        )
        return any(fault and fault.kind != "mutation" for fault in faults)


def whole_gate(functions):
    runner = Runner(
        {s: bind(s, f) for s, f in functions.items()}, Supply(0), default_examples(len(functions))
    )
    for law in all_laws().values():
        runner.run(law)
