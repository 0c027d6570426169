"""Control of the script."""

from __future__ import annotations

from pdel.semantics.clauses.collections import bind
from pdel.semantics.endless import is_endless
from pdel.semantics.script import Script, constant, defined, settled, step
from pdel.semantics.state import Scope
from pdel.syntax.expressions import Expression
from pdel.syntax.statements import For, If, While
from pdel.values import containers
from pdel.values.errors import PdelError
from pdel.values.limits import limits


def _holds(script: Script, condition: Expression, scope: Scope) -> bool:
    ev = script.evaluator(narrating=True)
    acting = ev.state.acting
    hint = (
        "to act in some worlds only, put `when` on the statement; to test the actual worlds, write `P(…) = 1`"
    )
    return bool(settled(ev, ev.mask(defined(ev, condition, scope, acting), acting), condition, hint))


@step(If)
def _if(script: Script, node: If, scope: Scope) -> None:
    script.run(node.body if _holds(script, node.condition, scope) else node.otherwise, scope)


@step(While)
def _while(script: Script, node: While, scope: Scope) -> None:
    for done in range(1, limits.rounds + 2):
        if not _holds(script, node.condition, scope):
            return
        before = script.state
        script.run(node.body, scope)
        if done >= 4 and done.bit_count() == 1 and is_endless(script.evaluator(), node, scope, before):
            cause = "this loop never ends: its body changes nothing that the condition depends on"
            raise PdelError(cause, "make the body change the condition")
    raise limits.exceeded("rounds", "this loop has not ended", "check that its condition becomes false")


@step(For)
def _for(script: Script, node: For, scope: Scope) -> None:
    hint = "loop over all that it may hold, and put `when` on the statements inside"
    for value in containers.members(constant(script.evaluator(narrating=True), node.collection, scope, hint)):
        script.run(node.body, {**scope, **bind(node.names, value)})
