"""The names that Python programs call."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

import pdel
from pdel.syntax.parser import parse_script
from pdel.values.errors import Source


def test_the_basic_calls():
    scenario = pdel.Scenario("agents A\nX ~ uniform(1..6)")
    scenario.run("tell A: X > 4")
    assert scenario.value("P(P_A(X = 6) > 0)") == Fraction(1, 3)
    assert scenario.distribution("P_A(X = 6)") == {0: Fraction(2, 3), Fraction(1, 2): Fraction(1, 3)}
    assert scenario.holds("K_A(X > 4) or K_A(X <= 4)")
    assert not scenario.holds("X > 1")
    with pytest.raises(pdel.PdelError, match="6 values"):
        scenario.value("X")


def test_values_have_plain_python_types():
    value = pdel.Scenario("agents A").value('[4/2, 1/2, true, "s", {1}, sqrt(2), A]')
    assert list(map(type, value)) == [int, Fraction, bool, str, frozenset, float, str]
    assert type(value[1].numerator) is int


def test_undefined_is_neither_true_nor_false():
    with pytest.raises(pdel.PdelError):
        bool(pdel.Scenario().value("1/0 = 1"))


@pytest.mark.parametrize(
    ("passed", "expected"),
    [
        (0.1, Fraction(1, 10)),
        (np.float32(0.1), Fraction(1, 10)),
        (np.int64(2**62), 2**62),
        (np.bool_(True), True),
        (np.array([[0.5, 1], [0, 0.1]], dtype=np.float32), ((Fraction(1, 2), 1), (0, Fraction(1, 10)))),
        (np.array(["a", "b"]), ("a", "b")),
        ({"tea": [1, 2.5]}, {"tea": (1, Fraction(5, 2))}),
        ("x + 1", "x + 1"),
    ],
)
def test_a_let_takes_python_values(passed, expected):
    value = pdel.Scenario("let x = 0", x=passed).value("x")
    assert value == expected
    assert isinstance(value, bool) == isinstance(expected, bool)


@pytest.mark.parametrize("passed", [float("nan"), object(), None, 1j])
def test_a_value_that_means_nothing_is_refused(passed):
    with pytest.raises(pdel.PdelError):
        pdel.Scenario("let x = 0", x=passed)


def test_only_the_first_top_level_let_is_replaced(tmp_path):
    path = tmp_path / "story.pdel"
    path.write_bytes(b"\xef\xbb\xbflet size = 1\r\nlet size = size + 1\r\n")
    assert pdel.load(path, size=20).value("size") == 21
    with pytest.raises(pdel.PdelError, match="did you mean `size`"):
        pdel.load(path, sise=20)


@pytest.mark.parametrize("engine", ["table", "diagram"])
def test_a_table_passed_in_is_read_by_two_variables(engine):
    table = np.arange(400).reshape(20, 20)
    scenario = pdel.Scenario("let t = []\ni ~ uniform(0..19)\nj ~ uniform(0..20)", t=table, engine=engine)
    assert scenario.holds("j < 20 -> t[i][j] = 20 * i + j and t[i, j] = t[i][j]")
    assert scenario.value("P(defined(t[i][j]))") == Fraction(20, 21)
    assert scenario.holds("t[i][j mod 20] = 20 * i + j mod 20")


def test_a_run_that_fails_late_leaves_nothing_behind():
    scenario = pdel.Scenario("agents A\nX ~ uniform(1..6)")
    with pytest.raises(AssertionError):
        scenario.run("tell A: X\nlet y = 1\nassert false")
    assert not scenario.holds("Kw_A(X)")
    with pytest.raises(pdel.PdelError):
        scenario.value("y")


def test_a_copy_goes_its_own_way():
    scenario = pdel.Scenario("X ~ uniform(1..6)")
    other = scenario.copy()
    other.run("announce X = 1")
    assert (scenario.value("E(X)"), other.value("E(X)")) == (Fraction(7, 2), 1)


def test_a_small_scenario_imports_no_heavy_library():
    program = "import pdel, sys; pdel.Scenario('X ~ flip(1/2)').value('P(X)'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert "numpy" in loaded.split()
    assert not {"sympy", "networkx", "prompt_toolkit", "rich", "oxidd", "pandas"} & set(loaded.split())


def test_an_ask_in_a_loop_is_reported_before_the_loop_goes_on():
    scenario, running = pdel.Scenario(), []
    script = parse_script(Source("loop", "for i in 1..3:\n  ask i\n  let x = i\n"))
    scenario.perform(script, lambda answer: running.append(str(scenario.history.session.running)))
    assert running == ["ask i"] * 3
