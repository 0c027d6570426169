"""The log of a scenario's statements, and the choice of the engine that runs them.

No rule tells in advance which engine is faster, so `auto` lets them race. It starts on the table.
Whenever the work of the engine in use has tripled, the other may spend a third as much on the whole
log, and takes over if that is enough. It also takes over what the first cannot hold. Once the diagrams
have met more worlds than a table may have, two orders of their bits race instead.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from pdel.engines.budget import Budget
from pdel.engines.metered import MeteredTable
from pdel.engines.space import Space
from pdel.engines.table import TableSpace
from pdel.semantics.outcomes import Listener, Outcome, advance
from pdel.semantics.script import Session, ignore
from pdel.semantics.state import State
from pdel.syntax.statements import Ask, Assert, Statement
from pdel.values.errors import DoesNotFit, LimitExceeded, PdelError
from pdel.values.limits import limits

ENGINES = ("auto", "table", "diagram")

_RIVAL = {"table": "diagram", "diagram": "table"}
_PATIENCE = 100_000_000  # work before the first race: about twice what starting the diagrams takes
_GROWTH = 3
_LONG_SHOT = 10  # the other order seldom wins, so it waits so much longer and gets so small a share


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


class _OutOfTime(Exception):
    """The rival has used up its turn."""


class _Overtaken(Exception):
    """The rival got to the end of the statement within its turn. The arguments are its engine and order."""


class History(NamedTuple):
    """Immutable, so that keeping one is all it takes to undo."""

    session: Session
    choice: str  # the engine asked for
    engine: str  # the one in use
    states: list[State]  # one for each region of the parameters in which the scenario has its own course
    budget: Budget  # of the engine in use
    as_drawn: bool = False  # whether diagrams order the bits as they are drawn, and not as they are combined
    log: Log | None = None

    @staticmethod
    def begin(choice: str, approximate: bool) -> History:
        if choice not in ENGINES:
            raise PdelError(f"there is no engine {choice!r}", f"choose one of {', '.join(ENGINES)}")
        if approximate and choice == "diagram":
            raise PdelError(
                "the diagram engine takes exact weights only", "leave out `--float` or `--engine`"
            )
        return _fresh(Session(approximate), choice, "table" if choice == "auto" else choice)

    def start(self) -> State:
        """The state before any statement, on the engine now in use."""
        return _fresh(self.session, self.engine, self.engine, self.as_drawn).states[0]

    def after(self, statement: Statement, tell: Listener) -> History:
        """The history with one more statement. `tell` gets what that reports."""
        if self.choice != "auto" or self.session.approximate:
            return self._extended([statement], tell)
        told = reached = 0

        def tell_once(outcome: Outcome) -> None:
            """The other engine runs the statement from its start."""
            nonlocal told, reached
            reached += 1
            if reached > told:
                told = reached
                tell(outcome)

        refusals: dict[str, DoesNotFit] = {}
        history: History | None = self
        engine, as_drawn, statements = self.engine, self.as_drawn, [statement]
        tried = {(engine, as_drawn)}
        while True:
            try:
                if history is None:
                    history = _fresh(self.session, self.choice, engine, as_drawn)
                    history.budget.due = max(_PATIENCE, self.budget.spent)
                race = partial(history._race, Log(self.log, statement), tried)
                # A rival may not start in the midst of one region of the parameters.
                with history.budget.reviewed(race if self.states[0].region is None else None):
                    return history._extended(statements, tell_once)
            except _Overtaken as winner:
                engine, as_drawn = winner.args  # it starts again, since its turn gave it little room
            except DoesNotFit as refusal:
                refusals[engine] = refusal.with_traceback(None)
                engine, as_drawn = _RIVAL[engine], False
            if len(refusals) == len(_RIVAL):
                raise _neither(refusals["table"], refusals["diagram"], statement)
            history, reached = None, 0
            tried.add((engine, as_drawn))
            statements = [*_entries(self.log), statement]

    def _extended(self, statements: Sequence[Statement], tell: Listener) -> History:
        """Only the last statement reports: those before it are replayed. A live space is never converted."""

        def run() -> History:
            states, log = self.states, self.log
            for left, statement in enumerate(statements, 1 - len(statements)):
                states = advance(states, statement, self.session, ignore if left else tell)
                log = log if isinstance(statement, Ask | Assert) else Log(log, statement)
            return self._replace(states=states, log=log)

        if self.engine == "table":
            return run()
        from pdel.engines.diagram import interruptibly

        return interruptibly(run)

    def _race(self, log: Log, tried: set[tuple[str, bool]]) -> None:
        """Give a rival its turn. This engine waits in mid-statement, and so loses no work."""
        spent = self.budget.spent
        self.budget.due = spent * _GROWTH
        vast = self.budget.worlds > limits.worlds
        rival = ("diagram", not self.as_drawn) if vast else (_RIVAL[self.engine], False)
        if rival in tried or (vast and spent < _LONG_SHOT * _PATIENCE):
            return
        turn, running = Budget(spent // (_LONG_SHOT if vast else _GROWTH)), self.session.running
        try:
            with turn.reviewed(_give_up):
                _fresh(self.session, self.choice, *rival, turn)._extended([*_entries(log)], ignore)
        except (_OutOfTime, LimitExceeded, MemoryError, RecursionError):
            self.session.running = running
            if vast or turn.worlds <= limits.worlds:
                return
        except PdelError:
            pass  # the statement's own, and this is the quick way to it
        raise _Overtaken(*rival)


def _give_up() -> None:
    raise _OutOfTime


def _fresh(
    session: Session, choice: str, engine: str, as_drawn: bool = False, turn: Budget | None = None
) -> History:
    """A history with no statements, perhaps for a turn of only so much work."""
    budget = turn or Budget(_PATIENCE)
    space: Space
    if engine == "table":
        races = choice == "auto" and not session.approximate
        space = MeteredTable(budget) if races else TableSpace(session.approximate)
    else:
        from pdel.engines.diagram import DiagramSpace

        space = DiagramSpace(budget, int(turn.due) if turn else None, as_drawn)
    return History(session, choice, engine, [State(space)], budget, as_drawn)


def _neither(table: DoesNotFit, diagram: DoesNotFit, statement: Statement) -> DoesNotFit:
    """The error that says what each engine outgrew, and where."""
    if table.cause == diagram.cause:  # inside a model, which has tried both
        return table
    place = next((each.place for each in (table, diagram) if _inside(each, statement)), statement.place)
    notes = [
        f"{name}{f', at line {each.place.line}' if each.place else ''}: {each.cause}"
        for name, each in (("as a table", table), ("as decision diagrams", diagram))
    ]
    hint = f"for the table, {table.hint}; for the diagrams, {diagram.hint}"
    return DoesNotFit("the scenario has outgrown both engines", hint, place, notes)


def _inside(error: PdelError, statement: Statement) -> bool:
    inner, outer = error.place, statement.place
    return bool(inner and outer and inner.source is outer.source and inner.start >= outer.start)
