"""Expression nodes. Chains of one precedence are flat, so that a long sum is not a deep tree."""

from __future__ import annotations

from typing import Any, Literal

from pdel.syntax.tree import Node


class Expression(Node):
    """Has a value in each world. A direct subclass may be of either sort: the type checker tells."""


class RandomVariable(Expression):
    """Has a number, symbol, collection, distribution or agent in each world."""


class Proposition(Expression):
    """Is true or false in each world."""


class Number(RandomVariable):
    value: Any  # an int or an mpq, never negative when parsed


class Symbol(RandomVariable):
    text: str


class Given(Expression):
    """A constant that was passed in from Python in place of a `let`'s right side."""

    value: Any


class ListOf(RandomVariable):
    members: tuple[Expression, ...]


class SetOf(RandomVariable):
    members: tuple[Expression, ...]


class MapOf(RandomVariable):
    keys: tuple[Expression, ...]
    values: tuple[Expression, ...]


class Range(RandomVariable):
    low: Expression
    high: Expression


class ForClause(Node):
    """`for names in collection if filter if filter`. Several names unpack a list."""

    names: tuple[str, ...]
    collection: Expression
    filters: tuple[Expression, ...] = ()


class Comprehension(RandomVariable):
    """A generator passed to a function is a list. A map has `element` as its key."""

    kind: Literal["list", "set", "map"]
    element: Expression
    clauses: tuple[ForClause, ...]
    value: Expression | None = None


class Arithmetic(RandomVariable):
    """Operands joined from the left by `+ -`, or by `* / // mod`."""

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


class Power(RandomVariable):
    base: Expression
    exponent: Expression


class Negative(RandomVariable):
    operand: Expression


class Statistic(RandomVariable):
    """`operator_agent(arguments | given)`, which is the narrator's if there is no agent.

    Several arguments are a conjunction for `P`, and joint for `H` and `Dist`.
    """

    operator: Literal["P", "E", "Var", "H", "Dist"]
    agent: Expression | None
    arguments: tuple[Expression, ...]
    given: tuple[Expression, ...] = ()


class Truth(Proposition):
    value: bool


class Comparison(Proposition):
    """A chain of `= != < <= > >= ~=`, `in` and `not in`."""

    operands: tuple[Expression, ...]
    operators: tuple[str, ...]


class Not(Proposition):
    operand: Expression


class Connective(Proposition):
    """`implies` has two operands. The others have two or more, joined from the left."""

    operator: Literal["and", "or", "xor", "implies", "iff"]
    operands: tuple[Expression, ...]


class Attitude(Proposition):
    """`operator_group(arguments | given)`. Only `B` has a condition, and only `CB` a threshold.

    Several arguments are a conjunction, except that `Kw` asks for the value of each.
    """

    operator: Literal["K", "Kw", "B", "D", "C", "CB"]
    group: tuple[Expression, ...]
    arguments: tuple[Expression, ...]
    given: tuple[Expression, ...] = ()
    threshold: Expression | None = None


class Name(Expression):
    """A variable, family, agent, held value, `def` without parameters, or `everyone`."""

    name: str


class Index(Expression):
    """A family's member, a list's item or a map's entry."""

    target: Expression
    indexes: tuple[Expression, ...]


class Call(Expression):
    """A call of a built-in function, a `def` or a `model`."""

    function: str
    arguments: tuple[Expression, ...]


class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


class Fix(Expression):
    name: str
    value: Expression
    body: Expression


class AfterAnnouncement(Expression):
    """`[!announced] body`."""

    announced: Expression
    body: Expression


class AfterTell(Expression):
    """`[tell group: messages when φ] body`."""

    group: tuple[Expression, ...]
    messages: tuple[Expression, ...]
    when: Expression | None
    body: Expression
