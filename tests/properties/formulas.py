"""Random well-typed formulas, as text.

The types are `prop`, `int` (small and whole, so fit for an index), `num` (any rational), `sym`, `list` and
`set` (of `int`s), `pairs` (a list of two-`int` lists), `map` (from symbols to `int`s), `dist` (over `int`s)
and `agent`.
"""

import re
from dataclasses import dataclass, field, replace
from random import Random

SYMBOLS = ['"red"', '"green"', '"blue"']
# Either side of where 8-, 32- and 64-bit integers and doubles give out, and of the square roots of that.
BIG = [127, 128, 255, 256, 32768, 46341, 2**31 - 1, 2**31, 2**32 + 1, 94906267, 3037000500]
BIG += [2**53 - 1, 2**53 + 1, 2**62, 2**63 - 1, 2**63, 2**64 + 1, 10**30 + 7]
FRACTIONS = ["1/2", "1/3", "2/3", "1/4", "3/4", "0.1", "2/5"]
HELD_NAMES = ["i", "j", "k"]  # few, so that they shadow one another and a `def` could capture them

# Each `<type>` is filled in with a formula of that type, or by the method of that name.
PLAIN = {
    "prop": [
        *["(<int> <test> <int>)", "(<int> = <int>)", "(<num> <test> <num>)"] * 2,
        *["(<prop> and <prop>)", "(<prop> or <prop>)", "(not <prop>)"] * 2,
        "(<prop> -> <prop>)",
        "(<prop> <-> <prop>)",
        "(<prop> xor <prop>)",
        "(<prop> and <prop> and <prop>)",
        "(<int> <test> <int> <test> <int>)",
        "(<sym> = <sym>)",
        "(<sym> in [<sym>, <sym>])",
        "(<int> in <collection>)",
        "(<int> not in <collection>)",
        "(<set> = <set>)",
        "(<list> != <list>)",
        "defined(<anything>)",
        "any([<prop>, <prop>])",
        "all([<prop>, <prop>])",
        "any(if <prop> then [<sure>] else [<sure>, <sure>])",
        "([<int>, <int>] in <pairs>)",
        "([<sym>, <num>] = [<sym>, <num>])",
        "({<sym>, <sym>} = {<sym>})",
        "(<prop> <-> <prop> <-> <prop>)",
    ],
    "int": [
        *["(<int> + <int>)", "(<int> - <int>)", "I(<prop>)", "(<int> mod <modulus>)"] * 2,
        "(<int> * <int> mod 5)",
        "(<int> // <modulus>)",
        "(floor(<num>) mod <modulus>)",
        "(ceil(<num>) mod <modulus>)",
        "(-<int>)",
        "abs(<int>)",
        "min(<int>, <int>)",
        "max([<int>] + <list>)",
        "len(<collection>)",
        "(sum(<collection>) mod 4)",
        "count([<prop>, <prop>, <prop>])",
        "[<int>, <int>, <int>][<int> mod 3]",
        '{"red": <int>, "green": <int>, "blue": <int>}[<sym>]',
        "[[0, 1], [<int>, 3]][<int> mod 2][<int> mod 2]",
        "<map>[<sym>]",
        "(len(<pairs>) mod 4)",
        "(len(subsets(<set>, <int> mod 3)) mod 4)",
    ],
    "num": [
        *["(<num> + <num>)", "(<num> - <num>)", "(<num> * <num>)", "(<int> * <literal> + <literal>)"] * 2,
        "(<num> / <positive>)",
        "(<num> // <positive>)",
        "(<num> mod <positive>)",
        "(<num> * <num> / -<positive>)",
        "(<num> ^ 2)",
        "(<positive> ^ (<int> mod 4 - 1))",
        "(-<num>)",
        "abs(<num>)",
        "floor(<num>)",
        "max(<num>, <num>)",
        "min([<num>, <num>, <num>])",
        "sum([<num>, <num>, <num>])",
        "prod([<num>, <num>])",
        "prod(<list>)",
        "prob(<dist>, <int>)",
        "mean(<dist>)",
    ],
    "sym": ['["red", "green", "blue"][<int> mod 3]', "{0: <sym>, 1: <sym>}[<int> mod 2]"],
    "list": [
        "[<int>, <int>]",
        "[<int>, <int>, <int>]",
        "(<int> mod 2..<int> mod 4)",
        "([<int>] + <list>)",
        "replace([<int>, <int>], <int> mod 2, <int>)",
    ],
    "pairs": [
        "[[<int>, <int>], [<int>, <int>]]",
        "(<pairs> + [[<int>, <int>]])",
        "[[a, b] for a in <collection> for b in 0..a mod 2]",
        "[[b, a] for a, b in <pairs> if a <test> <int>]",
    ],
    "map": [
        '{"red": <int>, "green": <int>, "blue": <int>}',
        '{c: I(c = <sym>) for c in ["blue", "red", "green"]}',
    ],
    "set": ["{<int>, <int>}", "(<set> + <set>)", "(<set> - <set>)", "({0, 1, 2} - {<int>})"],
    "dist": [
        "uniform([<int>, <int>])",
        "uniform({<int>, <int>, 0})",
        "uniform(0..<int> mod 3)",
        "bernoulli(<chance>)",
        "binomial(<int> mod 3, <chance>)",
        "weighted({<int>: <positive>, <int>: <weight>})",
    ],
}
MAY_BE_UNDEFINED = {
    "int": [
        "(<int> // <int>)",
        "(<int> mod <int>)",
        "<list>[<int>]",
        "<pairs>[<int>][<int>]",
        "min(<collection>)",
        '{"red": 1, "green": <int>}[<sym>]',
    ],
    "num": ["(<num> / <int>)", "(<num> // <num>)", "(<num> mod <num>)", "(<int> ^ -1)"],
    "prop": ["(1 / <int> > 0)", "[<prop>, <prop>][<int>]"],
    "sym": ['["red", "green"][<int>]'],
    "list": ["replace(<list>, <int>, <int>)"],
}
MODAL = {
    "prop": [
        *["K_{<group>}(<prop>)", "B_{<group>}(<prop>)", "(P_{<agent>}(<prop>) <test> <fraction>)"] * 2,
        "Kw_{<group>}(<anything>)",
        "B_{<group>}(<prop> | <prop>)",
        "D_{<group>}(<prop>)",
        "C_{<group>}(<prop>)",
        "CB_{<group>}(<prop>)",
        "CB_{<group>}(<prop>, <fraction>)",
        "CB_{<group>}(<prop>, <chance>)",
        "any(Kw_{a}(<anything>) for a in everyone)",
        "all(B_{a}(<prop>) for a in [<agent>, <agent>] if a != <agent>)",
        "K_{<group>}(<prop>, <prop>)",
        "Kw_{<group>}(<int>, <prop>)",
        "(Dist_{<agent>}(<int>) = Dist_{<agent>}(<int>))",
        "([!<prop>] <prop>)",
        "([!<sure>] <prop>)",
        "([tell <group>: <message>] <prop>)",
    ],
    "num": [
        *["P_{<agent>}(<prop>)", "E_{<agent>}(<num>)"] * 3,
        "P_{<agent>}(<prop> | <prop>)",
        "P_{<agent>}(<prop>, <prop> | <prop>, <prop>)",
        "E_{<agent>}(<num> | <prop>)",
        "Var_{<agent>}(<num>)",
        "Var_{<agent>}(<int> | <prop>)",
        "([!<sure>] <num>)",
        "([tell <group>: <message>] <num>)",
    ],
    "dist": ["Dist_{<agent>}(<int>)", "Dist_{<agent>}(<int> | <prop>)"],
    "list": ["values(<int> mod 4)"],
}
NARRATOR = {
    "num": ["P(<prop>)", "P(<prop> | <prop>)", "E(<num>)", "Var(<int> | <prop>)"],
    "dist": ["Dist(<int>)"],
}
# Each binds a name, `@`, in the parts between a pair of `§`.
BINDING = {
    "prop": [
        "any(§<prop>§ for @ in <collection>)",
        "all(§<prop>§ for @ in 0..2 if §<sure>§)",
        "any(§<prop>§ for @ in <int> mod 3..<int> mod 4)",
    ],
    "int": ["count(§<prop>§ for @ in <collection>)"],
    "num": [
        "sum(§<num>§ * b for @, b in <pairs>)",
        "sum(§<num>§ for @ in <collection>)",
        "prod(§<num>§ for @ in 1..2)",
    ],
    "list": ["[§<int>§ for @ in <collection>]", "[§<int>§ for @ in 0..2 if §<prop>§]"],
    "set": ["{§<int>§ for @ in <collection> if §<prop>§}"],
    "dist": ["weighted({@: §<positive>§ for @ in 0..<int> mod 3})"],
}
HOLE = re.compile(r"<([a-z]+)>")
LEAVES = {
    "prop": ["(<int> <test> <small>)"] * 6 + ["true", "false"],
    "int": ["<small>"],
    "num": ["<literal>"],
    "sym": ["<symbol>"],
    "list": ["[<int>, <small>]", "(0..<small>)"],
    "set": ["{<int>, <small>}"],
    "pairs": ["[[<int>, <small>]]", "[[0, 1], [2, <int>]]"],
    "map": ['{"red": 0, "green": <int>, "blue": 2}'],
    "dist": ["uniform(0..<modulus> - 1)", "bernoulli(<chance>)"],
}
TYPES = ["prop", "prop", "int", "int", "num", "sym", "list", "set"] * 2 + ["pairs", "map"]


@dataclass(frozen=True)
class Vocabulary:
    """What a formula may mention, and which kinds of formula are wanted."""

    random: Random
    variables: dict = field(default_factory=dict)  # its text, such as `X` or `m[1]` -> its type
    held: dict = field(default_factory=dict)
    families: dict = field(default_factory=dict)  # name -> the type of its members 1 and 2
    functions: dict = field(default_factory=dict)  # `def` or model -> (parameter types, type)
    agents: tuple = ()
    narrator: bool = True
    partial: bool = True  # whether to court undefined values
    big: bool = True
    modal: bool = True
    knowledge: bool = True  # whether to use the operators that see every rank
    conditions: bool = True  # whether to use the bar and `[!φ]`
    chances: tuple = tuple(FRACTIONS)

    def but(self, **changes):
        return replace(self, **changes)

    def holding(self, name, kind):
        families = {other: each for other, each in self.families.items() if other != name}
        return self.but(held=self.held | {name: kind}, families=families)

    def pick(self, options):
        return self.random.choice(list(options))

    def often(self, probability):
        return self.random.random() < probability

    def fill(self, template, depth):
        """Put a formula of at most this depth in each hole."""
        if "@" in template:
            name = self.pick(HELD_NAMES * 2 + ["X"] * ("X" in self.variables))
            parts, inner = template.replace("@", name).split("§"), self.holding(name, "int")
            return "".join((inner if at % 2 else self).fill(part, depth) for at, part in enumerate(parts))
        return HOLE.sub(lambda hole: self.make(hole[1], depth), template)

    def make(self, kind, depth):
        if kind not in PLAIN:
            return getattr(self, kind)(depth)
        if depth <= 0 or self.often(0.07):
            return self.leaf(kind)
        if kind == "num" and self.often(0.1):
            kind = "int"
        tables = [PLAIN] * 4 + [BINDING] + [MAY_BE_UNDEFINED] * self.partial
        if self.modal:
            tables += [MODAL] * 5 * bool(self.agents) + [NARRATOR] * self.narrator
        templates = self.pick([table[kind] for table in tables if kind in table])
        calls = [
            f"{name}({', '.join(f'<{each}>' for each in parameters)})" if parameters else name
            for name, (parameters, result) in self.functions.items()
            if result == kind
        ]
        if calls and self.often(0.4):
            templates = calls
        elif self.often(0.08):
            templates = [f"(if <prop> then <{kind}> else <{kind}>)"]
        elif self.often(0.06):
            templates = [f"(fix @ = <int>: §<{kind}>§)"]
        elif kind in self.families.values() and self.often(0.1):
            family = self.pick(name for name, each in self.families.items() if each == kind)
            whole = f"any({family})" if kind == "prop" else f"sum({family})"
            templates = [whole, f"{family}[<int> mod 2 + 1]", *[f"{family}[<int>]"] * self.partial]
        if not self.knowledge:
            templates = [t for t in templates if not t.startswith(("K", "C_", "D_", "values"))] or [
                f"<{kind}>"
            ]
        if not self.conditions:
            templates = [t for t in templates if "|" not in t and "[!" not in t and "[tell" not in t] or [
                f"<{kind}>"
            ]
        return self.fill(self.pick(templates), depth - 1)

    def leaf(self, kind):
        kinds = ("int", "num") if kind == "num" else (kind,)
        held = [name for name, each in self.held.items() if each in kinds]
        if held and self.often(0.4):
            return self.pick(held)
        names = [name for name, each in self.variables.items() if each in kinds]
        if len(names) > 1 and self.often(0.8):
            names = [name for name in names if name != "n"]  # which is the same in every world
        if names and self.often(0.8):
            return self.pick(names)
        return self.fill(self.pick(LEAVES[kind]), 0)

    def small(self, _):
        return str(self.pick([0, 1, 1, 2, 2, 3]))

    def modulus(self, _):
        return self.pick("223")

    def symbol(self, _):
        return self.pick(SYMBOLS)

    def fraction(self, _):
        return self.pick(FRACTIONS)

    def test(self, _):
        return self.pick(["=", "!=", "<", "<=", ">", ">="])

    def literal(self, _):
        if self.big and self.often(0.4):
            return self.pick(["{}", "{}", "{}", "(-{})", "(1/{})"]).format(self.pick(BIG))
        return f"({self.pick(FRACTIONS)})" if self.often(0.4) else self.small(0)

    def positive(self, depth):
        if depth > 0 and self.often(0.5):
            return self.fill(self.pick(["(abs(<int>) + 1)", "(abs(<num>) + <fraction>)"]), depth - 1)
        if self.big and self.often(0.3):
            return self.pick(["{}", "(1/{})"]).format(self.pick(BIG))
        return self.pick(["1", "2", "3", f"({self.pick(self.chances)})"])

    def weight(self, depth):
        """A number that is never negative."""
        options = ["<positive>", "<positive>", "abs(<int>)", "(if <prop> then <positive> else <chance>)"]
        return self.fill(self.pick([*options, "I(<prop>)"]), depth)

    def chance(self, depth):
        """A number from 0 to 1."""
        if depth > 0 and self.often(0.5):
            options = [
                "(if <prop> then <chance> else <chance>)",
                "(<int> mod 3 / 2)",
                "(1 / (1 + <positive>))",
            ]
            return self.fill(
                self.pick(options + ["P_{<agent>}(<prop>)"] * bool(self.agents and self.modal)), depth - 1
            )
        if self.big and self.often(0.2):
            return self.pick(["(1/{})", "(1 - 1/{})"]).format(self.pick(BIG))
        return self.pick("01") if self.often(0.15) else f"({self.pick(self.chances)})"

    def collection(self, depth):
        return self.make(self.pick(["list", "set"]), depth)

    def anything(self, depth):
        return self.make(self.pick(TYPES), depth)

    def sure(self, depth):
        """A proposition that is seldom undefined."""
        return self.but(partial=False).make("prop", depth)

    def message(self, depth):
        options = ["<anything>", "<anything>", "<anything>, <anything>", "<anything> when <prop>"]
        return self.but(partial=self.partial and self.often(0.1)).fill(self.pick(options), depth)

    def numbers(self, depth):
        """A family of numbers or a list of them: either can be indexed."""
        names = [name for name, kind in self.families.items() if kind == "int"]
        return self.pick(names) if names else self.fill("[<int>, <int>, <int>]", depth)

    def agent(self, depth):
        named = [name for name, kind in (self.variables | self.held).items() if kind == "agent"]
        if named and self.often(0.4):
            return self.pick(named)
        if len(self.agents) > 1 and depth > 0 and self.often(0.1):
            return self.fill(f"[{', '.join(self.random.sample(self.agents, 2))}][<int> mod 2]", 0)
        return self.pick(self.agents)

    def group(self, depth):
        if self.often(0.15):
            return self.agent(depth)
        if self.often(0.1):
            return "everyone"
        size = min(self.pick([1, 1, 2, 2, 3]), len(self.agents))
        return ", ".join(self.random.sample(self.agents, size))
