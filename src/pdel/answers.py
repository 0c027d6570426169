"""The answer to a query."""

from __future__ import annotations

from typing import Any

from pdel.semantics.outcomes import Finding
from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError
from pdel.values.kinds import sort_key
from pdel.values.python import to_python
from pdel.values.text import brief, show


class Answer:
    """What `ask` found: a distribution, or with parameters perhaps one for each range of them."""

    def __init__(self, finding: Finding) -> None:
        self.query = finding.query
        self.notes = finding.notes
        self.findings = finding.cases  # with the evaluator's own constants, for display

    @property
    def line(self) -> int | None:
        return self.query.place.line if self.query.place else None

    @property
    def text(self) -> str:
        """The query as it was written."""
        written = self.query.place.text if self.query.place else "\n"
        return str(self.query) if "\n" in written else written

    @property
    def cases(self) -> list[tuple[Any, Distribution[Any]]]:
        """Each range of the parameters as a sympy condition, or True for all, with its distribution."""
        return [
            (region is None or region.condition(), to_python(chances)) for region, chances in self.findings
        ]

    @property
    def distribution(self) -> Distribution[Any]:
        """Each value with its probability, which is a sympy `Piecewise` if it goes case by case."""
        if self.findings[0].region is None:
            return to_python(self.findings[0].chances)  # type: ignore[no-any-return]
        values = sorted({value for _, chances in self.findings for value in chances}, key=sort_key)
        return Distribution(
            (to_python(value), self._piecewise([chances.weight(value) for _, chances in self.findings]))
            for value in values
        )

    @property
    def value(self) -> Any:
        """The one value. It is an error if there are several."""
        for _, chances in self.findings:
            if len(chances) > 1:
                some = ", ".join(map(brief, sorted(chances, key=sort_key)[:4])) + ", …" * (len(chances) > 4)
                hint = "use `distribution(…)`, take the mean with `E(…)`, or narrow the worlds with `actual`"
                raise PdelError(f"this has {len(chances)} values: {some}", hint, self.query.place)
        values = [next(iter(chances)) for _, chances in self.findings]
        return to_python(values[0]) if self.findings[0].region is None else self._piecewise(values)

    def to_frame(self) -> Any:
        """A pandas frame with the columns `value` and `probability`."""
        from pdel.display.exports import answer_frame

        return answer_frame(self)

    def to_sympy(self) -> Any:
        """The one value as a sympy object, or a sympy `Dict` from the values to their probabilities."""
        from pdel.display.exports import answer_sympy

        return answer_sympy(self)

    def _piecewise(self, values: list[Any]) -> Any:
        from pdel.values.parameters import piecewise

        return piecewise([(case.region, value) for case, value in zip(self.findings, values, strict=True)])

    def _repr_html_(self) -> str:
        from pdel.display.notebook import answer_html

        return answer_html(self)

    def __repr__(self) -> str:
        return "; ".join(
            show(next(iter(chances)) if len(chances) == 1 else chances)
            + (f" when {region}" if region else "")
            for region, chances in self.findings
        )
