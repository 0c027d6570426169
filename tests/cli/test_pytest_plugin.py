import os
import subprocess
import sys
from pathlib import Path


def run_pytest(*arguments):
    # Loading it by its entry point's name leaves out whatever other plugins are installed.
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "pdel", "-q", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=env).stdout


def test_each_file_is_a_test():
    Path("test_good.pdel").write_text("X ~ flip(1/2)\nassert P(X) = 1/2")
    Path("test_bad.pdel").write_text(
        "X ~ uniform(1..3)\nask E(X)\nassert X < E(X) + 1\nassert P(X = 1) = 1/2"
    )
    Path("test_broken.pdel").write_text("ask (")
    Path("library.pdel").write_text("assert false")
    Path("named.pdel").write_text("assert true")
    Path("more").mkdir()
    for name in ("test_good", "test_bad", "test_broken", "library"):
        Path(f"{name}.pdel").rename(f"more/{name}.pdel")
    report = run_pytest("more", "named.pdel")
    assert "2 failed, 2 passed" in report
    assert "test_bad.pdel:3:8: assertion failed: X < E(X) + 1" in report
    assert "  X is 3\n  E(X) + 1 is 3\n  in the world where X = 3" in report
    assert "P(X = 1) is 1/3" in report
    assert "E(X): 2" in report
    assert "test_broken.pdel:1:5: error" in report
    assert ".py:" not in report


def test_other_runs_import_almost_nothing():
    Path("test_plain.py").write_text(
        "import sys\n"
        "def test():\n"
        "    assert 'pdel.cli.pytest_plugin' in sys.modules\n"
        "    assert not {'numpy', 'gmpy2', 'click', 'lark', 'pdel.syntax'} & set(sys.modules)\n"
    )
    assert "1 passed" in run_pytest()
