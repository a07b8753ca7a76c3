"""The gate beside a plain Hypothesis suite: `python -m tests.benchmark [PART...]`."""

import argparse
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

import msgspec

from regretlib.front.vectors import vectors_file
from regretlib.gate.records import Vectors
from regretlib.gate.runner import EXAMPLES
from regretlib.targets.settings import Conventions
from regretlib.targets.slots import SLOTS

from ..catalogue import CORRECT, FAULTY, textbook
from . import plain_suite, reference_speed, trials

ROOT = Path(__file__).parents[2]


def timed(*words):
    """Seconds, peak megabytes and standard output of a Python command."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *words], cwd=ROOT, stdout=subprocess.PIPE)
    output = process.stdout.read()
    _, _, usage = os.wait4(process.pid, 0)
    return time.perf_counter() - started, usage.ru_maxrss / 1024, output


def gate(*words):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.json")
        seconds, megabytes, _ = timed("-Pm", "regretlib", "check", *words, "--json", str(path))
        return seconds, megabytes, json.loads(path.read_text())


def distinct_share(run):
    """The share of calls whose arguments are new to their slot."""
    seen = Counter()

    def counting(slot):
        def function(*values, **weights):
            key = [getattr(v, "tobytes", v.__repr__)() for v in (*values, *weights.values())]
            seen[hash((slot, *key))] += 1
            return getattr(textbook, slot)(*values, **weights)

        return function

    run({slot: counting(slot) for slot in SLOTS})
    return len(seen) / seen.total()


def speed(options):
    target, rows = textbook.__name__, {"gate": [], "plain suite": []}
    for seed in map(str, range(options.seeds)):
        seconds, megabytes, report = gate(target, "--seed", seed)
        assert report["passed"]
        rows["gate"].append((seconds, report["calls"], megabytes))
        seconds, megabytes, output = timed("-m", plain_suite.__name__, target, seed)
        rows["plain suite"].append((seconds, json.loads(output)["calls"], megabytes))
    runs = {"gate": trials.whole_gate, "plain suite": partial(plain_suite.run, seed=0)}
    for name, measured in rows.items():
        seconds, calls, megabytes = map(statistics.median, zip(*measured, strict=True))
        print(
            f"{name}, every slot: {seconds:.1f} s, {calls:,.0f} calls, {calls / seconds:,.0f}/s,"
            f" {distinct_share(runs[name]):.0%} of them distinct, {megabytes:.0f} MB"
        )
    print(f"gate, ten times the examples: {gate(target, '--examples', '1000')[1]:.0f} MB")
    alone = [gate(f"{target}:{slot}", "--as", slot)[0] for slot in SLOTS]
    print(f"one correct function: median {statistics.median(alone):.1f} s, most {max(alone):.1f} s")
    wrong = [
        gate(f"{e.function.__module__}:{e.name}", "--as", e.slot, *flags(e))[0]
        for e in FAULTY[::12]
    ]
    print(f"one fault, shrunk: median {statistics.median(wrong):.1f} s, most {max(wrong):.1f} s")


def flags(entry):
    return [f"--{name}={value}" for name, value in entry.options.items()]


def _trial(suite, faulty, index, seed):
    return suite((FAULTY if faulty else CORRECT)[index], seed)


def outcomes(suite, faulty, seeds, options):
    """Each trial has a process of its own, since some entries keep state."""
    entries = FAULTY if faulty else CORRECT
    keys = [(index, seed) for seed in range(seeds) for index in range(len(entries))]
    with multiprocessing.get_context("fork").Pool(options.jobs, maxtasksperchild=1) as pool:
        seconds = pool.starmap(partial(_trial, suite, faulty), keys, chunksize=1)
    return [(entries[i].name, seed, s) for (i, seed), s in zip(keys, seconds, strict=True)]


SUITES = {
    "gate": trials.by_gate,
    "gate at its least default budget": partial(trials.by_gate, examples=EXAMPLES),
    "plain suite": trials.by_plain_suite,
}


def faults(options):
    for name, suite in SUITES.items():
        results = outcomes(suite, True, options.seeds, options)
        caught = Counter(seed for _, seed, seconds in results if seconds is not None)
        times = [seconds for *_, seconds in results if seconds is not None]
        print(
            f"{name}: of {len(FAULTY)} faults, caught {sorted(caught.values())} by seed;"
            f" first failure: median {statistics.median(times):.2f} s, most {max(times):.1f} s"
        )
        if name == "gate":
            print("  missed:", dict(Counter(n for n, _, seconds in results if seconds is None)))


def alarms(options):
    for name, seeds in (("gate", 4 * options.seeds), ("plain suite", options.seeds)):
        results = outcomes(SUITES[name], False, seeds, options)
        flagged = Counter(entry for entry, _, seconds in results if seconds is not None)
        print(f"{name}: of {len(CORRECT)} correct on {seeds} seeds, flagged {dict(flagged)}")


def vectors(options):
    files, caught = {}, 0
    for entry in FAULTY:
        how = Conventions(**entry.options)
        if how not in files:
            files[how] = msgspec.json.decode(vectors_file(how, 0), type=Vectors).vectors
        caught += trials.caught_by_vectors(entry, files[how])
    print(f"vectors alone: of {len(FAULTY)} faults, caught {caught}")


def reference(options):
    reference_speed.report()


PARTS = {part.__name__: part for part in (speed, reference, vectors, faults, alarms)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--seeds", type=int, default=5, help="false alarms get four times as many")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="trials at a time")
    options = parser.parse_args()
    for part in options.parts or PARTS:
        PARTS[part](options)
