"""Machines as JSON: `{"start": "a", "nodes": {"a": {"action": "listen", "next": {"noise": "a"}}}}`."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

from pdel.planning.machines import Machine
from pdel.planning.problem import exact, fraction, proportions, unknown
from pdel.values.distribution import Distribution
from pdel.values.errors import PdelError, Place
from pdel.values.files import read_source

_SHAPE = 'a machine looks like {"nodes": {"a": {"action": "listen", "next": {"*": "a"}}}}'


def load_machines(path: str | os.PathLike[str]) -> Distribution[Machine]:
    """The prior in a file that holds one machine, a list of them, or the output of `pdel plan --json`."""
    source = read_source(path)
    try:
        # Numbers stay text: as names they match a problem file's, and as weights they stay exact.
        data = json.loads(source.text, parse_int=str, parse_float=str, object_pairs_hook=_object)
        if isinstance(data, dict) and "policy" in data:
            data = data["policy"]
        listed = data if isinstance(data, list) else [data]
        weights = {_machine(item, f"#{i}"): item.get("weight", 1) for i, item in enumerate(listed, 1)}
        return Distribution({m: fraction(p) for m, p in proportions(weights, "the list of machines").items()})
    except json.JSONDecodeError as error:
        raise PdelError(
            f"this is not JSON: {error.msg}", _SHAPE, Place(source, error.pos, error.pos)
        ) from None
    except RecursionError:
        raise PdelError(f"{source.name} is nested too deeply", _SHAPE) from None
    except PdelError as error:
        error.notes.append(f"in {source.name}")
        raise


def machine_data(machine: Machine) -> dict[str, Any]:
    """The machine, ready for `json.dumps`."""

    def text(action: Any) -> Any:
        return (
            {str(a): str(exact(p)) for a, p in action.items()} if isinstance(action, Mapping) else str(action)
        )

    nodes = {
        str(node): {"action": text(action), "next": {str(o): str(t) for o, t in machine.edges[node].items()}}
        for node, action in machine.actions.items()
    }
    return {"start": str(machine.start), "nodes": nodes}


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = {}
    for key, value in pairs:
        if key in result:
            raise PdelError(f"the key `{key}` comes twice in one object", "keep one")
        result[key] = value
    return result


def _fields(data: Any, what: str, required: str, **kinds: Any) -> Any:
    if not isinstance(data, dict):
        raise PdelError(f"{what} is not a JSON object", _SHAPE)
    for key, value in data.items():
        if key not in kinds:
            raise unknown(key, f"a key of {what}", kinds)
        if not isinstance(value, kinds[key]):
            raise PdelError(f"the `{key}` of {what} is of the wrong type", _SHAPE)
    if required not in data:
        raise PdelError(f"{what} has no `{required}`", _SHAPE)
    return data


def _machine(data: Any, name: str) -> Machine:
    _fields(data, f"machine {name}", "nodes", nodes=dict, start=str, name=str, weight=str)
    if "start" not in data and len(data["nodes"]) > 1:  # the order of JSON's keys means nothing
        raise PdelError(f"machine {name} has no `start`", 'name its first node, as in "start": "a"')
    nodes = {}
    for node, body in data["nodes"].items():
        edges = _fields(body, f"node `{node}`", "action", action=str | dict, next=dict).get("next", {})
        if not all(isinstance(target, str) for target in edges.values()):
            raise PdelError(f"an edge of node `{node}` does not lead to a node's name", _SHAPE)
        nodes[node] = body["action"], edges
    return Machine(nodes, data.get("start"), data.get("name", name))
