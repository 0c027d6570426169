"""`pdel smcdel`: the answers of an SMCDEL file, or its translation."""

from __future__ import annotations

import re
import sys

import click

from pdel.cli.progress import perform
from pdel.cli.settings import limit_option
from pdel.semantics.history import ENGINES
from pdel.smcdel.checking import Checker, State, Verdict
from pdel.smcdel.reader import read
from pdel.smcdel.structure import Query
from pdel.smcdel.translation import translation
from pdel.values.files import read_source

_WIDTH = 200  # characters of a formula that are repeated before its answer


@click.command()
@click.argument("file")
@click.option("--translate", is_flag=True, help="Print the model as a pdel scenario, with a uniform prior.")
@click.option(
    "--engine", type=click.Choice(ENGINES), default="auto", show_default=True, help="How worlds are held."
)
@limit_option
def command(file: str, translate: bool, engine: str) -> None:
    """Answer the queries of a file in SMCDEL's format."""
    checker = Checker(translation(read(read_source(file))), engine, perform)
    if translate:
        print(checker.scenario_text(), end="")
        return
    if not checker.has_states:
        print("warning: no state satisfies the LAW, so every formula is valid", file=sys.stderr)
    checker.answer(_print)


def _print(verdict: Verdict) -> None:
    print("\n".join([_question(verdict.query), *_answer(verdict), ""]), flush=True)


def _state(state: State) -> str:
    return f"[{','.join(map(str, state))}]"


def _question(query: Query) -> str:
    written = re.sub(r"--.*", "", query.place.text).partition("}" if query.kind == "TRUE?" else "?")[2]
    formula = " ".join(written.split(maxsplit=_WIDTH))
    if len(formula) > _WIDTH:
        formula = formula[:_WIDTH] + "..."
    if query.kind == "TRUE?":
        return f"Is {formula} true at {_state(sorted(query.state))}?"
    return f"Is {formula} valid on F?" if query.kind == "VALID?" else f"At which states is {formula} true?"


def _answer(verdict: Verdict) -> list[str]:
    if isinstance(verdict.answer, list):
        return [_state(state) for state in verdict.answer]
    if verdict.counterexample is None:
        return [str(verdict.answer)]
    return ["False", f"Counterexample: {_state(verdict.counterexample)}"]
