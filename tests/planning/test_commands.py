import json
import os
import sys
from fractions import Fraction

import pytest
from click.testing import CliRunner

from pdel.cli.executors import open_executor, ordered_map
from pdel.cli.main import commands
from pdel.planning.problem import exact
from pdel.values.errors import LimitExceeded, PdelError
from pdel.values.limits import limits
from tests.planning.oracle import EXAMPLES

TIGER, TEAM = EXAMPLES / "tiger.POMDP", EXAMPLES / "team-tiger.dpomdp"
SMALL = "rescue", "-n", 3, "-k", "1..2", "--episodes", 2, "--steps", 15


def run(*arguments, code=0):
    result = CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stdout if code == 0 else result.stderr


def report(*arguments):
    return json.loads(run("plan", *arguments, "--json"))


def test_plan_prints_the_value_and_the_policy():
    text = run("plan", TIGER, "--horizon", 3)
    assert "value   11549/5000 = 2.3098" in text
    assert "0  listen      hear-left -> 1, hear-right -> 2" in text
    assert report(TIGER, "--horizon", 8, "--discount", 1)["value"] == "227091697/32000000"


def test_a_joint_policy_reads_back_as_a_teammate(tmp_path):
    joint = report(TEAM, "-H", 3)
    (tmp_path / "ann.json").write_text(json.dumps(joint))
    (tmp_path / "bob.json").write_text(json.dumps(joint["teammates"]["bob"]))
    assert joint["value"] == "83053/16000"
    assert report(TEAM, "-H", 3, "--teammate", tmp_path / "bob.json")["value"] == joint["value"]
    assert (
        report(TEAM, "-H", 3, "--agent", "bob", "--teammate", tmp_path / "ann.json")["value"]
        == joint["value"]
    )


def test_all_machines_as_hypotheses():
    assert Fraction(report(TEAM, "-H", 1, "--teammate", "all:1")["value"]) == Fraction(-2 - 46 - 46, 3)


def test_costs_and_long_numbers(tmp_path):
    file = tmp_path / "costs.POMDP"
    head = "discount: 0.1 values: cost states: 1 actions: 2 observations: 1 T: * identity O: * uniform"
    file.write_text(head + " R: 0 : 0 3 R: 1 : 0 1")
    answer = report(file, "-H", 2)
    assert (answer["value"], answer["cost"], answer["action"]) == ("-11/10", "11/10", "1")
    assert f"cost    {'1' * 5000}/1{'0' * 4999} ≈ 1.111111111" in run("plan", file, "-H", 5000)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("plan", TIGER, "-H", 2, "--teammate", "all:1"), "has 0 teammate"),
        (("plan", TIGER, "-H", 2, "--discount", "nan"), "`nan` is not a number"),
        (("plan", TEAM, "-H", 2, "--teammate", "all:two"), "all:2"),
        (("plan", TEAM, "-H", 5), "give their machines"),
        (("plan", "missing.POMDP", "-H", 2), "cannot read missing.POMDP"),
        (("rescue", "-n", 1), "side of 2 or more"),
        (("rescue", "-n", 500), "--limit grid="),
        (("rescue", "-k", "3..1"), "smaller number first"),
        (("rescue", "--episodes", 10**12), "--limit points="),
        (("rescue", "--rate", 2), "between 0 and 1"),
        (("rescue", "--watch", "-k", "1..2"), "one episode"),
    ],
)
def test_mistakes_are_explained(arguments, message):
    assert message in run(*arguments, code=2)


@pytest.mark.parametrize(("arguments", "name"), [(("plan", TIGER, "-H", 3), "lookahead"), (SMALL, "grid")])
def test_limits_can_be_set(arguments, name, monkeypatch):
    monkeypatch.setattr(limits, name, getattr(limits, name))
    assert "the limit is 5" in run(*arguments, "--limit", f"{name}=5", code=2)


def test_watch():
    text = run("rescue", "--watch", "-n", 3, "-k", 2, "--steps", 2)
    assert "step 2, rescued" in text and "B planning 20%" in text


def test_plots(tmp_path):
    pytest.importorskip("matplotlib")
    text = run("rescue", "--episodes", 2, "--steps", 1, "--jobs", 1, "--plots", tmp_path / "new")
    assert text.count("±") == 4 * 7 * 5
    for name in ("agents", "side"):
        assert (tmp_path / "new" / f"rescue-{name}.png").read_bytes().startswith(b"\x89PNG")


def test_processes_give_the_same_results():
    assert run(*SMALL, "--json", "--jobs", 2) == run(*SMALL, "--json", "--jobs", 1)


def test_a_dask_cluster_gives_the_same_results():
    distributed = pytest.importorskip("distributed")
    expected = run(*SMALL, "--jobs", 1)
    assert run(*SMALL, "--dask", "local", "--jobs", 1) == expected
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    settings = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": scheduler}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **settings) as cluster:
        assert run(*SMALL, "--dask", cluster.scheduler_address) == expected


@pytest.mark.parametrize(
    ("module", "option", "extra"),
    [("distributed", "--dask", "dask"), ("matplotlib.figure", "--plots", "plot")],
)
def test_a_missing_extra_is_named(module, option, extra, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.chdir(tmp_path)
    assert f"pip install 'pdel[{extra}]'" in run(*SMALL, option, "local", code=2)


def test_workers_keep_to_the_limits_and_their_death_is_explained(monkeypatch):
    monkeypatch.setattr(limits, "digits", 5)
    with pytest.raises(PdelError, match="a worker process died"), open_executor(2) as executor:
        with pytest.raises(LimitExceeded):
            list(ordered_map(executor, exact, ["1e9"]))
        list(ordered_map(executor, os._exit, [1]))


def test_progress_shows_on_a_terminal(monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    for result in ordered_map(None, abs, [-1, -2], "Episodes"):
        print(result)
    out, err = capsys.readouterr()
    assert out == "1\n2\n" and "Episodes" in err
