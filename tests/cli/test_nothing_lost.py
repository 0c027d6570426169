"""Ctrl-C, a full disk, a damaged cache and runs at the same time, in real processes."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.cli.test_terminal import READY, enter
from tests.properties.stories import seeds

TIMEOUT = pytest.importorskip("pexpect").TIMEOUT
PDEL = [sys.executable, "-m", "pdel"]
DIE = "let n = 6\nagents A\nX ~ uniform(1..n)\ntell A: X > 4\nask P(X = 1)\n"
CHILDREN = """
agents child[1..10]
for i in 1..10: muddy[i] ~ flip(1/3)
for i in 1..10: tell child[i]: [muddy[j] for j in 1..10 if j != i]
model m(k):
    z ~ uniform(0..k)
    return z
"""
# Each changes the scenario at once, and then goes on for hours.
ENDLESS = [
    """announce any(muddy)
for r in 1..100000:
    Y ~ m(count(muddy) + r)
    tell child[1]: Y > 1
    let q = P_{child[2]}(Y = 0)
    forget Y, q
""",
    """for i in 1..14: b[i] ~ flip(1/3)
for r in 1..1000000:
    tell child[1]: muddy[1] or b[1 + r mod 14]
    let q = E(P_{child[1]}(count(b) > count(muddy)))
""",
    """for r in 1..100000:
    for s in 1..100000: set muddy[1] = not muddy[2]
""",
]


def probe(child, label):
    """It is typed again if a Ctrl-C that came late drops the line."""
    query = f"[{label}, P(not any(muddy)), E(P_{{child[1]}}(muddy[1])^2), prob(m(3), 1)]"
    for _ in range(20):
        child.send(f"\x03{query}\r")
        if child.expect([rf"\[{label}, (\d.*?)\]\r", TIMEOUT], timeout=3) == 0:
            return child.match[1]
    return None


@pytest.mark.parametrize("engine", ["table", "diagram", "auto"])
def test_ctrl_c_at_any_moment_leaves_the_repl_and_its_scenario(terminal, engine):
    Path("a.pdel").write_text(CHILDREN)
    child = terminal("repl", "a.pdel", "--engine", engine)
    child.delaybeforesend = None
    with open("screen", "w", encoding="utf-8") as child.logfile_read:
        for seed in seeds(6):
            chance = random.Random(seed)
            enter(child, f"\x1b[200~{ENDLESS[seed % 3]}\x1b[201~", "\x1b[?2004l")
            time.sleep(chance.choice([0.01, 0.1, 1]) * chance.random())
            while child.expect_exact([READY, TIMEOUT], timeout=0.005):
                child.sendintr()  # as when the key is held down
            assert probe(child, seed) == "1024/59049, 1/9, 1/4"
    screen = Path("screen").read_text(encoding="utf-8")
    assert "the scenario is as it was" in screen
    assert "Traceback" not in screen and "error" not in screen


def test_a_ctrl_c_that_lands_in_a_finaliser_still_stops_the_work():
    code = """
import signal, time
from pdel.cli.interrupts import Interrupts

class Litter:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def work():
    Litter()
    for _ in range(3000):
        time.sleep(0.01)

interrupts = Interrupts()
signal.raise_signal(signal.SIGINT)  # with no work at hand, it does nothing
try:
    interrupts.during(work)
except KeyboardInterrupt:
    print("stopped")
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("stopped\n", "")


WRITERS = pytest.mark.parametrize(
    ("arguments", "typed", "name"),
    [
        ("repl a.pdel", ":save out/x.pdel", "x.pdel"),
        ("show a.pdel -o out/x.svg", "", "x.svg"),
        ("show a.pdel -o out/x.html", "", "x.html"),
        ("sweep a.pdel --set n=5..6 -j1 -o out/x.csv", "", "x.csv"),
    ],
)


def prepare(name):
    Path("a.pdel").write_text(DIE)
    Path("out").mkdir()
    Path("out", name).write_text("old")


def written():
    return {file.name: file.read_text() for file in Path("out").iterdir()}


@WRITERS
def test_a_disk_that_fills_up_leaves_the_old_file(arguments, typed, name):
    resource = pytest.importorskip("resource")
    prepare(name)
    done = subprocess.run(
        [*PDEL, *arguments.split()],
        input=typed,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
    )
    assert done.returncode == 2 and f"cannot write out/{name}" in done.stderr
    assert written() == {name: "old"}


@WRITERS
def test_ctrl_c_in_mid_write_leaves_the_old_file(pdel, monkeypatch, arguments, typed, name):
    def half(path, content, write=Path.write_bytes):
        write(path, content[: len(content) // 2])
        raise KeyboardInterrupt

    prepare(name)
    pdel("run", "a.pdel")  # so that the parser's cache is not what gets written
    monkeypatch.setattr(Path, "write_bytes", half)
    assert pdel(*arguments.split(), input=typed).exit_code == 130
    assert written() == {name: "old"}


def test_runs_at_once_share_a_cold_cache_and_an_output(folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    prepare("x.txt")
    commands = [[*PDEL, "sweep", "a.pdel", "--set", f"n={n}", "-o", "out/x.txt"] for n in (2, 4, 5)]
    runs = [subprocess.Popen(command, stderr=subprocess.PIPE) for command in commands]
    assert [(run.communicate()[1], run.returncode) for run in runs] == [(b"", 0)] * 3
    assert written() in [{"x.txt": f"P(X = 1):\n  n  value\n  {n}  1/{n} ({1 / n})\n"} for n in (2, 4, 5)]


@pytest.mark.skipif(sys.platform != "linux", reason="the cache's place is set in Linux's way")
def test_a_damaged_or_unwritable_cache_changes_no_answer(folder, monkeypatch):
    def run(cache):
        monkeypatch.setenv("XDG_CACHE_HOME", str(folder / cache))
        done = subprocess.run([*PDEL, "run", "a.pdel"], capture_output=True, text=True)
        assert (done.stdout, done.stderr) == ("P(X = 1): 1/6 (0.166667)\n", "")

    Path("a.pdel").write_text(DIE)
    run("cache")
    files = list(Path("cache/pdel").iterdir())
    assert files
    for file in files:
        file.write_bytes(file.read_bytes()[:-100])
    run("cache")
    run("a.pdel")  # no folder can be made inside a file


@pytest.mark.parametrize("arguments", ["run a.pdel --json", "repl a.pdel", "sweep a.pdel --set n=5..6"])
def test_a_pipe_that_nobody_reads(arguments):
    Path("a.pdel").write_text(DIE)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PDEL, *arguments.split()], input=b"", stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
