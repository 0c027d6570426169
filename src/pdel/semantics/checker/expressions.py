"""The type of each kind of expression."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from pdel.semantics.checker import complaints
from pdel.semantics.checker.complaints import mismatch, text
from pdel.semantics.checker.functions import built_in
from pdel.semantics.checker.operators import arithmetic, check_test, indexed
from pdel.semantics.checker.scope import Binding, Frame, Option, Script
from pdel.semantics.checker.types import (
    AGENT,
    COLLECTIONS,
    NUMBER,
    PROPOSITION,
    SYMBOL,
    UNKNOWN,
    Type,
    holding,
    join,
    join_all,
    type_of,
)
from pdel.syntax import expressions as ex
from pdel.syntax import statements as st
from pdel.syntax.words import FUNCTIONS, split_modal
from pdel.values.errors import PdelError
from pdel.values.limits import limits

_VARIANTS = 32  # past so many tuples of argument types, a definition is checked for unknown ones
_NOTES = 4  # uses of definitions that an error lists


class Context(NamedTuple):
    """Where an expression stands. `held` has the arguments, and the variables of loops and `fix`."""

    frame: Frame
    held: dict[str, Type]
    option: Option | None = None

    def holding(self, names: dict[str, Type]) -> Context:
        return Context(self.frame, self.held | names, self.option)


class ExpressionChecker(ABC):
    def __init__(self, script: Script) -> None:
        self.script = script
        self.option_was_read = False

    @abstractmethod
    def returned(self, model: st.Model, arguments: tuple[Type, ...], outer: Frame) -> Type:
        """Check the model's body, and give the type of what it returns."""

    def infer(self, node: ex.Expression, context: Context) -> Type:
        match node:
            case ex.Name():
                return self._name(node, context).value
            case ex.Number():
                return NUMBER
            case ex.Comparison(operands, operators):
                types = self.infer_all(operands, context)
                for at, operator in enumerate(operators):
                    check_test(operator, operands[at], types[at], operands[at + 1], types[at + 1])
                return PROPOSITION
            case ex.Arithmetic(operands):
                return arithmetic(node, self.infer_all(operands, context))
            case ex.Call():
                return self._call(node, context)
            case ex.Index():
                return self._index(node, context)
            case ex.Symbol():
                return SYMBOL
            case ex.Truth():
                return PROPOSITION
            case ex.Given(value):
                return type_of(value)
            case ex.Not(operand):
                return self.expect(PROPOSITION, (operand,), context, "`not`")
            case ex.Connective(operator, operands):
                return self.expect(PROPOSITION, operands, context, f"`{operator}`")
            case ex.Negative(operand):
                return self.expect(NUMBER, (operand,), context, "`-`")
            case ex.Power(base, exponent):
                return self.expect(NUMBER, (base, exponent), context, "`^`")
            case ex.Range(low, high):
                return holding("list", self.expect(NUMBER, (low, high), context, "a range"))
            case ex.ListOf(members):
                return holding("list", join_all(self.infer_all(members, context)))
            case ex.SetOf(members):
                return holding("set", join_all(self.infer_all(members, context)))
            case ex.MapOf(keys, values):
                return holding(
                    "map", join_all(self.infer_all(keys, context)), join_all(self.infer_all(values, context))
                )
            case ex.Comprehension(kind, element, clauses, value):
                for clause in clauses:
                    context = context.holding(self.visited(clause.names, clause.collection, context))
                    self.expect(PROPOSITION, clause.filters, context, "`if`")
                return holding(
                    kind, *self.infer_all((element,) if value is None else (element, value), context)
                )
            case ex.Statistic():
                return self._statistic(node, context)
            case ex.Attitude(attitude, group, arguments, given, threshold):
                self.check_group(group, context, f"`{attitude}`")
                self.expect(UNKNOWN if attitude == "Kw" else PROPOSITION, arguments, context, f"`{attitude}`")
                self.expect(PROPOSITION, given, context, "a condition")
                self.expect(NUMBER, (threshold,), context, "the second argument of `CB`")
                return PROPOSITION
            case ex.Conditional():
                return self._conditional(node, context)
            case ex.Fix(name, value, body):
                return self.infer(body, context.holding({name: self.infer(value, context)}))
            case ex.AfterAnnouncement(announced, body):
                self.expect(PROPOSITION, (announced,), context, "an announcement")
                return self.infer(body, context)
            case ex.AfterTell(group, messages, when, body):
                self.check_telling(group, messages, when, context)
                return self.infer(body, context)
        raise TypeError(f"cannot check a {type(node).__name__}")

    def infer_all(self, nodes: Sequence[ex.Expression], context: Context) -> list[Type]:
        return [self.infer(node, context) for node in nodes]

    def expect(
        self, wanted: Type, nodes: Sequence[ex.Expression | None], context: Context, user: str
    ) -> Type:
        """Check that each node that is there has the plain type that `user` needs."""
        for node in nodes:
            if (
                node is not None
                and not (found := self.infer(node, context)).may_be(wanted.kind)
                and wanted != UNKNOWN
            ):
                hint = ""
                if user == "`K`":
                    hint = f"to say that its value is known, write `Kw_A({text(node)})`"
                elif user == "`or`" and isinstance(node, ex.Number | ex.Symbol):
                    hint = "repeat the test, as in `X = 1 or X = 2`, or write `X in {1, 2}`"
                elif user == "`P`" and found == NUMBER:
                    hint = "test it, as in `P({0} = 1)`, or ask for `E({0})` or `Dist({0})`".format(
                        text(node)
                    )
                raise mismatch(node, found, user, wanted.described(), hint)
        return wanted

    def visited(self, names: tuple[str, ...], collection: ex.Expression, context: Context) -> dict[str, Type]:
        """The types of the variables of `for names in collection`."""
        found = self.infer(collection, context)
        if not found.may_be(*COLLECTIONS):
            raise mismatch(collection, found, "`for`", "a collection")
        if len(names) == 1:
            return {names[0]: found.member}
        if not found.member.may_be("list"):
            hint = "use one name" + (", and read each entry with `map[key]`" if found.kind == "map" else "")
            raise mismatch(collection, found, f"`for {', '.join(names)}`", "lists to unpack", hint)
        return dict.fromkeys(names, found.member.member)

    def check_agent(self, node: ex.Expression, context: Context, user: str) -> None:
        found = self._agents(node, context)
        if found.member == AGENT:
            hint = f"name one of them, or go through them with `for a in {text(node)}`"
            raise mismatch(node, found, user, "one agent", hint)
        if not found.may_be("agent"):
            raise mismatch(node, found, user, "an agent")

    def check_group(self, group: Sequence[ex.Expression], context: Context, user: str) -> None:
        for node in group:
            found = member = self._agents(node, context)
            while member.kind in ("list", "set"):
                member = member.member
            if not member.may_be("agent"):
                raise mismatch(node, found, user, "agents")

    def check_telling(
        self,
        group: Sequence[ex.Expression],
        messages: Sequence[ex.Expression],
        when: ex.Expression | None,
        context: Context,
    ) -> None:
        self.check_group(group, context, "`tell`")
        self.infer_all(messages, context)
        self.expect(PROPOSITION, (when,), context, "`when`")

    def _agents(self, node: ex.Expression, context: Context) -> Type:
        name = node.target if isinstance(node, ex.Index) else node
        if isinstance(name, ex.Name) and name.name not in context.held:
            usual = f"declare it with `agents {name.name}{'[1..n]' * (name is not node)}`"
            self._name(name, context, usual)
            found = context.frame.find(name.name)
            if found and found[0].role == "agent" and found[1] is not context.frame:
                cause = f"`{name.name}` is an agent of the script, and a model is a scenario of its own"
                raise PdelError(cause, f"{usual} inside the model", name.place)
        return self.infer(node, context)

    def _name(self, node: ex.Name, context: Context, usual: str = "") -> Type:
        name = node.name
        if name in context.held:
            return context.held[name]
        if context.option and name == context.option.name:
            self.option_was_read = True
            return context.option.type
        found = context.frame.find(name)
        if found:
            binding, home = found
            if binding.role == "model":
                raise PdelError(
                    f"`{name}` is a model, and must be called", f"write `{_form(binding)}`", node.place
                )
            return self._use(node, binding, home, [], context) if binding.is_callable else binding.type
        if name == "everyone":
            return holding("list", AGENT)
        usual = usual or f'declare it with `{name} ~ …` or `let {name} = …`, or write the symbol `"{name}"`'
        raise complaints.undeclared(
            name, node, context.frame, list(context.held), self.script.statements, usual
        )

    def _operand(self, node: ex.Expression, context: Context) -> Type:
        """Before an index and as a `def`'s argument, a family is still a family."""
        return self._name(node, context) if isinstance(node, ex.Name) else self.infer(node, context)

    def _index(self, node: ex.Index, context: Context) -> Type:
        target = node.target
        if isinstance(target, ex.Name) and split_modal(target.name):
            inside = ", ".join(map(text, node.indexes))
            hint = f"write the operator with round brackets: `{target.name}({inside})`"
            try:
                self._name(target, context)
            except PdelError as error:
                raise (
                    PdelError(error.cause, hint, error.place) if error.place is target.place else error
                ) from None
        return indexed(node, self._operand(target, context), self.infer_all(node.indexes, context))

    def _call(self, node: ex.Call, context: Context) -> Type:
        name = node.function
        if found := context.frame.find(name, to_call=True):
            arguments = [self._operand(argument, context) for argument in node.arguments]
            return self._use(node, found[0], found[1], arguments, context)
        if name in FUNCTIONS:
            return built_in(node, self.infer_all(node.arguments, context))
        is_value = name in context.held or context.frame.find(name) is not None
        raise complaints.unknown_function(name, node, context.frame, is_value)

    def _use(
        self, node: ex.Expression, binding: Binding, home: Frame, arguments: list[Type], context: Context
    ) -> Type:
        """The type of a `def` or a model for these arguments, with its other names as they are now."""
        definition, memo = binding.definition, home.memo
        if definition is None or memo.depth > limits.recursion:
            self.option_was_read = True  # for all that we know
            return UNKNOWN
        if len(arguments) != len(definition.parameters):
            wanted = str(len(definition.parameters))
            raise complaints.wrong_count(node, definition.name, wanted, len(arguments), _form(binding))
        types = tuple(arguments) if memo.variants[definition] < _VARIANTS else (UNKNOWN,) * len(arguments)
        option = context.option if isinstance(definition, st.Def) else None
        key = binding, types, option
        was_read = self.option_was_read
        if key not in memo.calls:
            memo.calls[key] = UNKNOWN, True  # what a recursive use gets
            memo.variants[definition] += 1
            memo.depth += 1
            self.option_was_read = False
            try:
                if isinstance(definition, st.Def):
                    held = dict(binding.held) | dict(zip(definition.parameters, types, strict=True))
                    result = self._operand(definition.body, Context(home, held, option))
                    result = result.value if types else result  # a plain `def` may stand for a family
                else:
                    result = holding("distribution", self.returned(definition, types, home))
            except PdelError as error:
                if len(error.notes) < _NOTES and node.place:
                    error.notes.append(f"in `{text(node)}`, used at {node.place}")
                raise
            memo.depth -= 1
            memo.calls[key] = result, self.option_was_read
        result, reads = memo.calls[key]
        self.option_was_read = was_read or (reads and option is not None)
        return result

    def _conditional(self, node: ex.Conditional, context: Context) -> Type:
        self.expect(PROPOSITION, (node.condition,), context, "`if`")
        a, b = self.infer(node.then, context), self.infer(node.otherwise, context)
        for one, other in ((a, b), (b, a)):
            # A proposition may stand beside a distribution, as a sure thing.
            if one == PROPOSITION and not other.may_be("proposition", "distribution", "map"):
                cause = f"one branch of this `if` is {a.described()} and the other {b.described()}"
                raise PdelError(
                    cause, "make both propositions, or turn one into a number with `I(…)`", node.place
                )
        return join(a, b)

    def _statistic(self, node: ex.Statistic, context: Context) -> Type:
        user = f"`{node.operator}`"
        if node.agent is not None:
            self.check_agent(node.agent, context, user)
        result = NUMBER
        if node.operator in ("H", "Dist"):
            types = self.infer_all(node.arguments, context)
            if node.operator == "Dist":
                result = holding("distribution", holding("list", join_all(types)) if types[1:] else types[0])
        else:
            self.expect(PROPOSITION if node.operator == "P" else NUMBER, node.arguments, context, user)
        for condition in node.given if node.operator == "H" else ():
            self._check_entropy_condition(node, condition, context)
        self.expect(PROPOSITION, node.given, context, "a condition")
        return result

    def _check_entropy_condition(
        self, node: ex.Statistic, condition: ex.Expression, context: Context
    ) -> None:
        """In information theory `H(X | Y)` averages over Y, but here the bar takes an event."""
        found = self.infer(condition, context)
        name = condition.target if isinstance(condition, ex.Index) else condition
        known = isinstance(name, ex.Name) and name.name not in context.held and context.frame.find(name.name)
        if found.may_be("proposition") and not (known and known[0].role == "variable" and found != UNKNOWN):
            return
        h = "H" if node.agent is None else f"H_{{{text(node.agent)}}}"
        x, y = ", ".join(map(text, node.arguments)), text(condition)
        event = f"{y} = {'true' if found == PROPOSITION else '…'}"
        hint = (
            f"the conditional entropy is `{h}({x}, {y}) - {h}({y})`; in one case it is `{h}({x} | {event})`"
        )
        raise PdelError(f"the bar takes an event, and does not average over `{y}`", hint, condition.place)


def _form(binding: Binding) -> str:
    assert binding.definition is not None
    name, parameters = binding.definition.name, binding.definition.parameters
    return f"{name}({', '.join(parameters)})" if parameters or binding.role == "model" else name
