"""`[tool.regretlib]`, from the command line and from a project's own pytest run."""

import pytest

OWN_NAMES = """
    import numpy as np
    def err(y, z, sample_weight=None): return np.float32(np.average(y != z, weights=sample_weight))
    def decide(e): return e > 0.5
"""
PER_SLOT = """
    examples = 10
    [tool.regretlib.slots]
    plug_in = { function = "own:decide", ties = 0 }
    margin = "regretlib:margin"
    zero_one_loss = { function = "own:err", precision = "float32" }
"""
TWO_LINES = "from regretlib.testing import law_tests\ntest_laws = law_tests({})\n"


def test_functions_under_their_own_names_from_any_subfolder(project):
    project.write("own.py", OWN_NAMES)
    project.write("sub/empty", "")
    project.configure(PER_SLOT)
    result = project.report("check", cwd="sub")
    assert (result.status, len(result.report["slots"])) == (0, 3)


def test_flags_override_it(project):
    project.write("own.py", OWN_NAMES)
    project.configure(PER_SLOT)
    assert [failure["slot"] for failure in project.check("--ties", "1").failures] == ["plug_in"]
    other = project.check("strict.py")
    assert (other.status, other.report["slots"]) == (1, ["plug_in"])
    assert "is not used" in other.out


def test_the_configured_target_by_its_path_keeps_its_slots(project):
    project.configure('target = "right"\nslots.margin = "strict:plug_in"')
    assert project.check("./right.py").status == 1


def test_a_file_saved_on_windows_reads_the_same(project):
    table = '\ufeff[tool.regretlib]\r\ntarget = "strict"\r\nties = 0\r\n'
    (project.path / "pyproject.toml").write_bytes(table.encode())
    assert project.check().status == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("tie = 0", "unknown key 'tie'; the nearest is 'ties'"),
        ('slots.plugin = "right:plug_in"', "unknown slot 'plugin'; the nearest is 'plug_in'"),
        ("slots.plug_in.tie = 0", "the nearest is 'ties'"),
        ('require = ["rsk"]', "the nearest is 'risk'"),
        ('expected-failures.plug_in-exakt = "x"', "the nearest is 'plug_in-exact'"),
        ('expected-failures.plug_in-exact = " "', "needs a reason"),
        ("ties = 2", "ties: must be 0 or 1, not 2"),
        ('slots.plug_in.precision = "half"', "slots.plug_in.precision: must be float64 or float32"),
        ("examples = 0", "examples: Expected `int` >= 1"),
        ("ties = ", "pyproject.toml: Invalid value (at line 3"),
        ('require = ["risk"]', "required slot is missing: risk"),
        ("slots.risk.ties = 0", "required slot is missing: risk"),
    ],
)
def test_a_mistake_is_exit_2(project, line, message):
    project.configure(f'target = "right"\n{line}\n')
    result = project.check()
    assert result.status == 2 and message in result.err


def test_an_expected_failure_passes_only_while_it_fails(project):
    project.configure('expected-failures.plug_in-exact = "ties are still open"')
    known = project.check("strict.py")
    assert (known.status, known.statuses["plug_in-exact"], known.failures) == (0, "xfailed", [])
    assert "ties are still open" in known.out and "2 behind a failure" in known.out
    fixed = project.check("right.py")
    assert fixed.status == 1 and "was expected to fail" in fixed.out


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("'right'", 0, "3 passed"),
        ("__import__('right')", 0, "3 passed"),
        ("'strict', ties=0", 0, "Found 1 slot: plug_in."),
        ("'strict'", 1, "eta_hat    [0.5]"),
        ("'math'", 1, "nothing was checked"),
        ("'declines'", 1, "plug_in was not checked"),
        ("", 1, "no target"),
    ],
)
def test_two_lines_give_a_test_for_each_law(project, arguments, status, words):
    project.write("declines.py", "def plug_in(e): raise NotImplementedError")
    project.configure("examples = 10")
    project.write("test_mine.py", TWO_LINES.format(arguments))
    result = project.pytest()
    assert result.status == status and words in result.out


def test_pytest_reads_the_table_and_changes_nothing_for_other_tests(project):
    project.configure(
        """
        target = "strict"
        examples = 10
        expected-failures.plug_in-exact = "ties"
        [tool.pytest.ini_options]
        filterwarnings = ["error"]
        """
    )
    project.write(
        "conftest.py",
        """
        from hypothesis import settings
        settings.register_profile("mine", max_examples=7, deadline=1)
        settings.load_profile("mine")
        """,
    )
    project.write("test_a.py", TWO_LINES.format(""))
    project.write(
        "test_b.py",
        """
        import flint, numpy
        from hypothesis import settings
        def test_state():
            assert (settings().max_examples, flint.ctx.prec) == (7, 53)
            assert numpy.geterr()["invalid"] == "warn"
        """,
    )
    result = project.pytest()
    assert result.status == 0 and "1 passed, 2 skipped, 1 xfailed" in result.out


def test_a_pytest_run_that_does_not_use_it_does_not_import_it(project):
    project.write("test_b.py", "import sys\ndef test(): assert 'regretlib' not in sys.modules")
    assert project.pytest().status == 0
