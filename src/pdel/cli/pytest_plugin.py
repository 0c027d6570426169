"""Collects each `test_*.pdel` file as one test. pytest always imports this, so the rest of pdel waits."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from pdel.values.errors import AssertionFailed, PdelError


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """A scenario with any other name is a test only if the command line names it."""
    if file_path.suffix == ".pdel" and (
        file_path.name.startswith("test_") or parent.session.isinitpath(file_path)
    ):
        return ScenarioFile.from_parent(parent, path=file_path)
    return None


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioTest.from_parent(self, name=self.path.stem)


class ScenarioFailed(Exception):
    """Its arguments are the failed assertions, and then the error if one ended the run."""


class ScenarioTest(pytest.Item):
    def runtest(self) -> None:
        from pdel.display.text import answer_text
        from pdel.scenario import Scenario
        from pdel.syntax.parser import parse_script
        from pdel.values.files import read_source

        failures: list[PdelError] = []

        def report(outcome: Any) -> None:
            if isinstance(outcome, AssertionFailed):
                failures.append(outcome)
            else:
                print(answer_text(outcome))

        try:
            near = self.path.is_relative_to(Path.cwd())
            source = read_source(self.path.relative_to(Path.cwd()) if near else self.path)
            Scenario().perform(parse_script(source), report)
        except PdelError as error:
            failures.append(error)
        if failures:
            raise ScenarioFailed(*failures)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if not isinstance(excinfo.value, ScenarioFailed):
            return super().repr_failure(excinfo, style)
        from pdel.display.text import printable

        return printable("\n\n".join(map(str, excinfo.value.args)))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.path.name
