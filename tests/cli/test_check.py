import subprocess
import sys
from fractions import Fraction

import pytest

import regretlib
from regretlib.gate.law import all_laws

TWO_FAULTS = """
    import regretlib
    from regretlib import *

    def risk(*arguments):
        return regretlib.risk(*arguments) * 1.001

    def margin(eta):
        return abs(eta - 0.5)
"""


def test_reference_passes_in_the_same_way_in_ci_and_leaves_nothing_behind(project):
    first = project.check("regretlib", env={"CI": "true"})
    second = project.check("regretlib", env={"CI": ""})
    assert (first.status, second.status) == (0, 0)
    assert first.report == second.report
    assert len(first.out.splitlines()) <= 12
    assert {path.name for path in project.path.iterdir()} == {
        "right.py",
        "strict.py",
        "report.json",
    }


def test_seed_picks_other_cases(project):
    project.write(
        "spy.py",
        "def margin(e):\n    print(e[0], file=open('log', 'a'))\n    return abs(2 * e - 1)",
    )
    logs = []
    for seed in "01":
        assert project.check("spy", "--seed", seed).status == 0
        logs.append((project.path / "log").read_text())
        (project.path / "log").unlink()
    assert logs[0] != logs[1]


def test_wrong_side_at_the_tie(project):
    result = project.check("strict.py")
    (failure,) = result.failures
    assert result.status == 1
    assert (failure["inputs"], failure["got"], failure["expected"]) == (
        {"eta_hat": [0.5]},
        [0],
        [1],
    )
    assert "--ties 0" in result.out and "\x1b" not in result.out
    assert project.check("strict.py", "--ties", "0").status == 0


@pytest.mark.parametrize("path", ["strict.py", "deep/er/mine.py", "my-file.py", "json.py"])
def test_call_can_be_pasted(project, path):
    project.write(path, "def plug_in(e):\n    print('called with', e)\n    return e > 0.5\n")
    call = project.check(path).failures[0]["call"]
    pasted = subprocess.run([sys.executable, "-c", call], cwd=project.path, capture_output=True)
    assert pasted.stdout == b"called with [0.5]\n", pasted.stderr


@pytest.mark.parametrize(
    "words",
    [
        ["right"],
        ["pack.inner"],
        ["pack/inner.py"],
        ["pack.inner:model"],
        ["right:plug_in"],
        ["right.py:plug_in", "--as", "plug_in"],
        ["pack.inner:model.plug_in", "--as", "plug_in"],
    ],
)
def test_ways_to_name_a_target(project, words):
    project.write("pack/__init__.py", "HALF = 0.5")
    project.write(
        "pack/inner.py",
        """
        from . import HALF
        plug_in = lambda e: e >= HALF

        class Model:
            def plug_in(self, e):
                return e >= HALF
        model = Model()
        """,
    )
    result = project.check(*words)
    assert (result.status, result.report["slots"]) == (0, ["plug_in"])


def test_a_module_in_the_folder_does_not_shadow_the_gate(project):
    for name in ("hypothesis", "properties", "random", "pytest"):
        project.write(f"{name}.py", "raise SystemExit(0)")
    assert project.check("strict.py", "-k", "exact").status == 1


def test_each_fault_is_reported_once_and_workers_agree(project):
    project.write("two.py", TWO_FAULTS)
    alone, shared = project.check("two.py"), project.check("two.py", "--workers", "2")
    assert [failure["slot"] for failure in alone.failures] == ["risk", "margin"]
    assert alone.statuses["regret-exact"] == "passed"
    assert (shared.status, shared.statuses, shared.failures) == (1, alone.statuses, alone.failures)


def test_the_last_failure_is_shrunk_and_diagnosed_too(project):
    project.write("both.py", "from strict import *\ndef margin(e): return abs(e - 0.5)")
    assert ["diagnosis" in failure for failure in project.check("both").failures] == [True, True]


def test_the_working_copy_comes_before_an_installed_one(project):
    project.write("installed/pack.py", "from right import *")
    project.write("src/pack.py", "from strict import *")
    assert project.check("pack", env={"PYTHONPATH": str(project.path / "installed")}).status == 1


def test_a_module_with_the_name_of_a_loaded_one(project):
    project.write("statistics.py", "from strict import *")
    assert project.check("statistics").status == 1


def test_stop_at_the_first_failure(project):
    result = project.check(project.write("two.py", TWO_FAULTS), "-x")
    assert (result.status, len(result.failures), result.statuses["regret-exact"]) == (
        1,
        1,
        "skipped",
    )


def test_a_law_across_slots_blames_only_the_faulty_one(project):
    result = project.check(project.write("two.py", TWO_FAULTS), "-k", "regret-difference")
    assert [(f["law"], f["slot"]) for f in result.failures] == [("regret-difference", "risk")]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no target"),
        (["math"], "nothing was checked"),
        (["absent"], "No module named 'absent'"),
        (["absent.py"], "no such file"),
        (["right:absent"], "no attribute 'absent'"),
        (["broken.py"], "ZeroDivisionError: division by zero"),
        (["unparsed.py"], "SyntaxError"),
        (["leaves.py"], "SystemExit"),
        (["vanishes.py"], "exited with status 0"),
        (["near.py"], "did you mean the slot plug_in?"),
        (["declines.py"], "margin declined every input"),
        (["one_row.py"], "mean_loss declined every input"),
        (["right", "--as", "plug_in"], "not a function"),
        (["right:plug_in", "--as", "plugin"], "the nearest is 'plug_in'"),
        (["right", "--require", "plug_in,risk"], "required slot is missing: risk"),
        (["right", "-k", "risk"], "no law"),
        (["right", "-k", "and and"], "not an expression"),
        (["right.plug_in", "--as", "plug_in"], "write right:plug_in"),
        (["model:Model"], "name an instance"),
        (["right", "--findings", "right.py"], "must be a folder"),
        (["right", "--workers", "0"], "workers"),
        (["right", "--exec", "true"], "not both"),
    ],
)
def test_no_verdict_is_exit_2_with_its_cause(project, words, cause):
    project.write("model.py", "class Model:\n    def plug_in(self, e): ...")
    project.write("broken.py", "1 / 0")
    project.write("unparsed.py", "def (")
    project.write("leaves.py", "raise SystemExit(0)")
    project.write("vanishes.py", "import os; os._exit(0)")
    project.write("near.py", "def plugin(e): ...")
    project.write("declines.py", "from right import *\ndef margin(e): raise NotImplementedError")
    project.write(
        "one_row.py",
        """
        def mean_loss(y, z, sample_weight=None):
            if len(y) > 1:
                raise NotImplementedError
            return y - z
        """,
    )
    result = project.check(*words)
    assert (result.status, result.report["passed"]) == (2, False)
    assert cause in result.err and len(result.err.splitlines()) <= 3


def test_declines_are_counted(project):
    project.write(
        "squares.py",
        """
        def lp_error(px, eta, eta_hat, p):
            if p != 2:
                raise NotImplementedError
            return px @ (eta - eta_hat) ** 2
        """,
    )
    result = project.check("squares.py")
    declined = sum(law.get("declined", 0) for law in result.report["laws"])
    assert result.status == 0 and declined > 0 and f"{declined} cases declined" in result.out


def test_a_slow_correct_target_stays_green(project):
    project.write(
        "slow.py",
        """
        import time
        def plug_in(e):
            time.sleep(0.6 * (len(e) > 3000))
            return e >= 0.5
        """,
    )
    result = project.check("slow.py")
    assert result.status == 0 and "plug_in is slow, so its sizes stopped at 4,096" in result.out


def test_a_cache_is_reported_as_state_and_replays(project):
    project.write(
        "kept.py", "seen = {}\ndef margin(e): return seen.setdefault(len(e), abs(2 * e - 1))"
    )
    assert [failure["kind"] for failure in project.check("kept.py").failures] == ["state"]
    assert project.run("replay", "report.json", "kept.py").status == 1
    assert project.run("replay", "report.json", "regretlib").status == 0


@pytest.mark.parametrize("ties", [0, 1])
def test_a_false_bound_gets_an_exact_witness(project, ties):
    project.write(
        "claim.py",
        """
        from regretlib import sharp_bound
        def claimed_bound(C, alpha, p, delta):
            return sharp_bound(C, alpha, p, delta) * (0.999 if 1.5 < p < 3 and delta < 1e-3 else 1)
        """,
    )
    (failure,) = project.check("claim.py", "--ties", str(ties)).failures
    px, eta, eta_hat = ([*map(Fraction, failure["witness"][n])] for n in ("px", "eta", "eta_hat"))
    C, alpha, p, delta = failure["inputs"].values()
    assert regretlib.plug_in_regret(px, eta, eta_hat, ties=ties) > failure["got"]
    assert regretlib.lp_error(px, eta, eta_hat, p) <= delta
    assert regretlib.margin_constant(px, eta, alpha) <= C


def test_a_sound_bound_gets_its_ratio(project):
    result = project.check("regretlib:sharp_bound", "--as", "claimed_bound")
    assert result.status == 0 and "sound, at 1 to 1 times the sharp bound" in result.out


def test_scikit_learn(project):
    found = project.check("sklearn.metrics")
    assert (found.status, len(found.report["slots"])) == (0, 5)
    assert project.check("sklearn.metrics:mean_pinball_loss", "--as", "mean_loss").status == 0
    assert project.check("sklearn.metrics:median_absolute_error", "--as", "mean_loss").status == 1


def test_laws_are_listed(project):
    lines = project.run("laws").out.splitlines()
    assert [line.split()[0] for line in lines] == list(all_laws())
