"""Scenarios and answers as the objects of networkx, pandas and sympy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from pdel.display.looking import Chosen
from pdel.display.snapshot import Snapshot, snapshot
from pdel.display.text import count_text, unwrapped
from pdel.values.errors import PdelError
from pdel.values.kinds import UNDEFINED, identities
from pdel.values.limits import limits
from pdel.values.python import to_python

if TYPE_CHECKING:
    from pdel.answers import Answer
    from pdel.scenario import Scenario

_REMEDY = 'project the worlds on a few variables, as in `on="X, Y"`'


def _check_edges(edges: int) -> None:
    if edges > limits.exported:
        cause = f"the graph has {count_text(edges, 'edge')} or more, too many to export"
        raise limits.exceeded("exported", cause, _REMEDY)


def _listing(scenario: Scenario, on: Chosen) -> Snapshot:
    """All the worlds, or the projection that was asked for: an export never leaves anything out unasked."""
    size = scenario.state.space.count(True)
    if on or size <= limits.exported:
        return snapshot(scenario, on, limits.exported)
    raise limits.exceeded("exported", f"there are {count_text(size, 'world')}, too many to export", _REMEDY)


def _converted(values: Sequence[Any]) -> list[Any]:
    """As Python's values. Few are different, and a symbolic one is slow to convert."""
    keys = identities(values)
    known = {key: to_python(value) for key, value in dict(zip(keys, values, strict=True)).items()}
    return [known[key] for key in keys]


def _facts(listing: Snapshot) -> dict[str, list[Any]]:
    """Each variable's value in each world."""
    columns = zip(*[world.values for world in listing.worlds], strict=True)
    facts = dict(zip(listing.variables, map(_converted, columns), strict=True))
    if listing.projected:
        return facts
    facts |= {name: [to_python(value)] * len(listing.worlds) for name, value in listing.constants.items()}
    return {name: facts[name] for name, _ in listing.state.variables() if name in facts}


def kripke(scenario: Scenario, on: Chosen = None) -> Any:
    """The Kripke model, as a `networkx.MultiDiGraph` whose nodes 0, 1, … are the worlds.

    A node has `values` (a dict), `actual`, `rank` and the narrator's `probability`. There is an edge,
    keyed by the agent, from each world to each one of its cell, with the `probability` that the agent
    gives it. In a projection, an edge says that some such worlds are linked, and has no probability.
    """
    import networkx

    if not on:  # each world has an edge to itself for each agent
        _check_edges(scenario.state.space.count(True) * len(scenario.state.cells))
    listing = _listing(scenario, on)
    if not listing.complete:
        cause = f"there are {count_text(listing.size, 'world')}, too many to find every link between them"
        raise PdelError(cause, "export a smaller case of the scenario, or only its `worlds(on=…)`")
    cells, edges = [], 0
    for agent in listing.agents:
        cells += [(str(agent), cell) for cell in listing.cells(agent)]
        edges += sum(len(cell.worlds) ** 2 for cell in listing.cells(agent))
        _check_edges(edges)
    graph = networkx.MultiDiGraph(agents=list(map(str, listing.agents)))
    facts, chances = _facts(listing), _converted([world.probability for world in listing.worlds])
    for node, world in enumerate(listing.worlds):
        values = {name: column[node] for name, column in facts.items()}
        graph.add_node(node, values=values, actual=world.actual, rank=world.rank, probability=chances[node])
    for agent, cell in cells:
        for target in cell.worlds:
            chance = {} if listing.projected else {"probability": to_python(cell.posterior.get(target, 0))}
            for source in cell.worlds:
                graph.add_edge(source, target, agent, agent=agent, **chance)
    return graph


def _frame(columns: Mapping[str, list[Any]]) -> Any:
    try:
        import pandas
    except ImportError:
        raise PdelError("data frames need pandas", 'install it with `pip install "pdel[pandas]"`') from None

    def series(values: list[Any]) -> Any:
        # Left to itself, pandas would round exact numbers that share a column with approximate ones.
        return pandas.Series(values, dtype=None if len(set(map(type, values))) == 1 else object)

    return pandas.DataFrame({name: series(values) for name, values in columns.items()})


def worlds_frame(scenario: Scenario, on: Chosen = None) -> Any:
    """A row for each world: its values, `actual`, `rank` and `probability`, which are the narrator's.

    Unless it is projected, each agent has `cell_A`, the number of its cell, and `P_A`, its posterior there.
    """
    listing = _listing(scenario, on)
    columns, worlds = _facts(listing), listing.worlds

    def add(name: str, values: list[Any]) -> None:
        while name in columns:  # a variable keeps its name
            name += "_"
        columns[name] = values

    add("actual", [world.actual for world in worlds])
    add("rank", [world.rank for world in worlds])
    add("probability", _converted([world.probability for world in worlds]))
    for agent in [] if listing.projected else listing.agents:
        numbers, chances = [0] * len(worlds), [0] * len(worlds)
        for number, cell in enumerate(listing.cells(agent)):
            for position in cell.worlds:
                numbers[position], chances[position] = number, cell.posterior.get(position, 0)
        add(f"cell_{agent}", numbers)
        add(f"P_{agent}", _converted(chances))
    return _frame(columns)


def answer_frame(answer: Answer) -> Any:
    """A row for each `value`, with its `probability`. An answer that is one distribution gives that."""
    chances = unwrapped(answer.distribution)
    return _frame({"value": list(chances), "probability": list(chances.values())})


def answer_sympy(answer: Answer) -> Any:
    """The answer's one value, or a `Dict` from its values to their probabilities."""
    several = any(len(chances) > 1 for _, chances in answer.findings)
    return _sympy(answer.distribution if several else answer.value)


def _sympy(value: Any) -> Any:
    """Each object is built by its constructor, so that no text is ever parsed."""
    import sympy
    from sympy.core.symbol import Str

    if isinstance(value, sympy.Basic):
        return value
    if value is UNDEFINED:
        return sympy.nan
    if isinstance(value, bool):
        return sympy.true if value else sympy.false
    if isinstance(value, int | Fraction):
        return sympy.Rational(value.numerator, value.denominator)
    if isinstance(value, float):
        return sympy.Float(value)
    if isinstance(value, str):
        return Str(value)
    if isinstance(value, Mapping):
        return sympy.Dict({_sympy(key): _sympy(entry) for key, entry in value.items()})
    return (sympy.Tuple if isinstance(value, tuple) else sympy.FiniteSet)(*map(_sympy, value))
