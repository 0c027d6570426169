"""The one namespace: when a name may be declared, declared again, changed or dropped."""

from __future__ import annotations

from collections.abc import Container

from pdel.semantics.checker.complaints import text
from pdel.semantics.checker.scope import ANYTHING, FORGOTTEN, SOME_VALUE, Binding, Frame
from pdel.semantics.checker.types import UNKNOWN, Type, holding, join
from pdel.syntax.statements import Target
from pdel.syntax.tree import Node
from pdel.values.errors import PdelError

_BUILT_IN_NAMES = {"everyone": "the list of all agents", "narrator": "the person asking"}


def declare(frame: Frame, name: str, new: Binding, node: Node) -> None:
    """A variable, `def` or model may replace one of its own sort, and a family may grow."""
    if name in _BUILT_IN_NAMES:
        raise PdelError(f"`{name}` is {_BUILT_IN_NAMES[name]}", "choose another name", node.place)
    old = frame.get(name)
    alike = old is not None and (old.role, old.is_family) == (new.role, new.is_family)
    if old and old.sure and not (alike and (new.is_family or new.role not in ("agent", "parameter"))):
        hint = "remove one of the two" if alike else "choose another name"
        if old.role == "variable":
            hint += f", or `forget {name}` first"
        raise PdelError(f"`{name}` is already {old.described()}", hint, node.place)
    if old and alike and new.is_family:
        new = new._replace(type=join(old.type, new.type))
    frame.bind(name, new)


def declared_type(target: Target, value: Type) -> Type:
    return holding("family", value) if target.indexes else value


def change(frame: Frame, target: Target, old: Binding, value: Type, node: Node) -> None:
    """Give a variable a value in some worlds, which must be of the kind that it has in the others."""
    name = target.name
    if old in (ANYTHING, SOME_VALUE):
        return
    if old.role != "variable":
        hint = f"make a variable with `let {name}2 = …`, and change that"
        raise PdelError(f"`{name}` is {old.described()}, and only a variable can change", hint, target.place)
    if old.is_family and not target.indexes:
        raise PdelError(
            f"`{name}` is a family", f"change its members one by one, as `{name}[i]`", target.place
        )
    if target.indexes and not old.is_family:
        hint = f"to change an item of a list, write `set {name} = replace({name}, i, value)`"
        raise PdelError(f"`{name}` is one variable, not a family", hint, target.place)
    before = old.type.member if old.is_family else old.type
    if UNKNOWN not in (before, value) and before.kind != value.kind:
        cause = f"`{text(target)}` is {before.described()}, and cannot become {value.described()}"
        hint = "keep to one kind of value, or use another variable"
        if value.kind == "distribution":
            hint = f"to draw it again, write `{text(target)} ~ {text(node)}`"
        raise PdelError(cause, hint, node.place)
    frame.bind(name, old._replace(type=join(old.type, declared_type(target, value))))


def drop(frame: Frame, target: Target, old: Binding) -> None:
    name = target.name
    if old.role in ("agent", "parameter", "model"):
        hint = (
            f"to wipe a memory, write `{text(target)} remembers only …`"
            if old.role == "agent"
            else "leave it out"
        )
        raise PdelError(f"`{name}` is {old.described()}, which `forget` cannot drop", hint, target.place)
    if not target.indexes:
        frame.bind(name, FORGOTTEN)
    elif old.is_family:
        frame.bind(name, old._replace(sure=False))  # that may have been its last member
    elif old.sure:
        raise PdelError(f"`{name}` is not a family", f"write `forget {name}`", target.place)


def check_not_held(name: str, held: Container[str], node: Node) -> None:
    if name in held:
        cause = f"`{name}` is held fixed, as a loop's variable or a model's argument"
        raise PdelError(cause, f"use another name, as in `let {name}2 = {name}`", node.place)
