"""The scenarios that fix the language's meaning, on each engine that they fit."""

from pathlib import Path

import pytest

import pdel
from tests.oracle import scenario as oracle

FILES = {f"{path.parent.name}/{path.stem}": path for path in sorted(Path(__file__).parent.glob("*/*.pdel"))}
APPROXIMATE = {"agents/approximate", "agents/tic_tac_toe"}
TOO_LARGE_FOR_THE_ORACLE = {"agents/beauty_contest", "core/sum_and_product"}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("engine", ["auto", "table"])
def test_assertions_hold(name, engine):
    pdel.load(FILES[name], engine=engine)


@pytest.mark.parametrize("name", sorted(FILES.keys() - APPROXIMATE))
def test_assertions_hold_on_diagrams(name):
    pdel.load(FILES[name], engine="diagram")


@pytest.mark.parametrize("name", sorted(FILES.keys() - APPROXIMATE - TOO_LARGE_FOR_THE_ORACLE))
def test_the_oracle_reads_the_language_the_same_way(name):
    oracle.after(FILES[name].read_text(encoding="utf-8"))


@pytest.mark.parametrize("engine", ["table", "diagram"])
def test_a_false_assertion_would_be_noticed(engine):
    text = FILES["core/monty_hall"].read_text(encoding="utf-8")
    with pytest.raises(AssertionError):
        pdel.Scenario(text.replace("2/3", "1/2"), engine=engine)
