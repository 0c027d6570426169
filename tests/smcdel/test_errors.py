"""A bad file gets a place, a cause and a remedy."""

import random
import re

import pytest

from pdel import PdelError, limits
from pdel.smcdel import check
from tests.smcdel.random_files import random_file

HEAD = "VARS 1,2\nLAW 1 | 2\nOBS alice: 1\n    bob: 2\n"


@pytest.mark.parametrize(
    ("text", "place", "cause", "hint"),
    [
        (HEAD + "VALID? 1 & 3", "5:12", "atom 3 is not in VARS", "add it"),
        (HEAD + "VALID? Forall 1, -- 8\n 7 Top", "6:2", "atom 7 is not in VARS", "add it"),
        (HEAD + "VALID? OR(1, ~2, ~3, 4)", "5:19", "atom 3 is not in VARS", "add it"),
        (HEAD.encode("utf-16-le").decode(), "1:1", "expected `VARS`", "UTF-16"),
        (HEAD + "TRUE? {1,4} 1", "5:10", "atom 4 is not in VARS", "add it"),
        (HEAD + "carol: 1,5", "5:10", "atom 5 is not in VARS", "add it"),
        ("VARS 1 LAW 2 OBS a: 1", "1:12", "atom 2 is not in VARS", "add it"),
        (HEAD + "VALID? [bob, alise ! 1] 2", "5:14", "agent `alise` is not in OBS", "`alice`"),
        (HEAD + "VALID? Top\nTRUE? {} 1", "6:1", "the state {} does not satisfy the LAW", "WHERE? Top"),
        ("VARS 1,2,1 LAW Top OBS a: 1", "1:10", "atom 1 is in VARS twice", "once"),
        (HEAD + "bob: 1", "5:1", "`bob` is in OBS twice", "one entry"),
        ("VARS 1 LAW K a 1 OBS a: 1", "1:14", "the LAW cannot speak of agents", "Boolean"),
        ("VARS 1 LAW [! 1] 1 OBS a: 1", "1:12", "the LAW cannot speak of agents", "Boolean"),
        (HEAD + "VALID? (1 -> (2)\nVALID? 1", "5:8", "this `(` is never closed", "`)`"),
        (HEAD + "VALID? <! 1 -> 2", "5:8", "this `<` is never closed", "`>`"),
        (HEAD + "VALID? 1 &", "5:11", "expected a formula, but the file ends", "a file reads"),
        (HEAD + "VALID? alice knows 1", "5:14", "found `knows`", "`that` or `whether`"),
        (HEAD + "VALID? 1 => 2", "5:10", "found `=`", "`->`"),
        (HEAD + "VALID? 1 && 2", "5:11", "found `&`", "write `&`"),
        (HEAD + "VALID? !1", "5:8", "found `!`", "`~`"),
        (HEAD + "VALID? p1", "5:10", "the file ends", "bare number"),
        (HEAD + "VALID? Xor(1,2)", "5:8", "neither a keyword nor an agent", "`XOR`"),
        (HEAD + "VALID 1", "5:7", "expected `:`", "`VALID?`"),
        (HEAD + "# note", "5:1", "found `#`", "`--`"),
        (HEAD + "agent_3: 1", "5:6", "found `_`", "letters and digits"),
        (HEAD + "VALID? " + "9" * 5000, "5:8", "expected a formula", "18 digits"),
        ("VARS 1 2 LAW Top", "1:8", "expected `LAW`", "comma"),
        ("", "1:1", "expected `VARS`, but the file ends", "a file reads"),
        ("\x1b[32mVARS 1", "1:1", r"found '\x1b'", "colour code"),
        ("\x00", "1:1", r"found '\x00'", "a binary"),
    ],
    ids=lambda value: value[-25:].replace("\x00", ""),
)
def test_message(text, place, cause, hint):
    with pytest.raises(PdelError) as caught:
        check(text)
    assert str(caught.value.place) == f"<smcdel>:{place}"
    assert cause in caught.value.cause
    assert hint in caught.value.hint


@pytest.mark.parametrize("level", ["(", "K bob ", "[! 1] ", "1 -> ", "1 & 2 | "])
def test_deep_nesting_is_refused(level):
    with pytest.raises(PdelError, match="nested too deeply"):
        check(f"{HEAD} VALID? {level * 10_000} 1")


def test_too_many_states_are_not_listed():
    with pytest.raises(PdelError, match="too many states"):
        check(f"VARS {','.join(map(str, range(40)))} LAW Top OBS a: 1 WHERE? 1", engine="diagram")


def test_only_text_is_read():
    with pytest.raises(PdelError, match="not a bytes"):
        check(b"VARS 1")


def test_damaged_files_get_an_answer_or_a_message():
    rng, refused = random.Random(0), 0
    for seed in range(40):
        tokens = re.findall(r"\w+|\W", random_file(seed)[0])
        for _ in range(20):
            damaged, at = list(tokens), rng.randrange(len(tokens))
            damaged[at : at + rng.randrange(3)] = rng.sample(tokens, rng.randrange(3))
            try:
                check("".join(damaged))
            except PdelError as error:
                assert error.place and error.hint
                refused += 1
    assert refused > 400


def test_too_many_atoms_for_the_table_are_shown_in_vars(monkeypatch):
    monkeypatch.setattr(limits, "worlds", 4)
    with pytest.raises(PdelError, match="too many") as caught:
        check("VARS 1,2,3 LAW Top OBS a: 1", engine="table")
    assert caught.value.place.text == "1,2,3"
