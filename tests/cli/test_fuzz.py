import os
import shutil
import signal
import subprocess

import pytest

from .conftest import wait_for

DEEP = """
    def plug_in(e):
        labels = e >= 0.5
        if len(e) >= 4 and 0.10 < e[0] < 0.12:
            if 0.70 < e[1] < 0.72:
                if 0.30 < e[2] < 0.32:
                    if 0.90 < e[3] < 0.92:
                        labels[0] = {}
        return labels
"""


def test_a_deep_fault_is_found_and_fails_the_gate_until_it_is_fixed(project):
    project.write("deep.py", DEEP.format(True))
    assert project.run("check", "deep.py").status == 0
    # The backend cannot be seeded. The time is many times what it needs, and it ends on a find.
    assert project.run("fuzz", "deep.py", "--time", "180", env={"CI": "true"}).status == 1
    (finding,) = project.findings()
    assert project.run("check", "deep.py").status == 1
    assert project.run("replay", finding, "deep.py").status == 1
    project.write("deep.py", DEEP.format(False))
    assert project.run("replay", finding, "deep.py").status == 0
    assert "Stored inputs: 1 replayed" in project.run("check", "deep.py").out


def test_a_clean_run_shows_progress_and_keeps_a_corpus(project):
    result = project.run("fuzz", "right.py", "--time", "6", "--workers", "2")
    assert result.status == 0 and "calls/s, 0 findings\n" in result.out and "\r" not in result.out
    assert list(project.path.glob(".regretlib/corpus/plug_in-float64/*/*"))
    assert not project.findings()


def test_findings_of_one_cause_are_merged_across_workers_and_runs(project):
    for _ in range(2):
        assert project.run("fuzz", "strict.py", "--time", "30", "--workers", "2").status == 1
        assert len(project.findings()) == 1


def test_findings_of_two_machines_pool_by_copying(project):
    project.write("half.py", "def margin(e): return abs(e - 0.5)")
    project.write("both.py", "from strict import *\nfrom half import *")
    for seed, target in enumerate(["strict", "half"]):
        project.run(
            "fuzz", target, "--time", "30", "--seed", str(seed), "--findings", f"from-{target}"
        )
        shutil.copytree(project.path / f"from-{target}", project.path / "pool", dirs_exist_ok=True)
    assert len(project.report("replay", "pool", "both.py").failures) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_loses_no_finding_and_leaves_no_process(project, number):
    project.write(
        "stuck.py",
        """
        import os, pathlib, re, subprocess
        from strict import plug_in

        def margin(e):
            helper = subprocess.Popen(["sleep", "999"])
            pathlib.Path("pids").write_text(f"{os.getpid()},{helper.pid}")
            re.match("(a*)*b", "a" * 99)
        """,
    )
    process = project.start("fuzz", "stuck.py", "--time", "999", "--timeout", "999")
    pids = project.path / "pids"
    wait_for(lambda: project.findings() and pids.exists() and pids.read_text())
    os.kill(process.pid, number)
    process.communicate()
    assert process.returncode == (-number if number == signal.SIGKILL else 1)

    def running():
        states = subprocess.run(["ps", "-o", "stat=", "-p", pids.read_text()], capture_output=True)
        return [state for state in states.stdout.split() if not state.startswith(b"Z")]

    wait_for(lambda: not running())
    assert project.run("replay", ".regretlib/findings", "strict.py").status == 1


def test_an_interrupted_clean_run_is_not_green(project):
    process = project.start("fuzz", "right.py", "--time", "999")
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert "interrupted" in process.communicate()[1] and process.returncode == 2


def test_an_expected_failure_is_no_finding(project):
    project.configure('expected-failures.plug_in-stateless = "ties"')
    assert project.run("fuzz", "strict.py", "--time", "30").status == 0
    assert not project.findings()
