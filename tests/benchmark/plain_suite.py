"""The baseline: an ordinary Hypothesis suite, with float arrays and `np.allclose`.

Run it as `python -m tests.benchmark.plain_suite MODULE SEED`.
"""

import argparse
import importlib
import inspect
import json
import time
import warnings

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ..catalogue import textbook

COMPARED = """
    risk regret best_risk excess_risk average_regret plug_in margin classification_risk bayes_risk
    plug_in_regret expected_regret lp_error expected_lp_error margin_mass margin_constant
    regret_bound optimal_threshold optimal_bound sharp_bound zero_one_loss accuracy_score
    threshold_error brier_score_loss mean_absolute_error mean_squared_error average_cost
"""
SLOTS = [*COMPARED.split(), "bayes_rule", "mean_loss", "claimed_bound"]
ROWS = {
    "zero_one_loss": "labels",
    "accuracy_score": "labels",
    "average_cost": "labels",
    "threshold_error": "probabilities",
    "brier_score_loss": "probabilities",
}
PROPERTIES = []


def parameters(slot):
    return list(inspect.signature(getattr(textbook, slot)).parameters)


class Example:
    """One example's arguments, each drawn when first asked for, with shapes that agree."""

    def __init__(self, data, call, ties, precision, rows):
        self.draw, self.call, self.ties, self.rows = data.draw, call, ties, rows
        self.single = precision == "float32"
        self.values = {}

    def __getitem__(self, name):
        if name not in self.values:
            self.values[name] = self.draw(self.strategy(name), label=name)
        return self.values[name]

    def arguments(self, slot):
        return {name: self[name] for name in parameters(slot)}

    def __call__(self, slot, **changes):
        """Call the function under test on this example."""
        return self.call(slot, self.arguments(slot) | changes)

    def close(self, got, expected):
        rtol, atol = (1e-3, 1e-4) if self.single else (1e-5, 1e-8)
        return got.size == np.size(expected) and np.allclose(got, expected, rtol, atol)

    def at_least(self, got, floor):
        return got.item() >= floor or self.close(got, floor)

    def floats(self, low, high, least=0.0):
        """Values of size under `least` are outside the contract, and become 0."""
        if self.single:
            low, least = float(np.float32(low)), least and 1e-6
        drawn = st.floats(low, high, width=32 if self.single else 64)
        return drawn.map(lambda value: value if abs(value) >= least else 0.0)

    def reals(self, low, high, least, *axes):
        shape = tuple(self[axis] for axis in axes)
        return arrays(np.float64, shape, elements=self.floats(low, high, least))

    def indices(self, count, *axes):
        shape = tuple(self[axis] for axis in axes)
        return arrays(np.int64, shape, elements=st.integers(0, count - 1))

    def distribution(self, *axes):
        def normalise(w):
            w = w / w.sum() if w.any() else np.full(w.shape, 1 / w.size)
            return w.astype(np.float32).astype(np.float64) if self.single else w

        return self.reals(0, 1, 1e-12, *axes).map(normalise)

    def strategy(self, name):
        match name, self.rows:
            case "points", _:
                return st.integers(1, 20)
            case "outcomes" | "actions" | "members", _:
                return st.integers(1, 5)
            case "joint", _:
                return self.distribution("points", "outcomes")
            case "px", _:
                return self.distribution("points")
            case "probs", _:
                return self.distribution("members")
            case "loss", _:
                return self.reals(0, 100, 1e-9, "outcomes", "actions")
            case ("rule" | "comparator", _) | ("y_pred", "labels"):
                return self.indices(self["actions"], "points")
            case "rules", _:
                return self.indices(self["actions"], "members", "points")
            case ("eta" | "eta_hat", _) | ("y_pred", "probabilities"):
                return self.reals(0, 1, 1e-15, "points")
            case "fits", _:
                return self.reals(0, 1, 1e-15, "members", "points")
            case ("labels", _) | ("y_true", "probabilities"):
                return self.indices(2, "points")
            case "y_true", "labels":
                return self.indices(self["outcomes"], "points")
            case "y_true" | "y_pred", "reals":
                return self.reals(-1000, 1000, 1e-9, "points")
            case "y_true" | "y_pred", "positive":
                return self.reals(1e-3, 1000, 0, "points")
            case "sample_weight", _:
                return st.none() | self.reals(0, 100, 1e-9, "points").filter(np.any)
            case "C", _:
                return self.floats(1, 1000)
            case "alpha", _:
                return self.floats(1 / 16, 4 if self.single else 16)
            case "p", _:
                return self.floats(1, 4 if self.single else 16)
            case "delta", _:
                return self.floats(0, 1, 1e-30)
            case "t", _:
                return self.floats(1e-3 if self.single else 1e-12, 1)
        raise KeyError(name)

    def expected(self, slot):
        """The textbook's answer. Ties go to 0 if estimates of one half are first put below it."""
        arguments = self.arguments(slot)
        if self.ties == 0 and slot in TIED:
            estimate = arguments[TIED[slot]]
            arguments[TIED[slot]] = np.where(estimate == 0.5, 0.0, estimate)
        return getattr(textbook, slot)(**arguments)


TIED = {
    "plug_in": "eta_hat",
    "plug_in_regret": "eta_hat",
    "expected_regret": "fits",
    "threshold_error": "y_pred",
}


def needs(*slots):
    def register(check):
        PROPERTIES.append((slots, check))
        return check

    return register


def comparison(slot):
    def matches_the_textbook(x):
        x.rows = ROWS.get(slot, "reals")
        assert x.close(x(slot), np.ravel(x.expected(slot)))

    return (slot,), matches_the_textbook


PROPERTIES.extend(map(comparison, COMPARED.split()))


@needs("bayes_rule")
def bayes_rule_attains_the_least_cost(x):
    rule, costs = x("bayes_rule"), x["joint"] @ x["loss"]
    assert np.isin(rule, range(x["actions"])).all() and len(rule) == len(costs)
    assert x.close(costs[np.arange(len(costs)), rule.astype(int)], costs.min(axis=1))


@needs("mean_loss")
def mean_loss_is_the_mean_of_its_rows(x):
    pairs = zip(x["y_true"][:, None], x["y_pred"][:, None], strict=True)
    rows = [x("mean_loss", y_true=y, y_pred=z, sample_weight=None).item() for y, z in pairs]
    if np.isfinite(rows).all():
        assert x.close(x("mean_loss"), np.average(rows, weights=x["sample_weight"]))


@needs("claimed_bound")
def claimed_bound_covers_the_sharp_bound(x):
    assert x.at_least(x("claimed_bound"), x.expected("sharp_bound"))


@needs("risk", "regret")
def regret_is_a_difference_of_risks(x):
    assert x.close(x("regret") + x("risk", rule=x["comparator"]), x("risk"))


@needs("excess_risk", "regret")
def excess_risk_decomposes(x):
    assert x.close(x("excess_risk"), x("regret") + x("excess_risk", rule=x["comparator"]))


@needs("plug_in", "classification_risk", "bayes_risk", "plug_in_regret")
def plug_in_regret_is_a_difference_of_risks(x):
    risk = x("classification_risk", labels=x("plug_in").astype(np.int64))
    assert x.close(x("plug_in_regret"), risk - x("bayes_risk"))


def covers_regret(slot):
    def bound_is_at_least_the_regret(x):
        C, delta = max(1.0, x.expected("margin_constant")), x.expected("expected_lp_error")
        if x.single:
            C, delta = np.float32(C), np.float32(delta)
        C_max, delta_min = (1e3, 1e-6) if x.single else (1e9, 1e-30)
        if C_max >= C and (delta == 0 or delta_min <= delta <= 1):
            x.values.update(C=float(C), delta=float(delta))
            assert x.at_least(x(slot), x.expected("expected_regret"))

    return (slot,), bound_is_at_least_the_regret


PROPERTIES.extend(map(covers_regret, ["regret_bound", "optimal_bound", "claimed_bound"]))


def run(functions, seed, shrink=True, *, ties=1, precision="float64", rows="reals"):
    """Run every property whose slots are all among `functions`, a dict from slot to callable."""
    report = {"failed": False, "calls": 0, "first_failure_seconds": None}
    start = time.perf_counter()

    def call(slot, arguments):
        fresh = {k: v.copy() if isinstance(v, np.ndarray) else v for k, v in arguments.items()}
        weights = fresh.pop("sample_weight", None)
        keywords = {} if weights is None else {"sample_weight": weights}
        report["calls"] += 1
        return np.asarray(functions[slot](*fresh.values(), **keywords), np.float64).ravel()

    def try_property(check):
        @hypothesis.seed(seed)
        @settings(
            max_examples=100,
            database=None,
            deadline=None,
            derandomize=False,
            phases=[Phase.generate, Phase.shrink] if shrink else [Phase.generate],
            report_multiple_bugs=False,
            suppress_health_check=list(HealthCheck),
        )
        @given(st.data())
        def test(data):
            try:
                check(Example(data, call, ties, precision, rows))
            except NotImplementedError:
                pass
            except hypothesis.errors.UnsatisfiedAssumption:
                raise
            except Exception:
                if not report["failed"]:
                    report.update(failed=True, first_failure_seconds=time.perf_counter() - start)
                raise

        try:
            test()
        except Exception:
            # An error that no example recorded is the suite's own.
            if not report["failed"]:
                raise

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for slots, check in PROPERTIES:
            if all(slot in functions for slot in slots):
                try_property(check)
    return report


def main():
    parser = argparse.ArgumentParser(description="Run the plain suite on a module's slots.")
    parser.add_argument("module")
    parser.add_argument("seed", type=int)
    args = parser.parse_args()
    module = importlib.import_module(args.module)
    functions = {slot: getattr(module, slot) for slot in SLOTS if hasattr(module, slot)}
    print(json.dumps(run(functions, args.seed)))


if __name__ == "__main__":
    main()
