"""Strategies as finite state machines."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from pdel.planning.problem import fraction, proportions, unknown
from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError
from pdel.values.limits import limits

if TYPE_CHECKING:
    import networkx

OTHERWISE = "*"


@runtime_checkable
class Strategy(Protocol):
    """A node gives the action, and the agent's own observation gives the next node."""

    def __hash__(self) -> int: ...

    @property
    def start(self) -> Any: ...

    def act(self, node: Any) -> Mapping[Any, Any]:
        """The probability of each action."""

    def advance(self, node: Any, observation: Any) -> Any: ...


@dataclass(frozen=True)
class _Stuck:
    """Where a machine is after an observation with no edge. That is no fault until it has to act."""

    node: Any
    observation: Any


class Machine:
    """A strategy written out as `{node: (action, {observation: next node})}`.

    It starts at the first node unless told otherwise. The observation "*" stands for all others, and an
    action may be a mapping from actions to their probabilities.
    """

    def __init__(
        self, nodes: Mapping[Any, tuple[Any, Mapping[Any, Any]]], start: Hashable = None, name: str = ""
    ) -> None:
        shaped = (
            isinstance(n, tuple | list) and len(n) == 2 and isinstance(n[1], Mapping) for n in nodes.values()
        )
        if not nodes or not all(shaped):
            hint = 'write it like {"a": ("listen", {"noise": "b", "*": "a"}), "b": ("run", {"*": "b"})}'
            raise PdelError("a machine needs nodes, each with an action and its edges", hint)
        self.name = name
        self.start = next(iter(nodes)) if start is None else start
        self.actions = {node: _action(action, node) for node, (action, _) in nodes.items()}
        self.edges = {node: dict(edges) for node, (_, edges) in nodes.items()}
        for target in self.start, *(target for edges in self.edges.values() for target in edges.values()):
            if target not in nodes:
                raise unknown(target, f"a node of {self._title}", nodes)

    @classmethod
    def always(cls, action: Any) -> Machine:
        return cls({0: (action, {OTHERWISE: 0})}, name=f"always {action}")

    def __repr__(self) -> str:
        if self.name:
            return f"<Machine {self.name}>"
        nodes = {node: (action, self.edges[node]) for node, action in self.actions.items()}
        return f"Machine({nodes!r}, start={self.start!r})"

    @property
    def _title(self) -> str:
        return f"the machine `{self.name}`" if self.name else "the machine"

    def act(self, node: Any) -> Mapping[Any, Any]:
        if isinstance(node, _Stuck):
            cause = (
                f"{self._title} has no edge from node `{node.node}` for the observation `{node.observation}`"
            )
            raise PdelError(cause, f'add that edge, or one for "{OTHERWISE}", or plan fewer steps')
        action = self.actions[node]
        return action if isinstance(action, Distribution) else {action: 1}

    def advance(self, node: Any, observation: Any) -> Any:
        edges = self.edges[node]
        key = observation if observation in edges else OTHERWISE
        return edges[key] if key in edges else _Stuck(node, observation)

    def check(self, agent: str, actions: Collection[Any], observations: Collection[Any] | None) -> None:
        """Refuse a machine whose words are not this agent's: a misspelt edge would never be taken."""
        for node, edges in self.edges.items():
            where = f"agent {agent} (node `{node}` of {self._title})"
            for action in self.act(node):
                if action not in actions:
                    raise unknown(action, f"an action of {where}", actions)
            for observation in edges:
                if observations is not None and observation != OTHERWISE and observation not in observations:
                    raise unknown(observation, f"an observation of {where}", observations)

    def graph(self) -> networkx.MultiDiGraph:
        """Nodes have an `action`, edges an `observation` (also their key), and the graph a `start`."""
        import networkx

        graph = networkx.MultiDiGraph(start=self.start)
        graph.add_nodes_from((node, {"action": action}) for node, action in self.actions.items())
        for node, edges in self.edges.items():
            for observation, target in edges.items():
                graph.add_edge(node, target, observation, observation=observation)
        return graph


def _action(action: Any, node: Any) -> Any:
    if not isinstance(action, Mapping):
        return action
    chances = proportions(action, f"the action of node `{node}`", rounded=True)
    return Distribution({choice: fraction(chance) for choice, chance in chances.items()})


def all_machines(actions: Iterable[Any], observations: Iterable[Any], size: int) -> list[Machine]:
    """One machine for each behaviour of at most `size` nodes, so that a prior counts none twice."""
    actions, observations = tuple(actions), tuple(observations)
    if size < 1:
        raise PdelError("a machine has at least one node", "give a size of 1 or more")
    sizes = range(1, size + 1) if len(actions) > 1 else [1]
    wirings = []
    count = 0
    for nodes in sizes:  # counted first, so that too many are refused before any is built
        for wiring in _wirings(nodes, len(observations)):
            wirings.append(wiring)
            count += len(actions) ** nodes
            if count > limits.machines:
                what = f"there are too many machines of up to {size} nodes"
                raise limits.exceeded("machines", what, "choose a smaller size")
    return [
        Machine({n: (labels[n], dict(zip(observations, row, strict=True))) for n, row in enumerate(wiring)})
        for wiring in wirings
        for labels in product(actions, repeat=len(wiring))
        if _is_minimal(labels, wiring)
    ]


def _wirings(nodes: int, width: int) -> Iterator[list[tuple[int, ...]]]:
    """Each table of next nodes that reaches every node, and numbers them in the order that it meets them."""
    stack: list[tuple[tuple[int, ...], int]] = [((), 1)]
    while stack:
        targets, met = stack.pop()
        if len(targets) < met * width:
            stack += [((*targets, t), max(met, t + 1)) for t in reversed(range(min(met + 1, nodes)))]
        elif met == nodes:
            yield [targets[n * width : (n + 1) * width] for n in range(nodes)]


def _is_minimal(labels: tuple[Any, ...], wiring: list[tuple[int, ...]]) -> bool:
    """Whether no two nodes behave alike, by Moore's refinement."""
    kinds = [labels.index(label) for label in labels]
    for _ in wiring:
        futures = [(kinds[n], *[kinds[t] for t in row]) for n, row in enumerate(wiring)]
        kinds = [futures.index(future) for future in futures]
    return len(set(kinds)) == len(wiring)
