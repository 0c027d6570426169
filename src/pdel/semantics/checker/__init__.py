"""The type checker, which runs before anything is computed. It refuses only what could never be right."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from pdel.semantics.checker.complaints import declarations
from pdel.semantics.checker.declaring import declare
from pdel.semantics.checker.expressions import Context
from pdel.semantics.checker.scope import Binding, Scope, Script
from pdel.semantics.checker.statements import Checker, Site
from pdel.semantics.checker.types import Type
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import Def, Model, Statement
from pdel.syntax.tree import Node
from pdel.values.errors import PdelError
from pdel.values.limits import deep_recursion, limits

__all__ = ["Scope", "Type", "check_expression", "check_statement"]


def check_statement(statement: Statement, scope: Scope, later: Sequence[Statement] = ()) -> Scope:
    """The scope after the statement.

    `later` has the whole script's top-level statements, whose models can be called from anywhere in it.
    Pass the same object for each statement, and it is only read once.
    """
    frame, script = scope.open(), scope.script
    if later and later is not script.statements:
        script = Script(
            later, frozenset(found.name for found in declarations(later) if isinstance(found, Def))
        )
        for model in reversed(later):  # before its first definition, a name means that one
            if isinstance(model, Model) and not ((old := scope.get(model.name)) and old.role == "model"):
                declare(frame, model.name, Binding("model", definition=model), model)
    with _checking(statement):
        Checker(script).check(statement, Site(Context(frame, {})))
    return scope.after(frame, script)


def check_expression(expression: Expression, scope: Scope) -> Type:
    frame = scope.open()
    with _checking(expression):
        found = Checker(Script()).infer(expression, Context(frame, {}))
    scope.keep(frame)
    return found


@contextmanager
def _checking(node: Node) -> Iterator[None]:
    try:
        with deep_recursion():
            yield
    except PdelError as error:
        raise error.at(node.place).with_traceback(None) from None
    except RecursionError:
        what = "the definitions that this uses are nested too deeply"
        raise limits.exceeded("recursion", what, "name some steps with `let`", node.place) from None
