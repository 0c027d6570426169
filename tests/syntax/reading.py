"""Short ways to parse in tests."""

from pathlib import Path

import pytest

from pdel.syntax.parser import parse_expression, parse_script
from pdel.values.errors import PdelError, Source

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").rglob("*.pdel"))


def formula(text):
    return parse_expression(Source("test", text))


def script(text, **options):
    return parse_script(Source("test", text), **options)


def refusal(read, text):
    with pytest.raises(PdelError) as caught:
        read(text)
    return caught.value
