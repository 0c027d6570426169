"""The log of a scenario's statements, and the choice of the engine that runs them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pdel.engines.space import Space
from pdel.engines.table import TableSpace
from pdel.semantics.outcomes import Outcome, advance
from pdel.semantics.script import Session
from pdel.semantics.state import State
from pdel.syntax.statements import Ask, Assert, Statement
from pdel.values.errors import DoesNotFit, PdelError

ENGINES = ("auto", "table", "diagram")


class Log(NamedTuple):
    """A list that shares its beginning with the shorter ones that it grew from."""

    earlier: Log | None
    last: Statement


def _entries(log: Log | None) -> Iterator[Statement]:
    found = []
    while log is not None:
        log, statement = log
        found.append(statement)
    return reversed(found)


def _first_space(engine: str, session: Session) -> Space:
    if engine == "diagram":
        from pdel.engines.diagram import DiagramSpace

        return DiagramSpace()
    return TableSpace(session.approximate)


class History(NamedTuple):
    """Immutable, so that keeping one is all it takes to undo."""

    session: Session
    choice: str  # the engine asked for
    engine: str  # the one in use
    states: list[State]  # one for each region of the parameters in which the scenario has its own course
    log: Log | None = None

    @staticmethod
    def begin(choice: str, approximate: bool) -> History:
        if choice not in ENGINES:
            raise PdelError(f"there is no engine {choice!r}", f"choose one of {', '.join(ENGINES)}")
        if approximate and choice == "diagram":
            raise PdelError(
                "the diagram engine takes exact weights only", "leave out `--float` or `--engine`"
            )
        session = Session(approximate)
        engine = "table" if choice == "auto" else choice
        return History(session, choice, engine, [State(_first_space(engine, session))])

    def after(self, statement: Statement, outcomes: list[Outcome]) -> History:
        """The history with one more statement. What that reports is added to `outcomes`."""
        reported = len(outcomes)
        try:
            return self._extended(statement, outcomes)
        except DoesNotFit:
            if self.choice != "auto" or self.session.approximate:
                raise
        del outcomes[reported:]
        return self.replayed("diagram" if self.engine == "table" else "table")._extended(statement, outcomes)

    def _extended(self, statement: Statement, outcomes: list[Outcome]) -> History:
        states = advance(self.states, statement, self.session, outcomes)
        log = self.log if isinstance(statement, Ask | Assert) else Log(self.log, statement)
        return self._replace(states=states, log=log)

    def replayed(self, engine: str) -> History:
        """The same history on another engine. A live space is never converted."""
        states = [State(_first_space(engine, self.session))]
        for statement in _entries(self.log):
            states = advance(states, statement, self.session, [])
        return self._replace(engine=engine, states=states)
