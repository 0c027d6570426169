"""What each statement needs, where it may stand, and which names it declares."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pdel.semantics.checker import complaints
from pdel.semantics.checker.complaints import declarations, mismatch, text
from pdel.semantics.checker.declaring import change, check_not_held, declare, declared_type, drop
from pdel.semantics.checker.expressions import Context, ExpressionChecker
from pdel.semantics.checker.functions import check_weights
from pdel.semantics.checker.scope import ANYTHING, FORGOTTEN, SOME_VALUE, Binding, Frame, Option, Sketch
from pdel.semantics.checker.types import (
    AGENT,
    COLLECTIONS,
    NUMBER,
    PROPOSITION,
    UNKNOWN,
    Type,
    comparable,
    join,
    join_all,
)
from pdel.syntax import expressions as ex
from pdel.syntax import statements as st
from pdel.syntax.words import FUNCTIONS
from pdel.values.errors import PdelError

_SECRET = (st.Tell, st.Set, st.Announce, st.Secretly, st.For, st.While, st.If)


class Site(NamedTuple):
    """Where a statement stands. In a model, `returns` collects the types that it returns."""

    context: Context
    returns: list[Type] | None = None
    in_block: bool = False
    in_loop: bool = False
    in_secret: bool = False


class Checker(ExpressionChecker):
    def check(self, statement: st.Statement, site: Site) -> None:
        _check_position(statement, site)
        context, frame = site.context, site.context.frame
        match statement:
            case st.Let(target, value):
                self._assign(target, self.infer(value, context), value, None, context)
            case st.Draw(target, distribution, opinions, when):
                drawn = self._drawn_by_all(distribution, opinions, context)
                self._assign(target, drawn, distribution, when, context)
            case st.Tell(group, messages, when):
                self.check_telling(group, messages, when, context)
            case st.Ask(query):
                self._ask(query, context)
            case st.Assert(claim):
                self.expect(PROPOSITION, (claim,), context, "`assert`")
            case st.Announce(facts):
                self.expect(PROPOSITION, facts, context, "`announce`")
            case st.Actual(facts):
                self.expect(PROPOSITION, facts, context, "`actual`")
            case st.Set():
                self._set(statement, context)
            case st.Agents(targets):
                for target in targets:
                    self._target(target, context)
                    declare(frame, target.name, Binding("agent", declared_type(target, AGENT)), target)
            case st.Def(name, parameters, body):
                check_not_held(name, context.held, statement)
                binding = Binding("def", definition=statement, held=tuple(context.held.items()))
                declare(frame, name, binding, statement)
                held = context.held | dict.fromkeys(parameters, UNKNOWN)
                self.infer(body, Context(self._sketch(frame), held))
            case st.Model(name, parameters):
                declare(frame, name, Binding("model", definition=statement), statement)
                self.returned(statement, (UNKNOWN,) * len(parameters), self._sketch(frame))
            case st.Return(value):
                assert site.returns is not None
                site.returns.append(self.infer(value, context))
            case st.Param(name, low, high):
                self.expect(NUMBER, (low, high), context, "a parameter's range")
                check_not_held(name, context.held, statement)
                declare(frame, name, Binding("parameter", NUMBER), statement)
            case st.Weigh(weight, group):
                self.expect(NUMBER, (weight,), context, "`weigh`")
                self.check_group(group, context, "`weigh … for`")
            case st.Choose(agent, target, distribution, when):
                self.check_agent(agent, context, "`chooses`")
                self._assign(target, self._drawn(distribution, context), distribution, when, context)
            case st.Maximize():
                self._maximize(statement, context)
            case st.Remember(group, messages):
                self.check_group(group, context, "`remembers only`")
                self.infer_all(messages, context)
            case st.Forget(targets):
                for target in targets:
                    self._target(target, context)
                    drop(frame, target, self._existing(target, frame, "there is nothing to forget"))
            case st.Secretly(group, body):
                self.check_group(group, context, "`secretly`")
                self._block(body, site._replace(in_secret=True))
            case st.If(condition, body, otherwise):
                self.expect(PROPOSITION, (condition,), context, "`if`")
                frame.merge(self._changes(body, site), self._changes(otherwise, site))
            case st.While(condition, body):
                self._loop(body, {}, condition, site)
            case st.For(names, collection, body):
                self._loop(body, self.visited(names, collection, context), None, site)
            case _:
                raise TypeError(f"cannot check a {type(statement).__name__}")

    def returned(self, model: st.Model, arguments: tuple[Type, ...], outer: Frame) -> Type:
        held = {name: found.value for name, found in zip(model.parameters, arguments, strict=True)}
        returns: list[Type] = []
        self._block(model.body, Site(Context(Frame(outer=outer), held), returns))
        if not returns:
            raise PdelError(
                f"the model `{model.name}` returns nothing", "end it with `return …`", model.place
            )
        return join_all(returns)

    def _sketch(self, frame: Frame) -> Frame:
        def is_built_in(name: str) -> bool:
            return name in FUNCTIONS and name not in self.script.defs and not frame.find(name, to_call=True)

        return Sketch(is_built_in)

    def _block(self, body: Sequence[st.Statement], site: Site) -> None:
        site = site._replace(in_block=True)
        for statement in body:
            self.check(statement, site)

    def _changes(self, body: Sequence[st.Statement], site: Site) -> dict[str, Binding | None]:
        mark = site.context.frame.mark()
        self._block(body, site)
        return site.context.frame.undo(mark)

    def _loop(
        self, body: Sequence[st.Statement], held: dict[str, Type], condition: ex.Expression | None, site: Site
    ) -> None:
        frame = site.context.frame
        self.expect(PROPOSITION, (condition,), site.context, "`while`")
        mark = frame.mark()
        # A round may use what an earlier one declared: `x[i] ~ if i = 0 then … else step(x[i - 1])`.
        for declared in () if site.in_loop else declarations(body):
            if not frame.find(declared.name):
                frame.bind(declared.name, ANYTHING if isinstance(declared, st.Def) else SOME_VALUE)
        self._block(body, site._replace(context=site.context.holding(held), in_loop=True))
        frame.merge(frame.undo(mark), {})

    def _ask(self, query: ex.Expression, context: Context) -> None:
        try:
            self.infer(query, context)
        except PdelError as error:
            match query:  # in the REPL, where `ask` is optional
                case ex.Comparison((ex.Name(name) as left, right), ("=",)) if (
                    error.place is left.place and not context.frame.find(name) and "did you" not in error.hint
                ):
                    error.hint = f"to declare it, write `let {name} = {text(right)}`"
            raise

    def _drawn(self, distribution: ex.Expression, context: Context) -> Type:
        if isinstance(distribution, ex.Conditional):
            self.expect(PROPOSITION, (distribution.condition,), context, "`if`")
            return join(self._drawn(distribution.then, context), self._drawn(distribution.otherwise, context))
        found = self.infer(distribution, context)
        if found.kind in ("list", "set"):
            written = text(distribution)
            hint = f"write `uniform({written})` to draw one of its members, or use `let` for all of it"
            raise mismatch(distribution, found, "`~`", "a distribution", hint)
        check_weights(distribution, found, "`~`")
        return found.member if found.parts else found

    def _drawn_by_all(
        self, distribution: ex.Expression, opinions: Sequence[st.Opinion], context: Context
    ) -> Type:
        result = self._drawn(distribution, context)
        for opinion in opinions:
            self.check_group(opinion.group, context, "`thinks`")
            thought = self._drawn(opinion.distribution, context)
            if not comparable(result, thought):
                cause = f"the draw gives {result.described()}, but this gives {thought.described()}"
                raise PdelError(cause, "give everyone values of one kind", opinion.distribution.place)
            result = join(result, thought)
        return result

    def _assign(
        self,
        target: st.Target,
        value: Type,
        node: ex.Expression,
        when: ex.Expression | None,
        context: Context,
    ) -> None:
        self._target(target, context)
        self.expect(PROPOSITION, (when,), context, "`when`")
        old = context.frame.get(target.name)
        if when is None or old is None or old in (FORGOTTEN, SOME_VALUE):
            declare(context.frame, target.name, Binding("variable", declared_type(target, value)), target)
        else:
            change(context.frame, target, old, value, node)

    def _target(self, target: st.Target, context: Context) -> None:
        check_not_held(target.name, context.held, target)
        self.infer_all(target.indexes, context)

    def _set(self, statement: st.Set, context: Context) -> None:
        types = self.infer_all(statement.values, context)
        self.expect(PROPOSITION, (statement.when,), context, "`when`")
        for target, value, found in zip(statement.targets, statement.values, types, strict=True):
            self._target(target, context)
            hint = f"`set` changes a variable: declare it with `let {text(target)} = …`"
            change(context.frame, target, self._existing(target, context.frame, hint), found, value)

    def _existing(self, target: st.Target, frame: Frame, usual: str) -> Binding:
        found = frame.find(target.name)
        if found is None:
            raise complaints.undeclared(target.name, target, frame, [], self.script.statements, usual)
        if found[1] is not frame:
            cause = f"`{target.name}` is not a variable of this model, which cannot change the script's"
            raise PdelError(cause, f"declare it inside the model: `let {text(target)} = …`", target.place)
        return found[0]

    def _maximize(self, statement: st.Maximize, context: Context) -> None:
        target, options = statement.target, statement.options
        self.check_agent(statement.agent, context, "`chooses`")
        found = self.infer(options, context)
        if not found.may_be(*COLLECTIONS):
            raise mismatch(options, found, "`chooses … in`", "a collection")
        self._target(target, context)
        option = declared_type(target, found.member)
        if target.indexes and (old := context.frame.get(target.name)) and old.is_family:
            option = join(option, old.type)
        self.option_was_read = False
        choosing = context._replace(option=Option(target.name, option))
        self.expect(NUMBER, (statement.utility,), choosing, "`maximizing`")
        if not self.option_was_read:
            cause = f"what is maximized does not depend on `{text(target)}`, so all options would tie"
            hint = f"mention `{text(target)}` in it; a `let` is worked out too early for that, so use a `def`"
            raise PdelError(cause, hint, statement.utility.place)
        self._assign(target, found.member, options, statement.when, context)


def _check_position(statement: st.Statement, site: Site) -> None:
    in_model = site.returns is not None
    if site.in_secret and not isinstance(statement, _SECRET):
        cause = "a `secretly` block may hold only `tell`, `set`, `announce`, `secretly`, loops and `if`"
        hint = "move this out of the block"
        if isinstance(statement, st.Draw | st.Let | st.Choose | st.Maximize):
            hint = "declare it before the block, as nobody sees its value, and `set` or `tell` it inside"
    elif isinstance(statement, st.Return) and not in_model:
        cause, hint = "`return` is only for models", "write `ask …` to print a value"
    elif isinstance(statement, st.Ask) and in_model:
        cause, hint = "a model cannot `ask`", "`return` the value, and ask for the model's call"
    elif isinstance(statement, st.Param) and in_model:
        cause, hint = "a model cannot declare a parameter", "declare it above the model"
    elif isinstance(statement, st.Param) and site.in_block:
        cause, hint = "a parameter cannot be declared inside a block", "move it to the top level"
    elif isinstance(statement, st.Model) and site.in_block:
        cause, hint = "a model cannot be defined inside a block", "move it to the top level"
    else:
        return
    raise PdelError(cause, hint, statement.place)
