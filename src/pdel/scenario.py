"""The public `Scenario`."""

from __future__ import annotations

import copy
import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from pdel.answers import Answer
from pdel.semantics.checker import Scope, check_statement, models_ahead
from pdel.semantics.history import History
from pdel.semantics.outcomes import Finding, Outcome
from pdel.semantics.state import State
from pdel.syntax.expressions import Expression, Given
from pdel.syntax.parser import parse_expression, parse_script
from pdel.syntax.statements import Ask, Assert, Let, Statement
from pdel.values.distribution import Distribution
from pdel.values.errors import AssertionFailed, LimitExceeded, PdelError, Source, did_you_mean
from pdel.values.files import read_source
from pdel.values.limits import deep_recursion
from pdel.values.python import from_python

if TYPE_CHECKING:
    from pdel.display.explain import Explanation

Report = Callable[[Answer | AssertionFailed], None]


def parse(text: str) -> Expression:
    """The typed tree of a formula. `str()` of it parses back to it."""
    return parse_expression(_source(text, "<query>"))


def _source(text: str, name: str) -> Source:
    if not isinstance(text, str):
        raise PdelError(
            f"expected the text of a scenario or query, not a {type(text).__name__}", "pass a string"
        )
    return Source(name, textwrap.dedent(text.removeprefix("\ufeff").replace("\r\n", "\n")))


def with_lets(script: Sequence[Statement], lets: Mapping[str, Any]) -> list[Statement]:
    """Replace the right side of each name's first top-level `let`, by a formula or a Python value."""
    statements = list(script)
    firsts: dict[str, int] = {}
    for position, statement in enumerate(script):
        if type(statement) is Let and not statement.target.indexes:
            firsts.setdefault(statement.target.name, position)
    for name, value in lets.items():
        if name not in firsts:
            hint = did_you_mean(name, firsts) or f"give it a default there, as in `let {name} = 1`"
            raise PdelError(f"the scenario has no top-level `let {name}` to replace", hint)
        let = statements[firsts[name]]
        formula = value if isinstance(value, Expression) else Given(from_python(value)).at(let.place)
        statements[firsts[name]] = let.replace(value=formula)
    return statements


class Scenario:
    """A sample space with its agents, built up by statements. Whatever fails leaves it as it was.

    Keywords replace the right sides of `let`s. With `float`, all weights are approximate.
    """

    def __init__(
        self, source: str = "", /, *, engine: str = "auto", float: bool = False, **lets: Any
    ) -> None:
        self.history = History.begin(engine, float)
        self.scope = Scope()
        self.statements: tuple[Statement, ...] = ()
        self.answers: tuple[Answer, ...] = ()  # of every `ask` statement so far
        if source or lets:
            self.perform(with_lets(parse_script(_source(source, "<scenario>")), lets))

    @property
    def state(self) -> State:
        """The evaluator's view of the scenario, for tools that display it."""
        if len(self.history.states) > 1:
            cause = "the scenario takes a different course for different values of its parameters"
            raise PdelError(cause, "narrow the range in its `param` statement")
        return self.history.states[0]

    def copy(self) -> Scenario:
        """An independent scenario in the same state. It costs nothing."""
        return copy.copy(self)

    def run(self, source: str) -> list[Answer]:
        """Run more statements, and give the answers to those that `ask`."""
        return self.perform(parse_script(_source(source, "<scenario>")))

    def perform(self, script: Sequence[Statement], report: Report | None = None) -> list[Answer]:
        """Check all the statements, then run them.

        `report` gets each answer as it comes, and each failed assertion, which is otherwise raised.
        """
        with deep_recursion():
            scope = self.scope
            for statement in script:
                scope = check_statement(statement, scope, script)
            history, answers = self._run([*models_ahead(script, self.scope), *script], report)
        # One update, so that an interrupt leaves either the old scenario or the new.
        vars(self).update(
            history=history,
            scope=scope,
            statements=(*self.statements, *script),
            answers=(*self.answers, *answers),
        )
        return answers

    def _run(self, script: Sequence[Statement], report: Report | None) -> tuple[History, list[Answer]]:
        history, answers = self.history, []

        def tell(outcome: Outcome) -> None:
            if isinstance(outcome, Finding):
                answers.append(Answer(outcome))
            elif report is None:
                raise outcome
            if report is not None:
                report(answers[-1] if isinstance(outcome, Finding) else outcome)

        for statement in script:
            try:
                history = history.after(statement, tell)
            except MemoryError:
                hint = "make the scenario smaller, or `forget` what is no longer needed"
                raise LimitExceeded("this needs more memory than there is", hint, statement.place) from None
            except RecursionError:
                hint = "use fewer lists, `def`s or loops inside one another"
                raise LimitExceeded("this is nested too deeply", hint, statement.place) from None
        return history, answers

    def _query(self, statement: Statement, report: Report | None) -> list[Answer]:
        with deep_recursion():
            check_statement(statement, self.scope)
            # The history is kept in case the query moved it to a faster engine.
            self.history, answers = self._run([statement], report)
        return answers

    def ask(self, query: str | Expression) -> Answer:
        node = query if isinstance(query, Expression) else parse(query)
        return self._query(Ask(node).at(node.place), None)[0]

    def value(self, query: str | Expression) -> Any:
        """The query's one value on the actual worlds. It is an error if it has several."""
        return self.ask(query).value

    def distribution(self, query: str | Expression) -> Distribution[Any]:
        """Each value of the query with its probability, on the actual worlds."""
        return self.ask(query).distribution

    def holds(self, claim: str | Expression) -> bool:
        """Whether `assert` would pass."""
        node = claim if isinstance(claim, Expression) else parse(claim)
        failures: list[Answer | AssertionFailed] = []
        self._query(Assert(node).at(node.place), failures.append)
        return not failures

    def explain(self, formula: str | Expression, at: str | Expression | None = None) -> Explanation:
        """Why the formula has its value in a world where `at` holds, or in an actual one. Print it."""
        from pdel.display.explain import explain

        return explain(self, formula, at)

    def show(
        self,
        path: str | os.PathLike[str],
        *,
        formula: str | Expression | None = None,
        on: str | Sequence[str] | None = None,
        agents: str | Sequence[str] | None = None,
    ) -> None:
        """Write the sample space or a formula's tree as .svg, .dot, .tex or .tikz, or a replay as .html."""
        from pdel.display.pictures import show

        show(self, path, formula=formula, on=on, agents=agents)

    def __repr__(self) -> str:
        from pdel.display.notebook import scenario_text

        return scenario_text(self)

    def _repr_svg_(self) -> str | None:
        from pdel.display.notebook import scenario_svg

        return scenario_svg(self)

    def kripke(self, on: str | Sequence[str] | None = None) -> Any:
        """The Kripke model as a networkx graph, or its projection `on` some variables or formulas."""
        from pdel.display.exports import kripke

        return kripke(self, on)

    def worlds(self, on: str | Sequence[str] | None = None) -> Any:
        """The worlds as a pandas frame, or their projection `on` some variables or formulas."""
        from pdel.display.exports import worlds_frame

        return worlds_frame(self, on)


def load(
    path: str | os.PathLike[str], /, *, engine: str = "auto", float: bool = False, **lets: Any
) -> Scenario:
    """The scenario in a file. Keywords are as for `Scenario`."""
    scenario = Scenario(engine=engine, float=float)
    scenario.perform(with_lets(parse_script(read_source(path)), lets))
    return scenario
