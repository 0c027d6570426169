"""The REPL as a person meets it, through a pty."""

from pathlib import Path

READY = "\x1b[?2004h"  # the editor turns on bracketed paste as it starts to read


def enter(child, keys, reply=None):
    child.expect_exact(READY)
    child.send(keys + "\r")
    if reply:
        child.expect_exact(reply)


def complete(child, start, shown, rest, reply):
    child.expect_exact(READY)
    child.send(start + "\t")
    child.expect_exact(shown)
    child.send(rest + "\r")
    child.expect_exact(reply)


def test_a_sitting(terminal):
    child = terminal()
    enter(child, "agents Alice, Bob")
    complete(child, "X ~ unif", "orm", "1..6)", "6 worlds")
    # Margins are put in, an `else` moves out, and a margin that is typed is not doubled.
    enter(child, "for i in 1..2:\rif i = 1:\rtell Alice: X > 4\relse:\rtell Bob: X = 1\r")
    enter(child, "for i in 1..1:\r    let a = 1\r    let b = 2\r")
    enter(child, "if a = 2: let c = 1\relse: let c = 7")
    complete(child, "E(P_Al", "ice", "X = 6)^2) * (a +\rb + c)", "5/6 (0.833333)")
    enter(child, "tell Alce: X", "did you mean `Alice`?")
    enter(child, "\x1b[200~announce X > 1\n:undo\nannounce X > 2\x1b[201~", "4 worlds")

    enter(child, "for i in 1..100000:\rannounce X > 3\rfor j in 1..100000: let y = j\r", "Ctrl-C stops it")
    child.sendintr()
    child.expect_exact("the scenario is as it was")
    child.expect_exact(READY)
    child.send("half a li")
    child.sendintr()
    enter(child, "E(X)", "9/2 (4.5)")

    enter(child, "uniform(1..50)", "and 10 more")
    enter(child, ":all", "  50  ")
    enter(child, ":save out.pdel", "saved out.pdel")
    enter(child, "P(X = 3)", "1/4 (0.25)")
    child.expect_exact(READY)
    child.sendeof()
    assert "Traceback" not in child.read()
    child.close()
    assert child.exitstatus == 0

    child = terminal("repl", "out.pdel")
    child.expect_exact("4 worlds")
    child.expect_exact(READY)
    child.expect_exact("pdel>")
    child.send("\x12X = 3")  # Ctrl-R finds it in the last sitting's history
    child.expect_exact("I-search")
    child.send("\r\r")
    child.expect_exact("1/4 (0.25)")


def test_broken_file_and_unwritable_history(terminal):
    Path("state").write_text("a file where the history's folder should be")
    Path("a.pdel").write_text("ask nothing")
    child = terminal("repl", "a.pdel")
    child.expect_exact("`nothing` is not declared")
    Path("a.pdel").write_text("ask 6 * 7")
    enter(child, ":load", "6 * 7: 42")
    enter(child, "exit")
    assert "Traceback" not in child.read()
