"""Calls of models: computed once each, many at a time, and to any depth.

All the calls that one formula needs run as one batch, in a space whose first draw is the call. A
batch is split when its calls need different scripts, when one needs another's result, and when it
fails, until the call at fault stands alone.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pdel.engines.space import Column, Mask
from pdel.engines.table import TableSpace
from pdel.semantics.evaluator import Evaluator, key_of
from pdel.semantics.mentions import mentions
from pdel.semantics.partial import Partial, Value, Values
from pdel.semantics.script import Diverged, Script, Session
from pdel.semantics.state import VARIES, Definition, Family, State
from pdel.semantics.steps.draws import split
from pdel.semantics.steps.information import NoSurvivor
from pdel.semantics.steps.queries import Returned
from pdel.semantics.terms import is_constant
from pdel.syntax.expressions import Call
from pdel.syntax.statements import Model
from pdel.values import chance
from pdel.values.errors import DoesNotFit, PdelError
from pdel.values.kinds import NoValue, identities, identity
from pdel.values.limits import limits
from pdel.values.text import brief

Arguments = tuple[Any, ...]
Batch = dict[Any, Arguments]  # by the identity of the arguments
_NESTED = 24  # calls run inside one another on Python's stack; deeper ones go back to the explicit stack
_BATCH_ROWS = 2**24
_REMEMBERED = 64  # tables of results, each for one model and the top-level values that it reads


class _Frame:
    """Calls of one model that some formula waits for. The last batch is the one that is running."""

    def __init__(self, model: Model, results: dict[Any, Any], batch: Batch, site: Call) -> None:
        self.model = model
        self.results = results
        self.batches = [batch]
        self.site = site
        self.size = len(batch)
        self.is_running = False

    def halve(self) -> None:
        calls = list(self.batches.pop().items())
        self.batches += [dict(calls[len(calls) // 2 :]), dict(calls[: len(calls) // 2])]

    def __str__(self) -> str:
        arguments = ", ".join([brief(value, 30) for value in next(iter(self.batches[-1].values()))])
        return f"in {self.model.name}({arguments}), called at {self.site.place or 'the top level'}"


class _Postponed(Exception):
    """Back to the explicit stack, whose top frame now goes first."""


class Calls:
    """Answers the calls made from one top-level state."""

    def __init__(self, top: State, session: Session) -> None:
        self.top = top
        self.session = session
        self._constants: dict[str, Any] = {}
        self._tables: dict[str, dict[Any, Any]] = {}
        self._stack: list[_Frame] = []
        self._running: defaultdict[str, dict[Any, _Frame]] = defaultdict(dict)
        self._failed: defaultdict[str, dict[Any, PdelError]] = defaultdict(dict)
        self._nested = self._waiting = 0

    def top_level(self, name: str) -> Any:
        """What a model sees under a top-level name."""
        if name not in self._constants:
            self._constants[name] = self._only_value(self.top.names.get(name))
        return self._constants[name]

    def _only_value(self, held: Any) -> Any:
        if type(held) is Family:
            members = {index: self._only_value(value) for index, value in held.members.items()}
            return VARIES if any(value is VARIES for value in members.values()) else Family(members)
        values = Values(self.top.space)
        if type(held) is Partial:
            held = values.partial(held.term, held.gaps, True)
            if type(held) is Partial:
                return (
                    VARIES
                    if held.term is not None
                    else held._replace(gaps=(held.gaps[0]._replace(worlds=True),))
                )
        found = [held] if is_constant(held) else values.values(values.unify(held, True), True)
        return found[0] if len(found) == 1 else VARIES

    def _results(self, model: Model) -> dict[Any, Any]:
        """The results known for a model, given all that it may read at the top level."""
        if model.name not in self._tables:
            read: dict[str, Any] = {}
            pending = [model.name]
            while pending:
                if (name := pending.pop()) not in read:
                    held = self.top_level(name)
                    read[name] = (
                        identity(tuple(held.members.items())) if type(held) is Family else key_of(held)
                    )
                    if isinstance(held, Definition | Model):
                        node = held.node if isinstance(held, Definition) else held
                        pending += mentions(node).names.difference(node.parameters)
            known = self.session.results
            key = model.name, frozenset(read.items()), self.top.region
            self._tables[model.name] = known[key] = known.pop(key, {})
            if len(known) > _REMEMBERED:
                del known[next(iter(known))]
        return self._tables[model.name]

    def value(self, ev: Evaluator, model: Model, arguments: Sequence[Any], care: Mask, site: Call) -> Value:
        """The call's distribution in each world of `care`."""
        results = self._results(model)
        terms = [ev.pack(term, care) for term in arguments]
        needed = ev.distinct(terms, care)
        keys = identities(needed)
        if batch := {key: values for key, values in zip(keys, needed, strict=True) if key not in results}:
            self._solve(_Frame(model, results, batch, site))

        def result(*values: Any) -> Any:
            found = results[values if keys is needed else identity(values)]
            if type(found) is NoValue:
                raise NoValue(*found.args)
            return found

        return ev.call(result, terms, care, site)

    def _solve(self, frame: _Frame) -> None:
        outermost = not self._stack
        self._check(frame)
        self._stack.append(frame)
        self._waiting += frame.size
        if not outermost:
            if self._nested >= _NESTED:
                raise _Postponed
            return self._finish(frame)
        while self._stack:
            self._nested = 0
            try:
                self._finish(self._stack[-1])
            except _Postponed:
                pass
            except PdelError as error:
                self._blame(error)
        return None

    def _check(self, frame: _Frame) -> None:
        name = frame.model.name
        batch, running = frame.batches[0], self._running[name]
        if failed := self._failed[name].keys() & batch.keys():
            raise self._failed[name][failed.pop()].with_traceback(None)
        if not running.keys().isdisjoint(batch.keys()):
            owner = next(running[key] for key in batch if key in running)
            if len(owner.batches[-1]) == 1:
                cause = f"this call of `{name}` needs its own result"
                raise PdelError(cause, "pass a depth that goes down, and stop at 0", frame.site.place)
            while self._stack[-1] is not owner:
                self._pop()
            self._release(owner)
            owner.halve()
            raise _Postponed
        for limit, size in (("calls", len(self._stack)), ("waiting", self._waiting + frame.size)):
            if size >= getattr(limits, limit):
                remedy = "give it a depth that goes down and stop at 0"
                error = limits.exceeded(
                    limit, f"the recursion of `{name}` has not ended", remedy, frame.site.place
                )
                error.notes += _shortened(
                    [str(each) for each in self._stack[:-4:-1] + self._stack[2::-1]], True
                )
                self._stack.clear()
                raise error

    def _finish(self, frame: _Frame) -> None:
        self._nested += 1
        name = frame.model.name
        while frame.batches:
            self._release(frame)
            batch = frame.batches[-1]
            if not frame.results.keys().isdisjoint(batch.keys()):
                batch = frame.batches[-1] = {k: v for k, v in batch.items() if k not in frame.results}
            self._running[name].update(dict.fromkeys(batch, frame))
            frame.is_running = True
            keys, groups = list(batch), []
            try:
                found = self._run(frame.model, list(batch.values())) if batch else {}
                nothing = NoValue(f"no actual world survives in `{name}`")
                frame.results.update({key: found.get(call, nothing) for call, key in enumerate(keys)})
            except Diverged as divergence:
                groups = divergence.args[0]
                # Calls that have no world left belong to no group, and are run again on their own.
                groups.append(set(range(len(keys))).difference(*groups))
            self._release(frame)
            frame.batches[-1:] = [{keys[call]: batch[keys[call]] for call in group} for group in groups]
        self._pop()
        self._nested -= 1

    def _release(self, frame: _Frame) -> None:
        running = self._running[frame.model.name]
        for key in frame.batches[-1] if frame.is_running else ():
            del running[key]
        frame.is_running = False

    def _pop(self) -> None:
        frame = self._stack.pop()
        self._waiting -= frame.size
        self._release(frame)

    def _blame(self, error: PdelError) -> None:
        """Find the one call that an error belongs to, and hand it to the caller."""
        if self._stack and len(self._stack[-1].batches[-1]) > 1:
            self._release(self._stack[-1])
            return self._stack[-1].halve()
        if self._stack:
            frame = self._stack[-1]
            error.notes = _shortened([*error.notes, str(frame)], False)
            self._failed[frame.model.name][next(iter(frame.batches[-1]))] = error
            self._pop()
        if not self._stack:
            raise error
        return None

    def _run(self, model: Model, batch: list[Arguments]) -> dict[int, Any]:
        try:
            return self._run_on(
                TableSpace(self.session.approximate, _BATCH_ROWS if batch[1:] else None), model, batch
            )
        except DoesNotFit as refusal:
            if batch[1:] or self.session.approximate or refusal.notes:
                raise
        from pdel.engines.diagram import DiagramSpace

        return self._run_on(DiagramSpace(), model, batch)

    def _run_on(self, space: Any, model: Model, batch: list[Arguments]) -> dict[int, Any]:
        state = State(space, region=self.top.region)
        if batch[1:]:
            state, call, _, _ = split(state, chance.uniform(tuple(range(len(batch)))))
            assert isinstance(call, Column)
            state = state._replace(call=call, calls=state.space.refine(None, [call]))
        values = Values(state.space)
        columns = [
            values.apply(column.__getitem__, [state.call], True) for column in zip(*batch, strict=True)
        ]
        script = Script(
            state._replace(names=dict(zip(model.parameters, columns, strict=True))), self.session, self
        )
        try:
            script.run(model.body, {})
        except Returned as end:
            return end.args[0]  # type: ignore[no-any-return]
        except NoSurvivor:
            return {}
        raise PdelError(
            f"`{model.name}` ends without a `return`", "end each branch with `return …`", model.place
        )


def _shortened(chain: list[str], elide: bool) -> list[str]:
    """A chain of calls without its middle, if it is long."""
    return [*chain[: 3 if elide else 7], "…", *chain[-3:]] if elide or len(chain) > 11 else chain
