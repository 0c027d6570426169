import sys
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename

import pdel

NOTEBOOK = Path(__file__).parents[2] / "examples" / "tutorial.ipynb"
SYMBOLS = ["<script>", "a & b", "50%_x", "=1+1", "$x$"]


@pytest.fixture
def shell(monkeypatch, tmp_path):
    interactive = pytest.importorskip("IPython.core.interactiveshell")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython replaces it
    shell = interactive.InteractiveShell.instance()
    shell.run_line_magic("load_ext", "pdel")
    yield shell
    shell.history_manager.end_session()
    interactive.InteractiveShell.clear_instance()


def codes(html):
    return [node.text for node in ElementTree.fromstring(html).iter("code")]


def test_the_tutorial_gives_its_stored_answers(monkeypatch, tmp_path):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))

    def shown(notebook):
        outputs = [output.data for cell in notebook.cells for output in cell.get("outputs", [])]
        # The wording of pictures and explanations has its own tests.
        return [
            (sorted(data), data["text/plain"] if "<div>" in data.get("text/html", "") else "")
            for data in outputs
        ]

    stored = shown(nbformat.read(NOTEBOOK, 4))
    assert shown(nbclient.NotebookClient(nbformat.read(NOTEBOOK, 4)).execute()) == stored
    assert {kind for kinds, _ in stored for kind in kinds} >= {"text/html", "text/latex", "image/svg+xml"}


def test_cells_go_on_and_a_cell_run_again_starts_where_it_did(shell, capsys):
    def mean():
        return shell.user_ns["scenario"].value("E(X)")

    shell.run_cell("%%pdel\nX ~ uniform(1..3)", cell_id="a")
    shell.run_cell("%%pdel\nset X = X + 1", cell_id="b")
    shell.run_cell("%%pdel\nset X = X + 1", cell_id="c")
    shell.run_cell("%%pdel\nset X = X + 1", cell_id="c")
    assert mean() == 4
    shell.run_cell("%%pdel\nset X = X + 10", cell_id="b")
    assert mean() == 12
    assert "run the 1 later cell" in capsys.readouterr().out
    shell.user_ns["scenario"] = pdel.Scenario("let X = 0")
    shell.run_cell("%%pdel\nset X = X + 10", cell_id="b")
    assert mean() == 10


def test_names_and_options(shell):
    shell.run_cell("%%pdel game --new --float --set 'n=2 + 2'\nlet n = 1\nX ~ uniform(1..n)").raise_error()
    assert type(shell.user_ns["game"].value("P(X = 1)")) is float
    shell.user_ns["data"] = [1]
    assert not shell.run_cell("%%pdel data\nagents A").success
    assert shell.user_ns["data"] == [1]
    assert not shell.run_cell("%%pdel --nonsense\nagents A").success


@pytest.mark.parametrize("line", ["announce X > 5", "assert X = 2"])
def test_a_failure_shows_no_traceback_and_changes_nothing(shell, capsys, line):
    shell.run_cell("%%pdel\nX ~ uniform(1..3)")
    assert not shell.run_cell(f"%%pdel\nannounce X > 1\n{line}").success
    printed = capsys.readouterr().out
    assert printed.startswith("<cell>:3:")
    assert "Traceback" not in printed
    assert shell.user_ns["scenario"].value("E(X)") == 2


def test_symbols_stay_text(shell):
    scenario = pdel.Scenario("let names = []\nS ~ uniform(names)", names=SYMBOLS)
    assert set(codes(scenario.ask("S")._repr_html_())) >= {f'"{symbol}"' for symbol in SYMBOLS}
    assert codes(scenario.ask('S != "<b>"')._repr_html_())[:2] == ['S != "<b>"', "true"]
    data, _ = shell.display_formatter.format(scenario.distribution("S"))
    assert set(codes(data["text/html"])) >= set(map(repr, SYMBOLS))
    assert r"\%" in pdel.parse('S = "50%_x"')._repr_latex_()
    assert "<script>" not in scenario._repr_svg_()


def test_a_scenario_as_plain_text():
    scenario = pdel.Scenario("agents A, B\nfor i in 1..8: b[i] ~ flip(1/2)")
    variables = "b[1], b[2], b[3], b[4], b[5], b[6] and 2 more"
    assert repr(scenario) == f"<Scenario: 256 worlds; agents A, B; variables {variables}>"
    split = pdel.Scenario("param p: 0 < p < 1\nif p > 1/2: X ~ flip(p)")
    assert "ranges of its parameters" in repr(split) and split._repr_svg_() is None


def test_bars_are_in_proportion_and_need_no_extension():
    html = pdel.Distribution({"a": 1, Fraction(1, 2): 3})._repr_html_()
    styles = [node.get("style") for node in ElementTree.fromstring(html).iter("div")]
    assert [style.partition(";")[0] for style in styles] == ["width:3.00em", "width:9.00em"]


def test_pygments_finds_the_lexer():
    assert get_lexer_by_name("pdel").name == get_lexer_for_filename("a.pdel").name == "pdel"
