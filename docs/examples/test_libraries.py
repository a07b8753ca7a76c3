"""The verdicts in docs/libraries.md, against the installed libraries: `pytest docs/examples`."""

import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

TORCH = ("--precision", "float32", "--ties", "0")


def check(*words):
    command = [sys.executable, "-m", "regretlib", "check", *words]
    return subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True)


@pytest.mark.parametrize(
    "words",
    [
        ["sklearn.metrics"],
        ["sklearn.metrics:mean_pinball_loss", "--as", "mean_loss"],
        ["with_sklearn.py"],
        ["with_scipy.py"],
        ["with_torchmetrics.py", *TORCH],
    ],
    ids=lambda words: words[0],
)
def test_library_passes(words):
    result = check(*words)
    assert result.returncode == 0, result.stdout + result.stderr


def test_torchmetrics_drops_weights_without_its_nan_guard():
    result = check("with_torchmetrics.py:unguarded_mean", "--as", "mean_absolute_error", *TORCH)
    assert result.returncode == 1, f"fixed in torchmetrics {version('torchmetrics')}?"
    assert "the weights are ignored" in result.stdout
