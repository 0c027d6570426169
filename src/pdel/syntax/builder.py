"""What each rule of `grammar/pdel.lark` builds, and the slips that only show once a rule has matched."""

from __future__ import annotations

from itertools import groupby
from typing import Any

from pdel.syntax import expressions as ex
from pdel.syntax import statements as st
from pdel.syntax.expressions import Expression, Name
from pdel.syntax.modal import modal_node, named_modal
from pdel.syntax.statements import Statement, Target
from pdel.syntax.tree import Node
from pdel.syntax.words import split_modal
from pdel.values.errors import PdelError, Place, Source

Expressions = tuple[Expression, ...]
Block = tuple[Statement, ...]


class ExpressionBuilder:
    """Each rule's method takes its children. `self.place` is the text that the rule has matched."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.place = Place(source, 0, 0)
        self._bracketed: dict[int, Node] = {}  # by identity, as equal nodes may stand elsewhere

    def build(self, rule: str, children: list[Any], start: int, end: int) -> Any:
        self.place = place = tuple.__new__(Place, (self.source, start, end))  # twice as fast as Place(…)
        result = getattr(self, rule)(*children)
        if isinstance(result, Node):
            result.at(place)
        return result

    def several(self, *parts: Any) -> tuple[Any, ...]:
        return parts

    def formula(self, expression: Expression) -> Expression:
        return expression

    def binders(self, *names: Name) -> tuple[str, ...]:
        seen: set[str] = set()
        for name in names:
            if name.name in seen and name.name != "_":
                raise PdelError(f"`{name.name}` comes twice here", "give each a name of its own", name.place)
            seen.add(name.name)
        return tuple(name.name for name in names)

    def name(self, text: str) -> Expression:
        return Name(text)

    def number(self, value: Any) -> Expression:
        return ex.Number(value)

    def symbol(self, text: str) -> Expression:
        return ex.Symbol(text)

    def true(self) -> Expression:
        return ex.Truth(True)

    def false(self) -> Expression:
        return ex.Truth(False)

    def bracketed(self, inside: Expressions) -> Expression:
        if len(inside) > 1:
            hint = "write a list in square brackets, as in `[a, b]`, or join propositions with `and`"
            raise PdelError("round brackets hold just one expression", hint, self.place)
        self._bracketed[id(inside[0])] = inside[0]
        return inside[0]

    def list_(self, *members: Expression) -> Expression:
        return ex.ListOf(members)

    def set_of(self, *members: Expression) -> Expression:
        return ex.SetOf(members)

    def map_(self, *entries: Expressions) -> Expression:
        return ex.MapOf(*zip(*entries, strict=True))

    def clause(self, names: tuple[str, ...], collection: Expression, *filters: Expression) -> Node:
        return ex.ForClause(names, collection, filters)

    def list_comprehension(self, element: Expression, clauses: tuple[ex.ForClause, ...]) -> Expression:
        return ex.Comprehension("list", element, clauses)

    def set_comprehension(self, element: Expression, clauses: tuple[ex.ForClause, ...]) -> Expression:
        return ex.Comprehension("set", element, clauses)

    def map_comprehension(self, entry: Expressions, clauses: tuple[ex.ForClause, ...]) -> Expression:
        return ex.Comprehension("map", entry[0], clauses, entry[1])

    def generator(self, element: Expression, clauses: tuple[ex.ForClause, ...]) -> Expressions:
        return (self.list_comprehension(element, clauses).at(self.place),)

    def index(self, target: Expression, indexes: Expressions, given: Expressions | None) -> Expression:
        # Other names, such as `E` and `P_win`, may be families.
        if (
            isinstance(target, Name)
            and (given or target.name.startswith("E_"))
            and id(target) not in self._bracketed
            and (node := named_modal(target, indexes, given or (), self.place))
        ):
            return node
        if given:
            raise self._stray_bar()
        return ex.Index(target, indexes)

    def call(self, function: Name, arguments: Expressions | None, given: Expressions | None) -> Expression:
        if node := named_modal(function, arguments or (), given or (), self.place):
            return node
        if given:
            raise self._stray_bar(function.name)
        return ex.Call(function.name, arguments or ())

    def _stray_bar(self, function: str = "") -> PdelError:
        hint = 'for "or" write `or`; to condition, write `P(φ | ψ)`, `E_A(X | ψ)` or `B_A(φ | ψ)`'
        return PdelError(f"`{function or '[…]'}` takes no condition after a bar", hint, self.place)

    def modal(
        self, operator: str, group: Expressions, arguments: Expressions | None, given: Expressions | None
    ) -> Expression:
        return modal_node(operator, group, arguments or (), given or (), self.place)

    def fraction(self, numerator: Expression, denominator: Expression) -> Expression:
        return ex.Arithmetic((numerator, denominator), ("/",))

    def root(self, operand: Expression) -> Expression:
        return ex.Call("sqrt", (operand,))

    def power(self, base: Expression, exponent: Expression) -> Expression:
        if (
            isinstance(exponent, ex.SetOf)
            and len(exponent.members) == 1
            and id(exponent) not in self._bracketed
        ):
            exponent = exponent.members[0]  # LaTeX's 2^{n+1}
        return ex.Power(base, exponent)

    def negative(self, operand: Expression) -> Expression:
        return ex.Negative(operand)

    def sum(self, *parts: Any) -> Expression:
        return ex.Arithmetic(parts[::2], parts[1::2])

    product = sum

    def range(self, low: Expression, high: Expression) -> Expression:
        return ex.Range(low, high)

    def comparison(self, *parts: Any) -> Expression:
        return ex.Comparison(parts[::2], parts[1::2])

    def not_(self, operand: Expression) -> Expression:
        return ex.Not(operand)

    def conjunction(self, *parts: Any) -> Expression:
        """A run of one connective is one node. Where `or` and `xor` mix, they group to the left."""
        result, done = parts[0], 0
        for operator, run in groupby(parts[1::2]):
            count = len(list(run))
            operands = parts[2 * done + 2 : 2 * (done + count) + 1 : 2]
            result = ex.Connective(operator, (result, *operands)).at(self._span(result, operands[-1]))
            done += count
        assert isinstance(result, Expression)
        return result

    disjunction = implication = equivalence = conjunction

    def _span(self, first: Node, last: Node) -> Place:
        assert first.place and last.place
        return Place(self.source, first.place.start, last.place.end)

    def conditional(self, condition: Expression, then: Expression, otherwise: Expression) -> Expression:
        return ex.Conditional(condition, then, otherwise)

    def fix(self, name: Name, value: Expression, body: Expression) -> Expression:
        return ex.Fix(name.name, value, body)

    def after_announcement(self, facts: Expressions, body: Expression) -> Expression:
        announced = (
            facts[0] if len(facts) == 1 else ex.Connective("and", facts).at(self._span(facts[0], facts[-1]))
        )
        return ex.AfterAnnouncement(announced, self._after("[!φ]", body))

    def after_tell(
        self, group: Expressions, messages: Expressions, when: Expression | None, body: Expression
    ) -> Expression:
        return ex.AfterTell(group, messages, when, self._after("[tell G: e]", body))

    def _after(self, event: str, body: Expression) -> Expression:
        if isinstance(body, ex.Arithmetic) and body.operators[0] in "+-" and id(body) not in self._bracketed:
            sign = body.operators[0]
            cause = f"it is not clear whether `{event}` reaches past the `{sign}`"
            hint = f"write `({event} a) {sign} b` for the first term only, or `{event} (a {sign} b)` for all"
            raise PdelError(cause, hint, self.place)
        return body


class Builder(ExpressionBuilder):
    def __init__(self, source: Source, *, bare_queries: bool = False) -> None:
        super().__init__(source)
        self._bare_queries = bare_queries

    def script(self, *statements: Statement) -> Block:
        return statements

    block = script

    def target(self, name: Name, indexes: Expressions | None) -> Target:
        if indexes and name.name.startswith("E_") and split_modal(name.name):
            raise self._taken(name, "[…]")
        return Target(name.name, indexes or ())

    def _taken(self, name: Name, brackets: str) -> PdelError:
        cause = f"`{name.name}{brackets}` would be read as a modal operator"
        return PdelError(cause, f"choose another name, such as `{name.name.lower()}`", name.place)

    def _function(self, name: Name, parameters: tuple[str, ...] | None) -> str:
        if parameters is not None and split_modal(name.name):
            raise self._taken(name, "(…)")
        return name.name

    def agents(self, targets: tuple[Target, ...]) -> Statement:
        return st.Agents(targets)

    def draw(
        self,
        drawn: Expression,
        distribution: Expression,
        opinions: tuple[st.Opinion, ...] | None,
        when: Expression | None,
    ) -> Statement:
        match drawn:
            case Name(name):
                target = Target(name)
            case ex.Index(Name() as family, indexes):
                target = self.target(family, indexes)
            case ex.Statistic("E", Name() as agent) if drawn.place and drawn.place.text.startswith(
                f"E_{agent}["
            ):
                raise self._taken(Name(f"E_{agent}").at(drawn.place), "[…]")
            case _:
                hint = "write `X ~ d`, or `X[i, j] ~ d` for a member of a family"
                raise PdelError("only a variable can be drawn", hint, drawn.place)
        return st.Draw(target.at(drawn.place), distribution, opinions or (), when)

    def opinion(self, group: Expressions, distribution: Expression) -> Node:
        return st.Opinion(group, distribution)

    def let(self, target: Target, value: Expression) -> Statement:
        return st.Let(target, value)

    def define(self, name: Name, parameters: tuple[str, ...] | None, body: Expression) -> Statement:
        return st.Def(self._function(name, parameters), parameters or (), body)

    def set_(self, *parts: Any) -> Statement:
        targets, values = zip(*parts[:-1], strict=True)
        return st.Set(targets, values, parts[-1])

    def tell(self, group: Expressions, messages: Expressions, when: Expression | None) -> Statement:
        return st.Tell(group, messages, when)

    def announce(self, facts: Expressions) -> Statement:
        return st.Announce(facts)

    def weigh(self, weight: Expression, group: Expressions | None) -> Statement:
        agents = tuple(member for member in group or () if member != Name("narrator"))
        return st.Weigh(weight, agents, len(agents) < len(group or ()))

    def actual(self, facts: Expressions) -> Statement:
        return st.Actual(facts)

    def choose(
        self, agent: Expression, target: Target, distribution: Expression, when: Expression | None
    ) -> Statement:
        return st.Choose(agent, target, distribution, when)

    def maximize(
        self,
        agent: Expression,
        target: Target,
        options: Expression,
        utility: Expression,
        when: Expression | None,
    ) -> Statement:
        return st.Maximize(agent, target, options, utility, when)

    def remember(self, group: Expressions, messages: Expressions | None) -> Statement:
        return st.Remember(group, messages or ())

    def forget(self, targets: tuple[Target, ...]) -> Statement:
        return st.Forget(targets)

    def return_(self, value: Expression) -> Statement:
        return st.Return(value)

    def param(self, name: Name, tests: Expressions | None) -> Statement:
        hint = f"write it like `param {name}: 0 < {name} < 1` or `param {name}: {name} >= 0`"
        bounds: dict[bool, tuple[Expression, bool]] = {}  # by whether it is the upper one
        for test in tests or ():
            for part in (
                test.operands if isinstance(test, ex.Connective) and test.operator == "and" else (test,)
            ):
                if not isinstance(part, ex.Comparison):
                    raise PdelError(f"this is not a range for `{name}`", hint, part.place)
                for left, sign, right in zip(part.operands, part.operators, part.operands[1:], strict=False):
                    upper = (left == name) == (sign[0] == "<")
                    if sign[0] not in "<>" or (left == name) == (right == name) or upper in bounds:
                        raise PdelError(f"this is not a range for `{name}`", hint, part.place)
                    bounds[upper] = right if left == name else left, sign[-1] == "="
        (low, includes_low), (high, includes_high) = (
            bounds.get(side, (None, False)) for side in (False, True)
        )
        return st.Param(name.name, low, high, includes_low, includes_high)

    def ask(self, query: Expression) -> Statement:
        return st.Ask(query)

    def assert_(self, claim: Expression) -> Statement:
        return st.Assert(claim)

    def bare_query(self, query: Expression) -> Statement:
        if self._bare_queries:
            return st.Ask(query)
        match query:
            case ex.Comparison((Name() | ex.Index() as left, *_), ("=", *_)) if left.place:
                name = left.place.text
                hint = (
                    f"write `let {name} = …` for a new variable, `set {name} = …` to change one, or `ask …`"
                )
                raise PdelError("an equation alone is not a statement", hint, self.place)
            case ex.Call("print"):
                raise PdelError("pdel has no `print`", "write `ask e` to print the value of e", self.place)
        hint = "put `ask`, `assert` or `announce` before it"
        raise PdelError("an expression alone is not a statement", hint, self.place)

    def secretly(self, group: Expressions | None, body: Block) -> Statement:
        return st.Secretly(group or (), body)

    def for_(self, names: tuple[str, ...], collection: Expression, body: Block) -> Statement:
        return st.For(names, collection, body)

    def while_(self, condition: Expression, body: Block) -> Statement:
        return st.While(condition, body)

    def if_(self, condition: Expression, body: Block, otherwise: Block | None) -> Statement:
        text, start = self.source.text, self.place.start
        if otherwise and text[text.rfind("\n", 0, start) + 1 : start].rstrip().endswith(":"):
            cause = "it is not clear whether the `else` below belongs to this `if`"
            raise PdelError(
                cause, "start this `if` on a line of its own", Place(self.source, start, start + 2)
            )
        return st.If(condition, body, otherwise or ())

    def elif_(self, condition: Expression, body: Block, otherwise: Block | None) -> Block:
        return (st.If(condition, body, otherwise or ()).at(self.place),)

    def model(self, name: Name, parameters: tuple[str, ...] | None, body: Block) -> Statement:
        return st.Model(self._function(name, parameters or ()), parameters or (), body)
