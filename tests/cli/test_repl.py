"""The REPL's meaning, through piped input."""

import random
import sys
from pathlib import Path

import pytest

from pdel.cli.conversation import Conversation
from pdel.cli.directives import respond
from pdel.cli.entries import entries
from pdel.cli.options import Setup
from pdel.values.errors import Source

DIE = "agents A, B\nX ~ uniform(1..4)\ntell A: X > 2\n"
EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.pdel"))


def test_ask_is_optional_and_errors_lose_nothing(pdel):
    result = pdel(input=DIE + "announce X > 1, X > 9\nP(X = 1)\nY\nask E(X)\n")
    assert (result.exit_code, result.stdout) == (2, "1/4 (0.25)\n5/2 (2.5)\n")
    assert "<stdin>:6:1: error: `Y` is not declared" in result.stderr


def test_failed_block_is_taken_back_whole(pdel):
    assert pdel(input=DIE + "for i in 1..4:\n    announce X > i\nP(X = 1)").stdout == "1/4 (0.25)\n"


def test_error_in_an_earlier_entry_has_its_line(pdel):
    result = pdel(input="\n\ndef f(x) = flip(x)\nY ~ f(2)\n")
    assert result.stderr.startswith("<stdin>:3:")


def test_entries():
    text = [
        "# a comment",
        "if true: ask 1",
        "else: ask 2",
        "for i in 1..2:",
        "    ask '(' # (",
        "",
        "# still inside",
        "    ask i",
        "let x = [1,",
        "2]",
        "ask (1",
        ":undo",
        "model f(): return g()",
        "model g(): return 1",
    ]
    found = list(entries(text))
    assert [(line, entry.count("\n") + 1) for line, entry in found] == [
        (2, 2),
        (4, 5),
        (9, 2),
        (11, 1),
        (12, 1),
        (13, 2),
    ]


@pytest.mark.parametrize("name", ["muddy_children", "sally_anne", "implicature", "monty_hall"])
def test_a_piped_file_runs(pdel, name):
    (path,) = [each for each in EXAMPLES if each.stem == name]
    result = pdel(input=b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert (result.exit_code, result.stderr) == (0, "")


def test_binary_input(pdel):
    result = pdel(input=b"\xff\xfe\x00")
    assert result.exit_code == 2
    assert "not UTF-8" in result.stderr


def test_undo_skips_queries_and_takes_back_a_reset(pdel):
    result = pdel(input=DIE + "announce X > 1\nE(X)\n:reset\n:undo\nE(X)\n:undo\nE(X)")
    assert result.stdout.splitlines() == ["3", "undid :reset", "3", "undid announce X > 1", "5/2 (2.5)"]
    assert "nothing to undo" in pdel(input=":undo").stderr


def test_undo_goes_all_the_way_back(pdel):
    steps = "let x = 0\n" + "set x = x + 1\n" * 5 + ":reset\nlet x = 50\n" + "set x = x + 1\n" * 4
    lines = pdel(input=steps + ":undo\nx\n" * 11).stdout.splitlines()
    assert [line for line in lines if line.isdigit()] == [
        "53",
        "52",
        "51",
        "50",
        "5",
        "4",
        "3",
        "2",
        "1",
        "0",
    ]


def test_worlds_and_cells(pdel):
    result = pdel(input=DIE + "actual X != 4\nannounce X != 1\n:worlds\n:cells A")
    assert result.stdout.splitlines() == [
        "3 worlds",
        "  X  probability  actual",
        "  2  1/2 (0.5)    yes",
        "  3  1/2 (0.5)    yes",
        "  4  0            no",
        "A has 2 cells",
        "  cell  X  probability  actual",
        "  1     2  1            yes",
        "  2     3  1/2 (0.5)    yes",
        "        4  1/2 (0.5)    no",
    ]


def test_cells_of_a_family_and_a_large_space(pdel):
    script = "agents c[1..2]\nfor i in 1..12: m[i] ~ flip(1/2)\ntell c[2]: m[1]\n"
    lines = pdel(input=script + ":worlds\n:cells c[2] on m[1]").stdout.splitlines()
    assert lines[0].startswith("4,096 worlds, projected on m[1], m[2]")
    assert "the cells of c[2], projected on m[1]" in lines
    assert len(lines) < 80


def test_explain(pdel):
    result = pdel(input=DIE + "let at = X\nexplain P_A(at = 3) at at = 4\n:explain K_B(X > 2)")
    assert result.exit_code == 0
    assert "P_A(at = 3)  is  1/2" in result.stdout
    assert "K_B(X > 2)  is  false" in result.stdout


def test_show(pdel, monkeypatch):
    typed = ':show -o a b.svg --agent A --on X > 1\n:show P_A(X = 1) > 0 or "a -o b" = "c" -o tree.dot\n'
    result = pdel(input=DIE + typed + ":show -o page.html")
    assert result.stdout == "wrote a b.svg\nwrote tree.dot\nwrote page.html\n"
    assert "X &gt; 1" in Path("a b.svg").read_text()
    assert "a -o b" in Path("tree.dot").read_text()
    monkeypatch.setattr("pdel.cli.directives.user_cache_dir", lambda *_, **__: "cache")
    assert pdel(input=DIE + ":show").exit_code == 0
    assert "<svg" in Path("cache/show.svg").read_text()


def test_variables_may_be_named_like_commands(pdel):
    assert pdel(input="explain ~ uniform([1])\nlet help = 2\nexplain + help\nhelp").stdout == "3\n2\n"


def test_save_replays_after_set_load_and_undo(pdel):
    Path("b c.pdel").write_text("tell B: X # and more")
    file = "# The story.\nlet n = 4  # sides\nagents A, B\nX ~ uniform(1..n)\n"
    typed = """let junk = 1
:load
announce X > 1
announce X > 5
:undo
:include b c.pdel
assert X = 0
for i in 1..2:
    P(X > i)
:save out.pdel
"""
    shown = ":worlds\n:cells\n"
    first = pdel("repl", "a.pdel", "--set", "n=3+3", file=file, input=typed + shown)
    again = pdel("repl", "out.pdel", input=shown)
    assert (first.exit_code, again.exit_code) == (1, 0)
    assert "5 worlds" in again.stdout
    assert first.stdout.partition("5 worlds")[2] == again.stdout.partition("5 worlds")[2]
    saved = Path("out.pdel").read_text()
    assert saved.startswith("# The story.\nlet n = 3 + 3  # sides\n")
    assert "junk" not in saved


def test_a_saved_model_may_have_the_name_of_a_forgotten_variable(pdel):
    pdel(input=DIE + "E(X)\nforget X\nmodel X(): return 7\nmean(X())\n:save out.pdel")
    assert pdel("run", "out.pdel").output == "E(X): 5/2 (2.5)\nmean(X()): 7\n"


def test_failed_load_and_save_lose_nothing(pdel):
    result = pdel(
        input=DIE + ":load a.pdel\n:save no/such.pdel\nE(X)\n:reset\n:save a.pdel", file="announce false"
    )
    assert result.stdout == "5/2 (2.5)\n"
    assert Path("a.pdel").read_text() == "announce false"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (":lod", "did you mean `:load`?"),
        (":l", "`:load` or `:limit`"),
        (":save", "write `:save FILE`"),
        (":undo 2", "takes nothing"),
        (":load", "no file has been loaded"),
        (":cells C", "there is no agent `C`"),
        (":show -o", "needs a value"),
        (":all", "no answer yet"),
        (":limit members=2\n[i for i in 1..9]", "the limit is 2"),
    ],
)
def test_bad_commands(pdel, line, message):
    assert message in pdel(input=DIE + line).stderr


def test_help_and_quit(pdel):
    result = pdel(input="help\n:q\n41 + 1")
    assert ":undo" in result.stdout
    assert "42" not in result.stdout


@pytest.mark.parametrize("engine", ["table", "diagram"])
def test_an_interrupt_anywhere_changes_nothing(engine, capsys):
    """It is raised at a random call; afterwards the statement must still give what it would have."""
    start = DIE + "model m(k):\n    z ~ uniform(0..k)\n    return z\n"
    statement = (
        "for i in 1..2:\n    Y ~ m(X + i)\n    tell B: Y > i\n    announce P_A(Y = 0) < 1/3\n    forget Y"
    )
    probe = "[P(X = 3), E(P_B(X = 3)^2)]"

    def attempt(calls):
        talk = Conversation(Setup(engine=engine))
        talk.say(Source("", start))
        before, seen = talk.now, 0

        def count(frame, event, argument):
            nonlocal seen
            # Python would only print an exception from a finaliser.
            seen += event == "call" and frame.f_code.co_name != "__del__" and not frame.f_code.co_flags & 0x20
            if seen == calls:
                raise KeyboardInterrupt

        limit = sys.getrecursionlimit()
        try:
            sys.setprofile(count)
            respond(talk, Source("", statement))
        except KeyboardInterrupt:
            assert talk.now is before
            respond(talk, Source("", statement))
        finally:
            sys.setprofile(None)
            sys.setrecursionlimit(limit)
        return seen, talk.scenario.value(probe)

    attempt(-1)  # so that no import is interrupted
    total, expected = attempt(-1)
    for calls in random.Random(1).sample(range(1, total), 25):
        assert attempt(calls)[1] == expected
