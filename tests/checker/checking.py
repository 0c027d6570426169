"""Short ways to check in tests."""

import textwrap

from pdel.semantics.checker import Scope, check_statement
from pdel.syntax.statements import Let, Target
from tests.syntax.reading import formula, script


def check(text, scope=None):
    statements, scope = script(textwrap.dedent(text)), scope or Scope()
    for statement in statements:
        scope = check_statement(statement, scope, statements)
    return scope


def type_in(scope, query):
    saved = Let(Target("saved"), formula(query) if isinstance(query, str) else query)
    return str(check_statement(saved, scope).get("saved").type)


USUAL = check("""
    agents A, B, child[1..2]
    X ~ uniform(1..6)
    Y ~ {0: 1/2, 1: 1/2}
    p ~ flip(1/2)
    word ~ uniform(["a", "b"])
    for i in 1..2:
        muddy[i] ~ flip(1/2)
    let price = {"tea": [1, 2]}
""")
