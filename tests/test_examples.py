"""Every example runs, asserts its answer, and is listed."""

from pathlib import Path

import pytest

import pdel
from pdel.syntax.parser import parse_script
from pdel.syntax.statements import Ask, Assert
from pdel.values.errors import Source
from tests.oracle import scenario as oracle

FOLDER = Path(__file__).parent.parent / "examples"
EXAMPLES = {path.stem: path for path in sorted(FOLDER.glob("*.pdel"))}
# Not exact, or too large for brute force.
BEYOND_THE_ORACLE = {
    "noisy_channel",
    "tic_tac_toe",
    "beauty_contest",
    "email_game",
    "sum_and_product",
    "teammate",
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_assertions_hold(name):
    pdel.load(EXAMPLES[name])


@pytest.mark.parametrize("name", sorted(EXAMPLES.keys() - BEYOND_THE_ORACLE))
def test_the_oracle_finds_the_same_answers(name):
    oracle.after(EXAMPLES[name].read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_tells_a_story_and_is_listed(name):
    text = EXAMPLES[name].read_text(encoding="utf-8")
    kinds = {type(node) for statement in parse_script(Source(name, text)) for node in statement.walk()}
    assert text.startswith("# ")
    assert {Ask, Assert} <= kinds
    assert f"({name}.pdel)" in (FOLDER / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("n", [1, 2, 10])
def test_muddy_children_of_any_number(n):
    assert pdel.load(EXAMPLES["muddy_children"], n=n).value("round") == n
