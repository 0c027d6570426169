import json
import os
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from gmpy2 import mpz

DIE = "let n = 6\nagents A\nX ~ uniform(1..n)\ntell A: X > 4\n"
PDEL = [sys.executable, "-m", "pdel"]


@pytest.mark.parametrize(
    ("query", "text", "record"),
    [
        ("P(X = 1)", "1/6 (0.166667)", "1/6"),
        ("n", "6", "6"),
        ("K_A(X > 0)", "true", True),
        ("sqrt(2)", "≈1.41421356237", 2**0.5),
        ("[1, 1/2]", "[1, 1/2]", ["1", "1/2"]),
        ("{10, 9}", "{9, 10}", ["9", "10"]),
        ('{"a": 1}', '{"a": 1}', {"map": [{"key": "a", "value": "1"}]}),
        ("A", "A", "A"),
        ('"[bold]<script> 50%_x"', '"[bold]<script> 50%_x"', "[bold]<script> 50%_x"),
    ],
)
def test_one_value(pdel, query, text, record):
    assert pdel("run", "a.pdel", file=f"{DIE}ask {query}").stdout == f"{query}: {text}\n"
    distribution = [{"value": record, "probability": "1"}]
    found = json.loads(pdel("run", "a.pdel", "--json").stdout)
    assert found == {"line": 5, "query": query, "distribution": distribution}


def test_distribution_is_a_table(pdel):
    assert pdel("run", "a.pdel", file=DIE + "ask P_A(X = 6)").stdout.splitlines() == [
        "P_A(X = 6):",
        "  value      probability",
        "  0          2/3 (0.666667)  █████████████▍",
        "  1/2 (0.5)  1/3 (0.333333)  ██████▋",
    ]


def test_undefined_has_its_reason(pdel):
    why = "`1 / (n - 6)` is undefined: division by zero"
    assert pdel("run", "a.pdel", file=DIE + "ask 1/(n-6)").stdout == f"1/(n-6): undefined\n  {why}\n"
    found = json.loads(pdel("run", "a.pdel", "--json").stdout)
    assert (found["distribution"], found["notes"]) == ([{"value": None, "probability": "1"}], [why])


def test_parameters_go_case_by_case(pdel):
    result = pdel("run", "a.pdel", file="param p: 0 < p < 1\nX ~ flip(p)\nask P(X) > 1/2")
    assert result.stdout == "P(X) > 1/2:\n  when 0 < p <= 1/2: false\n  when 1/2 < p < 1: true\n"
    cases = json.loads(pdel("run", "a.pdel", "--json").stdout)["cases"]
    assert [(case["when"], case["distribution"][0]["value"]) for case in cases] == [
        ("0 < p <= 1/2", False),
        ("1/2 < p < 1", True),
    ]


def test_huge_and_tiny_numbers(pdel):
    exact = f"1/{mpz(3) ** 42000}"
    lines = pdel("run", "a.pdel", file="ask 3^-42000\nask exp(-2000)\nask exp(2000)").stdout.splitlines()
    assert lines[0] == f"3^-42000: {exact} ({Decimal(3) ** -42000:.6g})"
    assert lines[1] == f"exp(-2000): ≈{Decimal(-2000).exp():.12g}"
    records = pdel("run", "a.pdel", "--json").stdout.splitlines()
    huge, tiny, large = [json.loads(r, parse_float=Decimal)["distribution"][0]["value"] for r in records]
    assert huge == exact
    assert abs(tiny / Decimal(-2000).exp() - 1) < 1e-15
    assert abs(large / Decimal(2000).exp() - 1) < 1e-15


def test_escape_codes_stay_text(pdel):
    result = pdel(
        "run", "a.pdel", file='let s = "\x1b[2J\x9b\u202e"\nask s\nask {s: 1}["\x1b"]\nassert s = "\x1b"'
    )
    assert 's: "\\u001b[2J\\u009b\\u202e"' in result.stdout
    assert result.output.replace("\n", "").isprintable()


def test_exit_codes(pdel):
    assert pdel("run", "a.pdel", file=DIE + "assert n = 6").exit_code == 0
    failed = pdel("run", "a.pdel", file=DIE + "assert n = 5\nask n")
    assert (failed.exit_code, failed.stdout) == (1, "n: 6\n")
    assert failed.stderr.startswith("a.pdel:5:8: assertion failed: n = 5")
    broken = pdel("run", "a.pdel", file=DIE + "assert n = 5\nask n\nannounce X > n\nask n + 1")
    assert (broken.exit_code, broken.stdout) == (2, "n: 6\n")


def test_files_are_separate_and_all_run(pdel):
    Path("b.pdel").write_text("agents A\nask 2")
    result = pdel("run", "a.pdel", "missing.pdel", "b.pdel", "--json", file="agents A\nask 1")
    assert result.exit_code == 2
    assert "cannot read missing.pdel" in result.stderr
    assert [json.loads(line)["file"] for line in result.stdout.splitlines()] == ["a.pdel", "b.pdel"]


@pytest.mark.parametrize(
    ("options", "answer"),
    [("--set n=2^3", "1/8 (0.125)"), ("--engine diagram", "1/6 (0.166667)"), ("--float", "≈0.166666666667")],
)
def test_options(pdel, options, answer):
    assert (
        pdel("run", "a.pdel", *options.split(), file=DIE + "ask P(X = 1)").stdout == f"P(X = 1): {answer}\n"
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--set n", "is not NAME=VALUE"),
        ("--set m=1", "no top-level `let m`"),
        ("--set n=1 --set n=2", "given twice"),
        ("--set n='\udcff'", "not UTF-8"),
        ("--set n=(1", "--set n:1:1"),
        ("--limit member=3", "did you mean `members`?"),
        ("--limit members=-1", "whole number"),
        ("--limit members=3", "the limit is 3"),
        ("--float --engine diagram", "exact weights only"),
    ],
)
def test_bad_options(pdel, options, message):
    result = pdel("run", "a.pdel", *options.split(), file=DIE + "ask [i for i in 1..n]")
    assert result.exit_code == 2
    assert message in result.stderr


def test_help_names_every_command(pdel):
    listing = pdel("--help").stdout.partition("Commands:")[2]
    assert {"repl", "run", "show", "sweep", "smcdel", "plan", "rescue"} <= set(listing.split())


def test_file_without_run(pdel):
    assert "pdel run a.pdel" in pdel("a.pdel").stderr


def test_small_run_imports_little_and_suits_an_ascii_terminal(pdel):
    pdel("run", "a.pdel", file=DIE + "ask sqrt(2)\nask X > 4\nask 'é'")  # fills the parser's cache
    command = [sys.executable, "-X", "importtime", "-m", "pdel", "run", "a.pdel"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=True
    )
    assert b"sqrt(2): ~1.414" in done.stdout
    assert b"(0.333333)  ######\n" in done.stdout
    assert b'"\\xe9"' in done.stdout
    imported = {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}
    assert "numpy" in imported
    assert not imported & {"rich", "sympy", "networkx", "prompt_toolkit", "oxidd", "pygments"}


def test_closed_pipe():
    Path("a.pdel").write_text("X ~ uniform(1..20000)\nask X\nask X")
    env = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    with subprocess.Popen([*PDEL, "run", "a.pdel"], stdout=-1, stderr=-1, env=env) as child:
        assert child.stdout.readline() == b"X:\n"
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


def test_progress_and_interrupt(terminal):
    Path("a.pdel").write_text("for i in 1..100000:\n    for j in 1..100000: let x = j")
    child = terminal("run", "a.pdel")
    child.expect(r"\d s, Ctrl-C stops it · line 2: ")
    child.sendintr()
    rest = child.read()
    child.close()
    assert "interrupted" in rest
    assert "Traceback" not in rest
    assert child.exitstatus == 130
