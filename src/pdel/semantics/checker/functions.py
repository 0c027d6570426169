"""The types of the built-in functions."""

from __future__ import annotations

from pdel.semantics.checker.complaints import incomparable, mismatch, text, wrong_count
from pdel.semantics.checker.types import (
    COLLECTIONS,
    NUMBER,
    PROPOSITION,
    UNKNOWN,
    Type,
    comparable,
    holding,
    join,
    join_all,
)
from pdel.syntax.expressions import Call, Expression
from pdel.values.errors import PdelError

# The name of a parameter says what it takes.
PARAMETERS = {
    **dict.fromkeys(("abs", "floor", "ceil", "exp", "sqrt"), ("x",)),
    **dict.fromkeys(("flip", "bernoulli"), ("p",)),
    **dict.fromkeys(("sum", "prod"), ("numbers",)),
    **dict.fromkeys(("count", "all", "any"), ("propositions",)),
    **dict.fromkeys(("len", "permutations", "uniform", "min", "max"), ("collection",)),
    **dict.fromkeys(("defined", "values"), ("e",)),
    **dict.fromkeys(("weighted", "softmax"), ("map",)),
    "I": ("φ",),
    "log": ("x", "base"),
    "replace": ("list", "index", "value"),
    "subsets": ("collection", "size"),
    "binomial": ("n", "p"),
    "prob": ("distribution", "value"),
    "mean": ("distribution",),
    "KL": ("distribution", "distribution"),
}
_NUMBERS = frozenset({"x", "p", "n", "base", "index", "size"})


def built_in(call: Call, types: list[Type]) -> Type:
    function, arguments = call.function, call.arguments
    if function in ("min", "max") and len(types) > 1:
        return _extreme(call, types)
    parameters = PARAMETERS[function]
    if len(types) != len(parameters) and (function, len(types)) != ("log", 1):
        raise _miscounted(call, types)
    for parameter, argument, found in zip(parameters, arguments, types, strict=False):
        _check_argument(function, parameter, argument, found)
    first = types[0]
    match function:
        case "all" | "any" | "defined":
            return PROPOSITION
        case "min" | "max":
            return _extreme(call, [first.member])
        case "replace":
            return holding("list", join(first.member, types[2]))
        case "subsets":
            return holding("list", holding("set", first.member))
        case "permutations":
            return holding("list", holding("list", first.member))
        case "values":
            return holding("list", first)
        case "uniform" | "weighted" | "softmax":
            return holding("distribution", first.member)
        case "flip":
            return holding("distribution", PROPOSITION)
        case "bernoulli" | "binomial":
            return holding("distribution", NUMBER)
        case "prob" if not comparable(first.member, types[1]):
            wanted = f"{first.member.described()}, as that is what `{text(arguments[0])}` gives"
            raise mismatch(arguments[1], types[1], "`prob`", wanted, "ask for a value that it could give")
        case "KL" if not comparable(first.member, types[1].member):
            raise incomparable(arguments[0], first, arguments[1], types[1])
        case "mean" if not first.member.may_be("number"):
            hint = "write `prob(d, v)` for the probability of a value"
            raise mismatch(arguments[0], first, "`mean`", "a distribution over numbers", hint)
    return NUMBER


def _check_argument(function: str, parameter: str, argument: Expression, found: Type) -> None:
    user = f"`{function}`"
    if parameter in _NUMBERS and not found.may_be("number"):
        raise mismatch(argument, found, user, "a number")
    if parameter == "φ" and not found.may_be("proposition"):
        raise mismatch(argument, found, user, "a proposition")
    if parameter == "list" and not found.may_be("list"):
        raise mismatch(argument, found, user, "a list")
    if parameter in ("collection", "numbers", "propositions") and not found.may_be(*COLLECTIONS):
        raise mismatch(argument, found, user, "a collection")
    if parameter == "numbers" and not found.member.may_be("number"):
        hint = "write `count(…)` to count the true ones" if found.member == PROPOSITION else ""
        raise mismatch(argument, found, user, "numbers", hint)
    if parameter == "propositions" and not found.member.may_be("proposition"):
        hint = f"test each member, as in `{function}(x = … for x in {text(argument)})`"
        raise mismatch(
            argument, found, user, "propositions", hint + "; `len` gives the size" * (function == "count")
        )
    if parameter in ("map", "distribution"):
        if not found.may_be("map", "distribution"):
            hint = f"write `{function}({{value: number, …}})`"
            if parameter == "distribution":
                example = "uniform" if found.kind in ("list", "set") else "Dist"
                hint = f"`{example}({text(argument)})` is one"
            raise mismatch(argument, found, user, f"a {parameter}", hint)
        check_weights(argument, found, user)


def check_weights(node: Expression, found: Type, user: str) -> None:
    """A map stands for a distribution if its entries are numbers."""
    if found.kind == "map" and not found.entry.may_be("number"):
        hint = "write `{value: number, …}`" + ", with `I(φ)` for 1 or 0" * (found.entry == PROPOSITION)
        raise mismatch(node, found, user, "a number for each value", hint)


def _extreme(call: Call, types: list[Type]) -> Type:
    known = next((found for found in types if found != UNKNOWN), UNKNOWN)
    for argument, found in zip(call.arguments, types, strict=True):
        if not found.may_be("number", "symbol", "list"):
            cause = f"`{call.function}` needs values that have an order, but is given {found.described()}"
            hint = "write `any(…)` or `all(…)`" if found == PROPOSITION else "give it numbers or symbols"
            raise PdelError(cause, hint, argument.place)
        if not comparable(known, found):
            raise incomparable(call.arguments[types.index(known)], known, argument, found)
    return join_all(types)


def _miscounted(call: Call, types: list[Type]) -> PdelError:
    function, parameters = call.function, PARAMETERS[call.function]
    if len(types) < 2 or parameters[0] not in ("collection", "numbers", "propositions") or parameters[1:]:
        wanted = "1 or 2" if function == "log" else str(len(parameters))
        return wrong_count(call, function, wanted, len(types), f"{function}({', '.join(parameters)})")
    written = [text(argument) for argument in call.arguments[:3]] + ["…"] * (len(types) > 3)
    hint = f"write `{function}([{', '.join(written)}])`"
    if function == "uniform" and len(types) == 2 and all(found.may_be("number") for found in types):
        hint = f"write `uniform({'..'.join(written)})` for the whole range, or {hint[6:]} for just these two"
    return PdelError(
        f"`{function}` takes one collection, but is given {len(types)} arguments", hint, call.place
    )
