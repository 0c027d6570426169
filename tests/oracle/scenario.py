"""The oracle's counterpart of `pdel.Scenario`."""

from pdel.syntax.parser import parse_script
from pdel.values.errors import Source
from pdel.values.limits import deep_recursion
from tests.oracle.expressions import Point, Scope
from tests.oracle.statements import ask, run
from tests.oracle.worlds import Space


def after(text, space=None):
    """The space that running `text` leaves."""
    with deep_recursion():
        return run(space or Space(), Scope(), parse_script(Source("oracle", text + "\n")))


def formula(text):
    (statement,) = parse_script(Source("oracle", f"ask {text}\n"))
    return statement.query


def distribution(space, query):
    with deep_recursion():
        return ask(space, Scope(), formula(query))


def values(space, query):
    """All that a formula is in any world, actual or not."""
    node = formula(query)
    with deep_recursion():
        return {Point(space, world, Scope())(node) for world in space.worlds}
