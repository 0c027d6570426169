"""Every example in the README and the docs runs, and every link between them leads somewhere.

A `pdel` block is a whole scenario. A page's `python` and `pycon` blocks run in order and share their
names. Use another tag, such as `text`, `sh` or `py`, for what cannot run.
"""

import doctest
import re
import shutil
from pathlib import Path
from textwrap import dedent

import pytest

import pdel

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *```(\w*)[^\n]*\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, *tags):
    """The tag, the number of lines above it, and the code of each such block."""
    text = page.read_text(encoding="utf-8")
    found = [match for match in FENCE.finditer(text) if match[1] in tags]
    return [(match[1], text.count("\n", 0, match.start(2)), dedent(match[2])) for match in found]


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"\]\(.*?\)", "", prose(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


SCENARIOS = {f"{name(page)}:{line}": code for page in PAGES for _, line, code in blocks(page, "pdel")}


@pytest.mark.parametrize("where", SCENARIOS)
def test_scenario(where):
    pdel.Scenario(SCENARIOS[where])


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python", "pycon")], ids=name)
def test_python(page, tmp_path, monkeypatch):
    # The pages read examples/ as from the top of a checkout, and may write files.
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for tag, line, code in blocks(page, "python", "pycon"):
        if tag == "python":
            exec(compile("\n" * line + code, str(page), "exec"), names)
            continue
        session = doctest.DocTestParser().get_doctest(code, {}, name(page), str(page), line)
        session.globs, complaints = names, []
        runner = doctest.DocTestRunner(
            verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        )
        assert not runner.run(session, out=complaints.append, clear_globs=False).failed, "".join(complaints)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    for link in re.findall(r"\]\(([^):\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_every_limit_is_stated():
    stated = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", prose(ROOT / "docs" / "limits.md"), re.MULTILINE)
    assert dict(stated) == {name: f"{getattr(pdel.limits, name):,}" for name in pdel.limits.names()}
