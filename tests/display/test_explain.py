import re
from fractions import Fraction

import pytest

import pdel
from pdel.display.explain import explain
from tests.display.scenes import AWKWARD, ENGINES, FIGURE_2, MUDDY, example, story
from tests.oracle import scenario as oracle
from tests.oracle.worlds import Refused, Unspecified
from tests.properties.comparing import comparable
from tests.properties.stories import seeds

both_engines = pytest.mark.parametrize("engine", ENGINES)


def steps(explanation):
    yield explanation
    for part in explanation.parts:
        yield from steps(part)


def values(explanation):
    return {str(step.formula): step.value for step in steps(explanation)}


def squeezed(explanation):
    return [" ".join(re.sub("[│├└─]", "", line).split()) for line in str(explanation).split("\n")]


@both_engines
def test_each_sub_formula_the_cell_and_the_fraction(engine):
    found = example("madsen_figure_2", "announce X", engine=engine).explain(FIGURE_2, at="X = 3")
    assert values(found) == {
        "P_A(P_B(X = 0) < 1/3 | X + 1 > 3) > 1/2": True,
        "P_A(P_B(X = 0) < 1/3 | X + 1 > 3)": Fraction(2, 3),
        "P_B(X = 0) < 1/3": False,
        "P_B(X = 0)": Fraction(1, 2),
        "X = 0": False,
        "X + 1 > 3": True,
        "X + 1": 4,
        "X": 3,
    }
    assert {
        "In the world where X = 3:",
        "A's cell has 6 worlds, of which 3 count:",
        "X = 2 - false -",
        "→ X = 3 1/6 true false",
        "X = 4 1/6 true true",
        "true in 2 of 3, by weight (1/3) / (1/2) = 2/3",
        "true in 1 of 2, by weight (1/6) / (1/3) = 1/2",
    } <= set(squeezed(found))


@both_engines
def test_an_unsuspected_world_counts_for_knowledge_and_not_for_belief(engine):
    scenario = example("sally_anne", "ask marble", engine=engine)
    assert '→ marble = "box" (rank 1) unsuspected -' in squeezed(
        scenario.explain('B_Sally(marble = "basket")')
    )
    assert '→ marble = "box" (rank 1) false' in squeezed(scenario.explain('K_Sally(marble = "basket")'))
    chain = scenario.explain('CB_everyone(marble = "box")')
    assert 'here, Sally gives some probability to marble = "basket"' in squeezed(chain)


@both_engines
def test_the_chain_that_breaks_common_knowledge_is_a_shortest_one(engine):
    source = "agents A, B\nX ~ uniform(0..9)\ntell A: X // 2\ntell B: (X + 1) // 2\nactual X = 4"
    found = pdel.Scenario(source, engine=engine).explain("C_{A,B}(X > 0, X < 7)")
    assert found.notes[:4] == [
        "a chain of 3 links leads to a world where `X > 0, X < 7` is false:",
        "  here, A cannot rule out X = 5",
        "  there, B cannot rule out X = 6",
        "  there, A cannot rule out X = 7",
    ]
    assert values(found)["X < 7"] is False


def test_a_chain_through_2_to_the_160_worlds(monkeypatch):
    scenario = pdel.Scenario(MUDDY, n=160, engine="diagram")
    found = scenario.explain("C_everyone(any(muddy))")
    assert found.notes[0].startswith("a chain of 160 links") and len(found.notes) < 20
    assert "the narrator has 1 actual world" in str(scenario.explain("P(muddy[1])"))
    monkeypatch.setattr(pdel.limits, "links", 2)
    assert "too long to follow" in str(pdel.Scenario(MUDDY).explain("C_everyone(any(muddy))"))


@both_engines
@pytest.mark.parametrize(
    ("formula", "at", "line"),
    [
        ("1 + P_B(X = 1 | X > 4)", None, "because no world that B considers possible meets the condition"),
        ("E_B(1 / X)", "X = 3", "its parts, in the world where X = 0:"),
        ("E_B(1 / X)", "X = 3", "because division by zero"),
        ("[!X > 2] X", None, "because the announcement is false"),
        ("Y + 1", None, "because of `1 // 0`: division by zero"),
    ],
)
def test_what_made_a_value_undefined(engine, formula, at, line):
    scenario = pdel.Scenario("agents B\nX ~ uniform(0..5)\ntell B: X mod 3\nlet Y = 1 // 0", engine=engine)
    found = scenario.explain(formula, at)
    assert found.value is pdel.UNDEFINED and line in squeezed(found)


def test_definitions_loops_and_announcements_are_followed():
    scenario = pdel.Scenario(MUDDY + "def knows(i) = Kw_{child[i]}(muddy[i])")
    lines = squeezed(
        scenario.explain("[!any(muddy)] any(knows(j) for j in 1..n)", "muddy = [false, true, false]")
    )
    assert lines[0].endswith("(not actual):")
    assert {
        "knows(j) is false (with j = 1)",
        "knows(j) is true (with j = 2)",
        "child[2]'s cell has 1 world:",
    } <= set(lines)


def test_a_formula_that_doubles_at_each_level_gets_a_short_explanation():
    scenario = pdel.Scenario("X ~ uniform(1..2)\ndef f(n) = if n < 2 then X else f(n - 1) + f(n - 2)")
    found = scenario.explain("f(60)", "X = 1")
    assert found.value == 2504730781961 and len(found.lines()) < 150


def test_a_long_fraction_is_rounded_and_never_cut_short():
    scenario = pdel.Scenario("agents A\nX ~ flip(1/2 + 3^-300)")
    assert "P_A(X) is ≈0.5" in squeezed(scenario.explain("P_A(X)"))


def test_mistakes_are_errors_with_a_cause():
    scenario = example("monty_hall")
    for at, cause in ("car = 4", "there is no world where `car = 4`"), ("car", "proposition"):
        with pytest.raises(pdel.PdelError, match=cause):
            scenario.explain("car", at)
    symbolic = pdel.Scenario("agents A\nparam p: 0 < p < 1\nX ~ flip(p)")
    assert "by weight p / 1 = p" in str(symbolic.explain("P_A(X)"))
    with pytest.raises(pdel.PdelError, match="differs when"):
        symbolic.explain("P_A(X) > 1/2")


def test_symbols_stay_text():
    found = pdel.Scenario(AWKWARD).explain("Kw_β(word)")
    assert '"<script>"' in str(found) and "<script" not in found._repr_html_() and "\a" not in str(found)


@pytest.mark.parametrize("seed", seeds(16))
def test_random_formulas_get_the_oracles_value_and_the_right_fractions(seed):
    told = story(seed)
    scenario = pdel.Scenario(told.text, engine=ENGINES[seed % 2])
    for query in [told.query() for _ in range(6)]:
        try:
            oracle.values(told.space, query)
            expected = oracle.distribution(told.space, query)
            scenario.ask(query)
        except (Refused, Unspecified, pdel.PdelError):
            continue
        found = explain(scenario, query)
        assert comparable(found.value) in {comparable(value) for value in expected}
        for step in steps(found):
            if getattr(step.formula, "operator", "") == "P" and step.value is not pdel.UNDEFINED:
                (note,) = [note for note in step.notes if note.startswith("true in") and "…" not in note] or [
                    ""
                ]
                if note:
                    top, bottom, result = re.findall(r"[\d/]*\d", note.split("weight")[1])
                    assert Fraction(top) / Fraction(bottom) == Fraction(result) == step.value
