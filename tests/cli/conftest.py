import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from pdel import limits
from pdel.cli.main import commands


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, with a history of its own, and leaves the limits alone."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    before = dict(vars(limits))
    yield tmp_path
    vars(limits).clear()
    vars(limits).update(before)


@pytest.fixture
def pdel():
    """Runs the command in this process, after saving `file` as a.pdel."""

    def run(*arguments, file=None, input=None):
        if file is not None:
            Path("a.pdel").write_text(file, encoding="utf-8")
        return CliRunner().invoke(commands, arguments, input=input, catch_exceptions=False)

    return run


@pytest.fixture
def terminal():
    """Starts the command on a pseudo-terminal."""
    pexpect = pytest.importorskip("pexpect")
    if os.name != "posix":
        pytest.skip("needs a pty")
    children = []

    def start(*arguments):
        env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONUTF8": "1"}
        command = ["-m", "pdel", *arguments]
        child = pexpect.spawn(
            sys.executable, command, env=env, encoding="utf-8", dimensions=(40, 120), timeout=60
        )
        children.append(child)
        return child

    yield start
    for child in children:
        child.close(force=True)
