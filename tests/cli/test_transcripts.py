"""What the docs show the REPL and the commands printing is what they print."""

import re
import shlex
from pathlib import Path

import pytest

from tests.test_docs import ROOT, blocks


def plain(lines):
    """Only a terminal is told the number of worlds."""
    return [line for line in lines if not re.fullmatch(r"\d+ worlds?", line)]


def check_sitting(pdel, page):
    lines = [
        line for _, _, code in blocks(page, "text") if code.startswith("pdel> ") for line in code.splitlines()
    ]
    typed = [line for line in lines if line.startswith(("pdel>", "  ..."))]
    result = pdel(input="\n".join(line[6:] for line in typed))
    assert typed
    assert result.output.splitlines() == plain(line for line in lines if line not in typed)


def test_the_readme(pdel):
    check_sitting(pdel, ROOT / "README.md")


@pytest.mark.parametrize(("page", "file"), [("tutorial.md", "monty.pdel"), ("command-line.md", "die.pdel")])
def test_transcripts(pdel, page, file):
    page = ROOT / "docs" / page
    Path(file).write_text(blocks(page, "pdel")[0][2])
    check_sitting(pdel, page)
    commands = [part for _, _, code in blocks(page, "console") for part in code.split("$ pdel ")[1:]]
    assert commands
    for command, _, output in (part.partition("\n") for part in commands):
        assert pdel(*shlex.split(command)).output == output
