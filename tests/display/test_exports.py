import sys
from fractions import Fraction

import networkx
import pytest
import sympy

import pdel
from tests.display.scenes import AWKWARD, ENGINES, MUDDY, SYMBOLS, example


@pytest.mark.parametrize("engine", ENGINES)
def test_the_muddy_children_are_a_cube(engine):
    graph = pdel.Scenario(MUDDY, engine=engine).kripke()
    plain = networkx.Graph((a, b) for a, b in graph.edges() if a != b)
    assert networkx.is_isomorphic(plain, networkx.hypercube_graph(3))
    assert graph.nodes[7] == {
        "values": {"n": 3, "muddy[1]": True, "muddy[2]": True, "muddy[3]": True},
        "actual": True,
        "rank": 0,
        "probability": 1,
    }
    assert graph.edges[7, 3, "child[1]"] == {"agent": "child[1]", "probability": Fraction(1, 2)}


def test_an_edge_to_an_unsuspected_world_has_probability_0():
    graph = example("sally_anne", "ask marble").kripke()
    assert sorted(graph.edges(keys=True, data="probability")) == [
        (0, 0, "Anne", 1),
        (0, 0, "Sally", 1),
        (0, 1, "Sally", 0),
        (1, 0, "Sally", 1),
        (1, 1, "Anne", 1),
        (1, 1, "Sally", 0),
    ]


@pytest.mark.parametrize("engine", ENGINES)
def test_worlds_as_a_frame(engine):
    pytest.importorskip("pandas")
    third = Fraction(1, 3)
    assert example("monty_hall", engine=engine).worlds().to_dict("list") == {
        "car": [1, 1, 2, 3],
        "opened": [2, 3, 3, 2],
        "actual": [False, True, True, False],
        "rank": [0, 0, 0, 0],
        "probability": [0, third, 2 * third, 0],
        "cell_Player": [0, 1, 1, 0],
        "P_Player": [third, third, 2 * third, 2 * third],
        "cell_Host": [0, 1, 2, 3],
        "P_Host": [1, 1, 1, 1],
    }


def test_frames_keep_names_and_values_as_they_are():
    pytest.importorskip("pandas")
    frame = pdel.Scenario("rank ~ uniform([10^30 + 1, sqrt(2)])").worlds()
    assert frame["rank"][1] == 10**30 + 1 and list(frame["rank_"]) == [0, 0]
    assert set(SYMBOLS) < set(pdel.Scenario(AWKWARD).worlds()["word"])
    for query in "X", "Dist(X)":
        frame = pdel.Scenario("X ~ bernoulli(1/3)").ask(query).to_frame()
        assert frame.to_dict("list") == {"value": [0, 1], "probability": [Fraction(2, 3), Fraction(1, 3)]}


def test_a_large_space_is_refused_unless_it_is_projected():
    pytest.importorskip("pandas")
    scenario = pdel.Scenario(MUDDY, n=160, engine="diagram")
    for export in scenario.worlds, scenario.kripke:
        with pytest.raises(pdel.PdelError, match="too many to export"):
            export()
    assert list(scenario.worlds(on="muddy[7]")["probability"]) == [0, 1]
    with pytest.raises(pdel.PdelError, match="4,000,000 edges"):
        pdel.Scenario("agents A\nX ~ uniform(1..2000)").kripke()


def test_a_parameter_is_in_the_probabilities_and_is_no_variable():
    node = pdel.Scenario("param p: 0 < p < 1\nX ~ flip(p)").kripke().nodes[1]
    assert (node["values"], str(node["probability"])) == ({"X": True}, "p")


def test_without_pandas_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(pdel.PdelError, match=r"pdel\[pandas\]"):
        pdel.Scenario("X ~ flip(1/2)").worlds()


def test_answers_as_sympy():
    scenario = pdel.Scenario("X ~ bernoulli(1/3)")
    third = sympy.Rational(1, 3)
    assert scenario.ask("P(X = 1)").to_sympy() == third
    assert scenario.ask("X").to_sympy() == sympy.Dict({0: 2 * third, 1: third})
    assert scenario.ask("[1, 1/3]").to_sympy() == sympy.Tuple(1, third)
    assert scenario.ask("X < 2").to_sympy() is sympy.true
    assert scenario.ask("1/0").to_sympy() is sympy.nan
    assert scenario.ask('"1+1"').to_sympy().name == "1+1"
    (p,) = (
        answer := pdel.Scenario("param p: 0 < p < 1\nX ~ flip(p)").ask("P(not X)").to_sympy()
    ).free_symbols
    assert answer == 1 - p
