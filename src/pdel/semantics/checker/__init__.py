"""The type checker, which runs before anything is computed. It refuses only what could never be right."""

from __future__ import annotations

from collections.abc import Sequence

from pdel.semantics.checker.complaints import declarations
from pdel.semantics.checker.declaring import declare
from pdel.semantics.checker.expressions import Context
from pdel.semantics.checker.scope import FORGOTTEN, Binding, Scope, Script
from pdel.semantics.checker.statements import Checker, Site
from pdel.syntax.statements import Def, Model, Statement
from pdel.values.errors import PdelError
from pdel.values.limits import deep_recursion, limits

__all__ = ["Scope", "check_statement", "models_ahead"]


def models_ahead(script: Sequence[Statement], scope: Scope) -> list[Model]:
    """The models that can be called above their definition: those whose name means nothing else by then."""
    firsts = {found.name: found for found in reversed([*declarations(script)])}
    return [
        first
        for name, first in firsts.items()
        if isinstance(first, Model) and scope.get(name) in (None, FORGOTTEN)
    ]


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
        for model in models_ahead(later, scope):
            declare(frame, model.name, Binding("model", definition=model), model)
    try:
        with deep_recursion():
            Checker(script).check(statement, Site(Context(frame, {})))
    except PdelError as error:
        raise error.at(statement.place).with_traceback(None) from None
    except RecursionError:
        what = "the definitions that this uses are nested too deeply"
        raise limits.exceeded("recursion", what, "name some steps with `let`", statement.place) from None
    return scope.after(frame, script)
