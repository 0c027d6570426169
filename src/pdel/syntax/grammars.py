"""The grammars in `pdel.grammar`, compiled once and kept in the user's cache folder."""

from __future__ import annotations

import io
import os
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from platformdirs import user_cache_dir

from pdel.values.errors import PdelError
from pdel.values.files import write_whole

if TYPE_CHECKING:
    from lark import Lark


def grammar_text(name: str) -> str:
    folder = import_module("pdel.grammar").__path__[0]  # importlib.resources is slow to import
    with open(os.path.join(folder, f"{name}.lark"), encoding="utf-8") as file:
        return file.read()


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def cached(name: str, recipe: str, make: Callable[[], bytes]) -> bytes:
    """What `make` gives, which depends on `recipe` alone. A damaged or unwritable cache only costs time."""
    key = _checksum(f"{recipe}{sys.version_info[:2]}".encode())
    folder = user_cache_dir("pdel", appauthor=False)
    path = os.path.join(folder, f"{name}-{key.hex()}")
    with suppress(OSError), open(path, "rb") as file:
        checksum, content = file.read(4), file.read()
        if checksum == _checksum(key + content):
            return content
    content = make()
    with suppress(OSError, PdelError):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        write_whole(path, _checksum(key + content) + content)
    return content


def load_parser(name: str) -> Lark:
    """Lark's LALR parser for `grammar/NAME.lark`. Each call loads it anew, so keep the result.

    Lark's own `cache` option writes in place, and unpickles whatever a second run has left there.
    """
    import lark

    text = grammar_text(name)

    def build() -> bytes:
        saved = io.BytesIO()
        lark.Lark(text, parser="lalr").save(saved)
        return saved.getvalue()

    return lark.Lark.load(io.BytesIO(cached(name, text + lark.__version__, build)))
