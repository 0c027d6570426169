"""Statement nodes."""

from __future__ import annotations

from pdel.syntax.expressions import Expression
from pdel.syntax.tree import Node


class Statement(Node):
    """One step of a scenario."""


class Target(Node):
    """A name being declared or changed, or a member of a family: `X`, `muddy[i]`, `child[1..n]`."""

    name: str
    indexes: tuple[Expression, ...] = ()


class Opinion(Node):
    """`but group thinks distribution`."""

    group: tuple[Expression, ...]
    distribution: Expression


class Agents(Statement):
    """An index that is a collection declares one agent for each of its members."""

    targets: tuple[Target, ...]


class Draw(Statement):
    target: Target
    distribution: Expression
    opinions: tuple[Opinion, ...] = ()
    when: Expression | None = None


class Let(Statement):
    target: Target
    value: Expression


class Def(Statement):
    name: str
    parameters: tuple[str, ...]
    body: Expression


class Set(Statement):
    targets: tuple[Target, ...]
    values: tuple[Expression, ...]
    when: Expression | None = None


class Tell(Statement):
    group: tuple[Expression, ...]
    messages: tuple[Expression, ...]
    when: Expression | None = None


class Announce(Statement):
    facts: tuple[Expression, ...]


class Weigh(Statement):
    """For all if the group is empty and `narrator` is false."""

    weight: Expression
    group: tuple[Expression, ...] = ()
    narrator: bool = False


class Actual(Statement):
    facts: tuple[Expression, ...]


class Secretly(Statement):
    group: tuple[Expression, ...]
    body: tuple[Statement, ...]


class Choose(Statement):
    agent: Expression
    target: Target
    distribution: Expression
    when: Expression | None = None


class Maximize(Statement):
    agent: Expression
    target: Target
    options: Expression
    utility: Expression
    when: Expression | None = None


class Remember(Statement):
    group: tuple[Expression, ...]
    messages: tuple[Expression, ...]


class Forget(Statement):
    targets: tuple[Target, ...]


class For(Statement):
    names: tuple[str, ...]
    collection: Expression
    body: tuple[Statement, ...]


class While(Statement):
    condition: Expression
    body: tuple[Statement, ...]


class If(Statement):
    condition: Expression
    body: tuple[Statement, ...]
    otherwise: tuple[Statement, ...] = ()


class Model(Statement):
    name: str
    parameters: tuple[str, ...]
    body: tuple[Statement, ...]


class Return(Statement):
    value: Expression


class Param(Statement):
    """`param name: low < name <= high`. A bound that is left out is infinite."""

    name: str
    low: Expression | None
    high: Expression | None
    includes_low: bool = False
    includes_high: bool = False


class Ask(Statement):
    query: Expression


class Assert(Statement):
    claim: Expression
