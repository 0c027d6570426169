"""`pdel smcdel`."""

import subprocess
import sys

FILE = """\
VARS 1,2
LAW 1 | 2
OBS alice: 1
TRUE? {2} alice knows that 2
VALID? alice knows  -- not if she sees 1
  whether 2
WHERE? 1
"""


def pdel(*arguments):
    return subprocess.run([sys.executable, "-m", "pdel", *arguments], capture_output=True, text=True)


def test_answers_with_a_counterexample(tmp_path):
    (path := tmp_path / "model.txt").write_text(FILE)
    result = pdel("smcdel", path)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.split("\n\n") == [
        "Is alice knows that 2 true at [2]?\nTrue",
        "Is alice knows whether 2 valid on F?\nFalse\nCounterexample: [1]",
        "At which states is 1 true?\n[1]\n[1,2]",
        "",
    ]


def test_the_translation_runs(tmp_path):
    (path := tmp_path / "model.txt").write_text(FILE)
    (scenario := tmp_path / "model.pdel").write_text(pdel("smcdel", path, "--translate").stdout)
    result = pdel("run", scenario, "--json")
    assert (result.returncode, len(result.stdout.splitlines())) == (0, 3)


def test_a_state_outside_the_law_is_refused_before_any_answer(tmp_path):
    (path := tmp_path / "model.txt").write_text(FILE + "TRUE? {} Top\n")
    result = pdel("smcdel", path)
    assert (result.returncode, result.stdout) == (2, "")
    assert "model.txt:8:1: error: the state {} does not satisfy the LAW" in result.stderr
