import csv
import io
import json
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest

COINS = "let n = 1\nlet bias = 1/2\nX ~ binomial(n, bias)\nask P(X = n)\n"
SYMBOLS = ['"<script>"', '"a & b"', '"50%_x"', '"=1+1"', r'"$\\frac{$"']


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_table(pdel):
    result = pdel("sweep", "a.pdel", "--set", "n=1..2", "--set", "bias=1/2,0.1", file=COINS + "ask X > 0")
    assert result.stdout.splitlines()[:10] == [
        "P(X = n):",
        "  n  bias  value",
        "  1  1/2   1/2 (0.5)",
        "  1  0.1   1/10 (0.1)",
        "  2  1/2   1/4 (0.25)",
        "  2  0.1   1/100 (0.01)",
        "",
        "X > 0:",
        "  n  bias  value  probability",
        "  1  1/2   false  1/2 (0.5)",
    ]


@pytest.mark.parametrize("how", [[], ["-j", "1"], ["-j", "2"]])
def test_csv_is_exact_on_every_executor(pdel, how):
    sets = ["--set", "n=1..3,7", "--set", "bias=k/3 for k in 1..2"]
    found = rows(pdel("sweep", "a.pdel", *sets, "--csv", *how, file=COINS).stdout)
    assert [(row["n"], row["bias"]) for row in found] == [(n, b) for n in "1237" for b in ("1/3", "2/3")]
    for row in found:
        assert Fraction(row["value"]) == Fraction(row["bias"]) ** int(row["n"])
        assert float(row["value_decimal"]) == pytest.approx(Fraction(row["value"]), rel=1e-14)


def test_a_long_sweep_moves_to_other_processes(pdel, monkeypatch):
    monkeypatch.setattr("pdel.cli.grid._ALONE", -1)
    result = pdel("sweep", "a.pdel", "--set", "n=1..4", "--json", file=COINS + "assert n < 4")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(r["set"], r["distribution"][0]["value"]) for r in records] == [
        ({"n": str(n)}, f"1/{2**n}") for n in range(1, 5)
    ]
    assert result.exit_code == 1
    assert "with n = 4" in result.stderr


@pytest.mark.parametrize(
    ("values", "expected"),
    [("[1,2],[3]", ["[1, 2]", "[3]"]), ("'a,b', 'c'", ['"a,b"', '"c"']), ("m + 1,(1 + 2) * 3", ["6", "9"])],
)
def test_values_are_formulas(pdel, values, expected):
    result = pdel("sweep", "a.pdel", "--set", f"v={values}", "--csv", file="let m = 5\nlet v = 0\nask v")
    assert [row["value"] for row in rows(result.stdout)] == expected


def test_an_ask_in_a_loop_has_turns(pdel):
    result = pdel(
        "sweep", "a.pdel", "--set", "value=1..2", "--csv", file="let value = 0\nfor i in 1..value: ask i"
    )
    assert [(r["let value"], r["turn"], r["value"]) for r in rows(result.stdout)] == [
        ("1", "1", "1"),
        ("2", "1", "1"),
        ("2", "2", "2"),
    ]


def test_a_failing_point_spoils_no_other(pdel):
    result = pdel("sweep", "a.pdel", "--set", "bias=2,1/2,3", "-o", "out.csv", file=COINS)
    assert result.exit_code == 2
    assert "with bias = 2\n  it also fails with bias = 3" in result.stderr
    assert [row["bias"] for row in rows(Path("out.csv").read_text())] == ["1/2"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--set n=3..1", "gives no values"),
        ("--set m=1,2", "no top-level `let m`"),
        ("--set n=1..1000 --set bias=1..1000", "1,000,000 points"),
        ("--set n=1 -o out.doc", "end its name in"),
        ("--set n=1 -o no/out.csv", "there is no folder"),
    ],
)
def test_refusals(pdel, options, message):
    result = pdel("sweep", "a.pdel", *options.split(), file=COINS)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_symbols_stay_text(pdel):
    pytest.importorskip("matplotlib")
    file = "let s = 'a'\nlet n = 1\nX ~ flip(1/3)\nask -n\nask if X then s else '@x'\nask X\nask 1/(n - 1)"
    sets = ["--set", f"s={','.join(SYMBOLS)}", "--set", "n=1,-1"]
    assert pdel("sweep", "a.pdel", *sets, "-o", "out.csv", "-o", "out.svg", file=file).exit_code == 0
    table = rows(Path("out.csv").read_text())
    assert {row["s"] for row in table} == set(SYMBOLS)
    assert {cell for row in table for cell in row.values() if cell[:1] in ("=", "+", "-", "@")} == {
        "-1",
        "-1/2",
        "-0.5",
    }
    labels = {node.text for node in ElementTree.parse("out.svg").iter("{http://www.w3.org/2000/svg}text")}
    assert labels >= set(SYMBOLS)
