import itertools
import json
import shlex
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import pdel
from pdel.cli.show import command
from pdel.display.boards import board
from pdel.display.drawings import Text
from pdel.display.pictures import picture, tree
from pdel.display.snapshot import snapshot
from pdel.display.trees import typed_tree
from tests.display.browser import offline_page
from tests.display.scenes import AWKWARD, ENGINES, FIGURE_2, MUDDY, ROOT, SYMBOLS, example, story

ALL_FORMS = (
    "all([!X > 0] [tell A: X when ok] CB_{A,B}(fix y = X: B_A(y in {1, 2} | not ok), 9/10)"
    " for i in 1..3 if i != 2)"
    ' -> (if ok then {"a": -X}["a"] else [1, 2][0]^2 - X + 1) <= E_B(X)'
)


def pictures():
    yield picture(example("madsen_figure_1"))
    yield picture(example("muddy_children", "assert C_everyone"))
    yield picture(example("sally_anne", "ask marble"))
    yield picture(example("monty_hall"))
    yield picture(pdel.Scenario(AWKWARD))
    yield picture(pdel.Scenario(MUDDY, n=40, engine="diagram"))
    yield picture(pdel.Scenario("agents A\nparam p: 0 < p < 1\nX ~ binomial(2, p)\ntell A: X > 0"))
    yield picture(pdel.Scenario(""))
    yield from (picture(pdel.Scenario(story(seed).text)) for seed in range(3))
    yield from map(tree, [FIGURE_2, ALL_FORMS, " + ".join(f"x{i}" for i in range(40))])


def texts(svg):
    return ["".join(element.itertext()) for element in ElementTree.fromstring(svg).iterfind("{*}text")]


def show(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)


@pytest.mark.parametrize("engine", ENGINES)
def test_madsens_first_figure(engine):
    shown = board(snapshot(example("madsen_figure_1", engine=engine)), ["A"])
    assert [
        [(*shown.cards[seat.card].lines, seat.chance) for seat in cell] for cell in shown.panels[0].cells
    ] == [
        [("X = 0", "Y = 0", "1/2"), ("X = 1", "Y = 0", "1/2")],
        [("X = 0", "Y = 1", "1")],
        [("X = 1", "Y = 1", "1")],
    ]


def test_madsens_second_figure():
    found = [
        (branch.label + branch.subscript, branch.proposition)
        for branch in typed_tree(pdel.parse(FIGURE_2)).walk()
    ]
    assert [label for label, square in found if square] == [">", "<", "=", ">"]
    assert [label for label, square in found if not square] == [
        "PA",
        "PB",
        "X",
        "0",
        "1/3",
        "+",
        "X",
        "1",
        "3",
        "1/2",
    ]
    assert tree(FIGURE_2).svg().count("<circle") == 10 + 1  # and one in the legend


def test_an_update_of_a_proposition_is_a_proposition():
    root = typed_tree(pdel.parse("[([!a] [tell A: X] X > 1), ([!a] X), (if a then b else X = 1)]"))
    assert [part.proposition for part in root.parts] == [True, False, True]


def test_a_parameter_is_not_listed_as_a_fact():
    shown = board(snapshot(pdel.Scenario("param p: 0 < p < 1\nlet q = 1 - p\nX ~ flip(p)")), ["narrator"])
    assert shown.caption == ["2 worlds", "in all of them: q = 1 - p"]


def test_a_name_has_its_type_from_the_scenario():
    root = typed_tree(pdel.parse("[muddy[1] = muddy[i] for i in 1..n]"), pdel.Scenario(MUDDY).scope)
    squares = [branch.label for branch in root.walk() if branch.proposition]
    assert squares == ["=", "muddy[1]", "muddy[i]"]


def test_the_actual_world_is_marked_and_faint_only_to_those_who_do_not_suspect_it():
    shown = board(snapshot(example("sally_anne", "ask marble")), ["Sally", "Anne"])
    assert [(card.actual, card.rank) for card in shown.cards] == [(False, 0), (True, 1)]
    faint = [[[seat.faint for seat in cell] for cell in panel.cells] for panel in shown.panels]
    assert faint == [[[False, True]], [[False], [False]]]


def test_2_to_the_160_worlds_get_a_projection():
    scenario = pdel.Scenario(MUDDY, n=160, engine="diagram")
    found = texts(picture(scenario).svg())
    assert "2^160 worlds, grouped by muddy[1..4]" in found and "muddy[1..4] = F T F T" in found
    assert "154 more agents not shown" in found
    found = texts(picture(scenario, on="all(muddy)", agents="child[9]").svg())
    assert {"child[9]", "all(muddy): true", "1/2"} <= set(found) and "child[1]" not in found


def test_a_huge_formula_gets_a_small_tree():
    for formula in "+".join(["x"] * 5000), "not " * 1500 + "x":
        assert len(texts(tree(formula).svg())) < 160


def test_symbols_stay_text_in_svg():
    found = texts(picture(pdel.Scenario(AWKWARD)).svg())
    for symbol in SYMBOLS:
        assert f'word = "{symbol}"' in found
        assert f'"{symbol}"' in texts(tree(f'x = "{symbol}"').svg())


@pytest.mark.skipif(not shutil.which("dot"), reason="there is no Graphviz on PATH")
def test_graphviz_lays_out_every_picture_and_symbols_stay_text():
    source = "".join(each.dot() for each in pictures())
    done = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, encoding="utf-8", check=True)
    pages = [ElementTree.fromstring(page[page.index("<svg") :]) for page in done.stdout.split("<?xml")[1:]]
    found = {element.text for page in pages for element in page.iterfind(".//{*}text")}
    assert {f'word = "{symbol}"' for symbol in [*SYMBOLS, r"\\N \" \u0007"]} <= found


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="there is no LaTeX on PATH"
)
@pytest.mark.parametrize("formula", [None, ALL_FORMS + " or " + " or ".join(f'w = "{s}"' for s in SYMBOLS)])
def test_latex_makes_one_page_and_symbols_stay_text(tmp_path, formula):
    (tree(formula) if formula else picture(pdel.Scenario(AWKWARD))).save(tmp_path / "page.tex")
    subprocess.run(["pdflatex", "-halt-on-error", "page.tex"], cwd=tmp_path, capture_output=True, check=True)
    found = subprocess.check_output(["pdftotext", tmp_path / "page.pdf", "-"], encoding="utf-8")
    assert found.count("\f") == 1
    for symbol in SYMBOLS[:-1]:
        assert f'"{symbol}"' in found


def overlap(a, b):
    return (
        a["left"] < b["right"] - 1
        and b["left"] < a["right"] - 1
        and a["top"] < b["bottom"] - 1
        and b["top"] < a["bottom"] - 1
    )


def test_in_a_browser_no_label_overlaps_another_or_leaves_its_box():
    measure = "all => all.map(each => ({...each.getBoundingClientRect().toJSON(), text: each.textContent}))"
    with offline_page() as page:
        for each in pictures():
            page.set_content(each.svg())
            labels, boxes = (
                page.eval_on_selector_all(tags, measure) for tags in ("text", "rect, circle, polygon")
            )
            for a, b in itertools.combinations(labels, 2):
                assert not overlap(a, b), json.dumps([a, b])
            for label, box in itertools.product(labels, boxes):
                inside = box["left"] <= label["left"] and label["right"] <= box["right"]
                assert inside or not overlap(label, box), json.dumps([label, box])
            assert all(overlap(label, boxes[0]) for label in labels)


def test_wide_characters_take_more_room():
    assert Text(0, 0, "囚人", code=True).width >= Text(0, 0, "abcd", code=True).width


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("monty_hall", "examples/monty_hall.pdel"),
        ("sally_anne", "examples/sally_anne.pdel --line 8"),
        (
            "muddy_children",
            "examples/muddy_children.pdel --set n=40 --line 15 --on 'count(muddy) = n' --agent 'child[1]'",
        ),
        ("tree", f"--formula '{FIGURE_2}'"),
    ],
)
def test_the_pictures_in_the_docs_are_what_pdel_draws(tmp_path, monkeypatch, name, arguments):
    """To renew one: pdel show ARGUMENTS -o docs/images/NAME.svg"""
    monkeypatch.chdir(ROOT)
    show(*shlex.split(arguments), "-o", tmp_path / "new.svg")
    assert (tmp_path / "new.svg").read_text("utf-8") == (ROOT / f"docs/images/{name}.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("suffix", "start"),
    [
        ("svg", "<svg"),
        ("DOT", "graph"),
        ("tex", r"\documentclass"),
        ("tikz", r"\begin{tikz"),
        ("html", "<!doctype"),
    ],
)
def test_the_format_follows_the_files_name(tmp_path, suffix, start):
    assert show(ROOT / "examples" / "sally_anne.pdel", "-o", tmp_path / f"out.{suffix}").exit_code == 0
    assert (tmp_path / f"out.{suffix}").read_text("utf-8").startswith(start)


def test_the_options_of_the_command(tmp_path):
    file, out = tmp_path / "muddy.pdel", tmp_path / "out.svg"
    file.write_text(MUDDY + "assert n = 0\nannounce all(muddy)")
    result = show(file, "-o", out, "--set", "n=2", "--line", 7, "--agent", "child[2], narrator")
    assert result.exit_code == 0 and "assertion failed" in result.stderr
    found = texts(out.read_text("utf-8"))
    assert {"4 worlds", "child[2]", "narrator", "muddy = T F"} <= set(found) and "child[1]" not in found
    show("--formula", FIGURE_2, "-o", out)
    assert "given" in texts(out.read_text("utf-8"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-o", "out.png"], "cannot tell which format"),
        (["-o", "missing/out.svg"], "cannot write"),
        (["-o", "out.svg", "--agent", "car"], "`car` is not an agent"),
        (["-o", "out.svg", "--agent", "Hots"], "did you mean `Host`"),
        (["-o", "out.svg", "--on", "car +"], "error"),
        (["-o", "out.svg", "--formula", "P_Host(car)"], "proposition"),
        (["-o", "out.html", "--formula", "car"], "a replay shows a whole scenario"),
    ],
)
def test_a_mistake_is_named_and_leaves_the_old_file(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "out.svg").write_text("old")
    with pytest.raises(pdel.PdelError, match=cause):
        show(ROOT / "examples" / "monty_hall.pdel", *arguments)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
