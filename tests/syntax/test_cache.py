"""Whatever happens to the cache of parsers costs time at most."""

import subprocess
import sys

import lark
import pytest

from pdel.syntax import grammars
from pdel.syntax.grammars import cached, load_parser
from tests.syntax.reading import formula


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(grammars, "user_cache_dir", lambda *_, **__: str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_made_once_for_each_recipe(folder):
    assert cached("g", "recipe", lambda: b"first") == b"first"
    assert cached("g", "recipe", lambda: b"second") == b"first"
    assert cached("g", "another", lambda: b"third") == b"third"


@pytest.mark.parametrize("damage", [lambda old: b"", lambda old: old[:-1], lambda old: old[:-1] + b"?"])
def test_damage_is_mended(folder, damage):
    cached("g", "recipe", lambda: b"table")
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cached("g", "recipe", lambda: b"table") == b"table"
    assert cached("g", "recipe", lambda: b"not needed") == b"table"


def test_an_unwritable_cache(folder):
    folder.write_text("a file where the folder should be")
    assert cached("g", "recipe", lambda: b"table") == b"table"


def test_a_second_run_that_writes_meanwhile(folder):
    assert cached("g", "recipe", lambda: cached("g", "recipe", lambda: b"theirs") and b"ours") == b"ours"
    assert cached("g", "recipe", lambda: b"not needed") == b"ours"
    assert len(list(folder.iterdir())) == 1


def test_a_cached_parser_is_not_built_again(folder, monkeypatch):
    monkeypatch.setattr(grammars, "grammar_text", lambda name: 'start: A+\nA: "a"')
    assert len(load_parser("g").parse("aaa").children) == 3
    monkeypatch.delattr(lark.Lark, "save")
    assert len(load_parser("g").parse("aa").children) == 2


def test_with_a_cached_table_parsing_imports_nothing_slow():
    formula("1")
    code = (
        "import sys; from pdel.syntax.parser import parse_script; from pdel.values.errors import Source;"
        "parse_script(Source('test', 'ask 1'));"
        "print(sorted({'lark', 'pygments', 'sympy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
