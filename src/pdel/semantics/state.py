"""A scenario at one moment: a space, and the variables, cells and measures over it."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeAlias

from pdel.engines.space import Column, Mask, Move, Partition, Space, Term, Weights, unchanged
from pdel.semantics.partial import Partial, Value
from pdel.semantics.terms import Bundle, bundle
from pdel.syntax.statements import Def, Model
from pdel.values.kinds import Agent, sort_key
from pdel.values.text import show

Scope: TypeAlias = dict[str, Any]  # held values and the arguments of `def`s, by name
TOP = " top"  # a key in the scope of a top-level `def`, whose other names no model's own may capture
VARIES = object()  # what a model sees of a top-level variable that differs between worlds
NARRATOR = " narrator"
COMMON = " common"  # the measure of everybody whose own has not been set apart
_LARGE = 2048  # names, or members of a family


class Family:
    """Variables or agents with one name, by their indexes."""

    def __init__(self, members: Mapping[tuple[Any, ...], Value]) -> None:
        self.members = members

    @cached_property
    def ordered(self) -> list[Value]:
        return [self.members[index] for index in sorted(self.members, key=sort_key)]


def member_name(name: str, index: tuple[Any, ...]) -> str:
    return f"{name}[{', '.join(map(show, index))}]" if index else name


class Definition:
    def __init__(self, node: Def, scope: Scope) -> None:
        self.node = node
        self.scope = scope


class Measure(NamedTuple):
    """Gives a world the weight `weights × ε^rank`."""

    weights: Weights = None
    rank: Term = 0


class State(NamedTuple):
    space: Space
    names: Mapping[str, Any] = {}  # values, families, definitions and models
    cells: Mapping[Agent, Partition] = {}
    measures: Mapping[str, Measure] = {COMMON: Measure()}
    actual: Mask = True
    live: Mask = True  # the worlds left by the `[!φ]`s around a formula
    copies: tuple[Mask, ...] = ()  # the worlds in which each enclosing `secretly` block runs
    narrated: bool = False  # whether the narrator may know what no agent does
    region: Any = None  # of the parameters, once there are any
    # A model runs many calls at once, as worlds that everybody in it can tell apart.
    call: Term = 0
    calls: Partition = None

    def measure(self, holder: str) -> Measure:
        return self.measures.get(holder) or self.measures[COMMON]

    @property
    def acting(self) -> Mask:
        """The worlds in which statements happen."""
        return self.copies[-1] if self.copies else True

    def variables(self) -> Iterator[tuple[str, Value]]:
        """Each variable and each member of a family, by its full name. Agents are left out."""
        for name, held in self.names.items():
            for index, value in held.members.items() if type(held) is Family else [((), held)]:
                full = member_name(name, index)
                if not isinstance(value, Definition | Model) and not (type(value) is Agent and value == full):
                    yield full, value

    def lookup(self, name: str, index: tuple[Any, ...]) -> Value | None:
        held = self.names.get(name)
        if not index:
            return held
        return held.members.get(index) if type(held) is Family else None

    def bind(self, name: str, index: tuple[Any, ...], value: Value | None) -> State:
        """Give a variable or a family's member a value, or with None drop it."""
        if index:
            held = self.names.get(name)
            value = Family(_changed(held.members if type(held) is Family else {}, index, value))
        return self._replace(names=_changed(self.names, name, value))

    def with_measures(self, change: Callable[[Measure], Measure]) -> State:
        """Change every measure, and each that several share only once."""
        changed = {id(measure): measure for measure in self.measures.values()}
        changed = {key: change(measure) for key, measure in changed.items()}
        return self._replace(measures={holder: changed[id(each)] for holder, each in self.measures.items()})

    def map_columns(self, change: Callable[[Column], Term]) -> State:
        """Change every column. Partitions and weights stay."""
        changed = partial(_with_columns, change)
        return self._replace(
            names={name: changed(held) for name, held in self.names.items()},
            actual=changed(self.actual),
            copies=tuple(map(changed, self.copies)),
            call=changed(self.call),
        ).with_measures(lambda measure: Measure(measure.weights, changed(measure.rank)))

    def moved(self, move: Move) -> State:
        space, carry = move
        if carry is unchanged:
            return self._replace(space=space)

        def carried(thing: Any) -> Any:
            return thing if thing is None else carry(thing)

        state = self.map_columns(carry).with_measures(lambda each: Measure(carried(each.weights), each.rank))
        cells = {agent: carried(partition) for agent, partition in self.cells.items()}
        return state._replace(space=space, cells=cells, calls=carried(self.calls))

    def merged(self) -> State:
        """Fuse the worlds that nothing tells apart any longer, so that long scripts stay small."""
        columns: dict[Column, None] = {}
        self.map_columns(columns.setdefault)
        weights = {id(measure.weights): measure.weights for measure in self.measures.values()}
        result = self.space.merge(list(columns), list(self.cells.values()), list(weights.values()))
        if result is None:
            return self
        move, sums = result
        summed = dict(zip(weights, sums, strict=True))
        # The ranks travel without the weights, which are replaced by their sums.
        state = self.with_measures(lambda each: Measure(None, each.rank)).moved(move)
        shared = {
            id(old): Measure(summed[id(old.weights)], state.measures[holder].rank)
            for holder, old in self.measures.items()
        }
        return state._replace(measures={holder: shared[id(old)] for holder, old in self.measures.items()})


def _with_columns(change: Callable[[Column], Term], held: Any) -> Any:
    """Not a closure: that would be a cycle, and keep every old column until Python next looks for those."""
    if isinstance(held, Column):
        return change(held)
    changed = partial(_with_columns, change)
    if type(held) is Family:
        return Family({index: changed(value) for index, value in held.members.items()})
    if type(held) is Bundle:
        pairs = zip(held.members, [changed(guard) for guard in held.guards], strict=True)
        kept = [(_with_columns(change, member), guard) for member, guard in pairs if guard is not False]
        return bundle([member for member, _ in kept], [guard for _, guard in kept])
    if type(held) is Partial:
        gaps = tuple([gap._replace(worlds=changed(gap.worlds)) for gap in held.gaps])
        return Partial(changed(held.term), changed(held.missing), gaps)
    return held


def _changed(table: Mapping[Any, Any], key: Any, value: Any) -> Mapping[Any, Any]:
    """A large table keeps its latest changes apart, or a long script would copy it for each statement."""
    recent, settled = table.maps if isinstance(table, ChainMap) else ({}, table)
    if value is not None and len(settled) > max(_LARGE, len(recent) ** 2):
        return ChainMap({**recent, key: value}, settled)  # type: ignore[arg-type]
    result = {**settled, **recent, key: value}
    if value is None:
        del result[key]
    return result
