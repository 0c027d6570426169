"""Random scenarios, as text. The oracle runs each statement as it is made, to keep the space small."""

import os
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from textwrap import indent

from tests.oracle import scenario as oracle
from tests.oracle.worlds import Refused, Space, Unspecified
from tests.properties.formulas import HELD_NAMES, TYPES, Vocabulary

MOST_WORLDS = 48

DRAWS = {
    "prop": ["flip(<chance>)"] * 5 + ["<prop>"],
    "int": ["<dist>"] * 4
    + ["uniform(0..2)", "uniform(1..3)", "{<int>: 1/4, <int>: 0.75}", "{0: 1/2, 1: 1/2, <int>: 0}", "<int>"],
    "num": ["uniform([<literal>, <literal>, <num>])", "weighted({<num>: <positive>, <literal>: 1})"],
    "sym": ["uniform([<symbol>, <symbol>, <sym>])", '{"red": 1/3, <sym>: 2/3}'],
    "list": ["uniform([<list>, <list>])", "uniform(permutations([0, 1, 2]))"],
    "set": ["uniform(subsets({0, 1, 2}, <int> mod 3))", "uniform([<set>, <set>])"],
}
# Whether these are errors depends on the worlds that there are.
RISKY_DRAWS = [
    "bernoulli(<num>)",
    "uniform(<collection>)",
    "weighted({0: <int>, 1: <int>})",
    "{0: <chance>, 1: 1/2}",
]

# The kinds of statement, each as often as it should be tried.
CORE = ["draw"] * 5 + ["tell"] * 6 + ["let", "define", "change", "announce", "weigh", "redraw"] * 2
CORE += ["actual", "forget", "family", "loop", "branch", "repeat", "newcomer", "recount"]
BELIEFS = ["secretly"] * 4 + ["disagree"] * 3 + ["weigh_for"] * 2 + ["remember"]
CHOICES = ["choose", "maximize", "model"] * 2
EVERYTHING = CORE + BELIEFS + CHOICES


def seeds(quick):
    """`quick` seeds, or PDEL_SEEDS: a number of seeds such as 1000, or a range such as 500:600."""
    start, _, stop = os.environ.get("PDEL_SEEDS", str(quick)).rpartition(":")
    return range(int(start or 0), int(stop))


@dataclass(frozen=True)
class Writer:
    """Each method gives a statement and the vocabulary after it, or None where it has nothing to say."""

    words: Vocabulary
    private: bool = False

    @property
    def public(self):
        """The words of a statement that the narrator's knowledge must not reach."""
        partial = self.words.partial and self.words.often(0.25)
        return self.words.but(narrator=self.words.narrator and not self.private, partial=partial)

    def text(self, template, depth=None):
        return self.public.fill(template, self.words.pick([0, 1, 1, 2]) if depth is None else depth)

    def plain(self, template):
        return self.text(template), self.words

    def fresh(self, letter):
        return f"{letter}{self.words.random.randrange(10**4)}"

    def declaring(self, name, kind):
        return self.words.but(variables=self.words.variables | {name: kind})

    def changeable(self):
        return [name for name, kind in self.words.variables.items() if name != "n" and kind in DRAWS]

    def when(self):
        return " when <prop>" if self.words.often(0.4) else ""

    def draw(self, opinions=()):
        name, kind = self.fresh("x"), self.words.pick([*TYPES, "prop", "int", "int"])
        options = RISKY_DRAWS if kind == "int" and self.words.often(0.1) else DRAWS[kind]
        views = "".join(f" but {agent} thinks {self.words.pick(DRAWS[kind])}" for agent in opinions)
        return self.text(f"{name} ~ {self.words.pick(options)}{views}"), self.declaring(name, kind)

    def disagree(self):
        if self.words.agents:
            agents = self.words.random.sample(self.words.agents, len(self.words.agents))
            opinions = self.words.pick([agents[:1], agents[:2], [", ".join(agents[:2])]])
            return self.redraw(opinions) if self.words.often(0.25) else self.draw(opinions)

    def redraw(self, opinions=()):
        if names := self.changeable():
            name = self.words.pick(names)
            options = DRAWS[self.words.variables[name]]
            views = "".join(f" but {agent} thinks {self.words.pick(options)}" for agent in opinions)
            return self.plain(f"{name} ~ {self.words.pick(options)}{views}{self.when()}")

    def family(self):
        name, kind = self.fresh("m"), self.words.pick(["prop", "int"])
        draw = Writer(self.words.holding("i", "int"), self.private).text(self.words.pick(DRAWS[kind]))
        words = self.words.but(
            variables=self.words.variables | {f"{name}[1]": kind, f"{name}[2]": kind},
            families=self.words.families | {name: kind},
        )
        return f"for i in {self.words.pick(['1..2', '[2, 1]'])}:\n    {name}[i] ~ {draw}", words

    def let(self):
        name, kind = self.fresh("v"), self.words.pick([*TYPES, "num", "dist"])
        return self.words.fill(f"let {name} = <{kind}>", 2), self.declaring(name, kind)

    def lasting(self):
        """The words of a `def`, which may be used after a `forget` or a secret."""
        return self.words.but(narrator=False)

    def define(self):
        name, kind = self.fresh("f"), self.words.pick([*TYPES, "num"])
        parameters = {
            each: self.words.pick(["int", "prop"]) for each in HELD_NAMES[: self.words.pick([0, 1, 1, 2])]
        }
        body = self.lasting().but(held=parameters).make(kind, 2)
        head = f"{name}({', '.join(parameters)})" if parameters else name
        words = self.words.but(functions=self.words.functions | {name: (tuple(parameters.values()), kind)})
        if parameters.get("i") == "int" and self.words.often(0.2):
            again = ", ".join(["i - 1", *list(parameters)[1:]])
            inner = f"K_{{<agent>}}({name}({again}))" if kind == "prop" and self.words.knowledge else None
            step = self.words.fill(inner, 0) if inner and self.words.agents else f"{name}({again})"
            body = f"if 0 < i < 3 and len(values(i)) = 1 then {step} else {body}"
        return f"def {head} = {body}", words

    def change(self):
        if names := self.changeable():
            targets = self.words.random.sample(names, min(len(names), self.words.pick([1, 1, 2])))
            changes = ", ".join(f"{name} = <{self.words.variables[name]}>" for name in targets)
            return self.plain(f"set {changes}{self.when()}")

    def recount(self):
        """Change `n`, the one variable that models read."""
        if "n" in self.words.variables:
            return "set n = (n + 1) mod 3", self.words

    def tell(self):
        if self.words.agents:
            names = list(self.words.variables)
            simple = names and self.words.often(0.4)
            return self.plain(
                f"tell <group>: {self.words.pick(names) + self.when() if simple else '<message>'}"
            )

    def announce(self):
        return self.plain(
            self.words.pick(["announce <prop>", "announce <prop> or <prop>", "announce <prop>, <prop>"])
        )

    def actual(self):
        return self.plain("actual <prop>")

    def weigh(self):
        return self.plain("weigh <num>" if self.words.often(0.1) else "weigh <weight>")

    def weigh_for(self):
        if self.words.agents:
            return self.plain(f"weigh <weight> for {self.words.pick(['<group>', '<group>', 'narrator'])}")

    def remember(self):
        if self.words.agents:
            return self.plain(f"<group> remembers only {self.words.pick(['<anything>', '<int>, <prop>'])}")

    def forget(self):
        if names := [name for name in self.changeable() if "[" not in name]:
            name = self.words.pick(names)
            variables = {other: kind for other, kind in self.words.variables.items() if other != name}
            models = {each: kinds for each, kinds in self.words.functions.items() if each.startswith("g")}
            return f"forget {name}", self.words.but(variables=variables, functions=models)

    def newcomer(self):
        name = self.fresh("N")
        return f"agents {name}", self.words.but(agents=(*self.words.agents, name))

    def block(self, kinds, private=None):
        writer = Writer(self.words, self.private if private is None else private)
        made = [getattr(writer, self.words.pick(kinds))() for _ in range(self.words.pick([1, 1, 2]))]
        return indent("\n".join(each[0] for each in made if each) or "announce true", "    ")

    def steps(self):
        return ["tell", "tell", "change", "announce"] + ["weigh", "redraw"] * (
            not self.words.held.get("secret")
        )

    def secretly(self):
        if self.words.agents:
            inside = Writer(self.words.holding("secret", "mark"), private=True)
            kinds = ["tell", "change"] * 3 + ["announce", "loop", "branch"]
            kinds += ["secretly"] * (1 if "secret" in self.words.held else 3)
            group = "" if self.words.often(0.2) else self.text(" <group>")
            return f"secretly{group}:\n{inside.block(kinds)}", self.words

    def loop(self):
        collection = self.words.pick(["1..2", "{2, 0}", "[1, 1]", "1..0", "<collection>"])
        inside = Writer(self.words.holding("r", "int"), self.private)
        return self.words.fill(f"for r in {collection}:\n", 1) + inside.block(self.steps()), self.words

    def branch(self):
        options = ["<prop>"] + [
            "P(<prop>) <test> <fraction>",
            "true in values(<prop>)",
        ] * self.words.knowledge
        condition = self.words.fill(self.words.pick(options), 1)
        return f"if {condition}:\n{self.block(self.steps())}\nelse:\n{self.block(self.steps())}", self.words

    def repeat(self):
        name = self.fresh("c")
        body = f"{self.block(self.steps())}\n    set {name} = {name} + 1"
        return f"let {name} = 0\nwhile {name} < 2:\n{body}", self.words

    def chooser(self):
        """An agent, a target, a guard, and a template for what she knows or only might."""
        agent, names = self.words.pick(self.words.agents), self.changeable()
        old = [name for name in names if self.words.variables[name] == "int"]
        if old and self.words.often(0.4):
            guard = self.words.pick([f" when B_{{{agent}}}(<prop>)"] * 3 + ["", " when <prop>"])
            return agent, self.words.pick(old), guard
        return agent, self.fresh("a"), ""

    def choose(self):
        if self.words.agents:
            agent, name, guard = self.chooser()
            known = [
                f"bernoulli(P_{{{agent}}}(<prop>))",
                f"Dist_{{{agent}}}(<int>)",
                f"I(B_{{{agent}}}(<prop>))",
            ]
            policy = self.words.pick([*known, "<dist>", "<int>"])
            return self.text(f"{agent} chooses {name} ~ {policy}{guard}"), self.declaring(name, "int")

    def maximize(self):
        if self.words.agents:
            agent, name, guard = self.chooser()
            utility = self.words.pick(
                ["-(# - <int>)^2", "I(# = <int>)", "# * <num>", "(if # = 1 then <num> else <num>)"]
                + ["P_{<agent>}(# = <int>)", "I(K_{<agent>}(# <test> <int>))"] * self.words.knowledge
            )
            options = self.words.pick(["0..1", "0..2", "{2, 1}", f"0..I(B_{{{agent}}}(<prop>)) + 1"])
            template = f"{agent} chooses {name} in {options} maximizing {utility.replace('#', name)}{guard}"
            return self.text(template), self.declaring(name, "int")

    def model(self):
        name = self.fresh("g")
        parameters = {"i": "int"} | self.words.pick([{}, {}, {"j": "int"}, {"j": "prop"}, {"j": "sym"}])
        models = {each: kinds for each, kinds in self.words.functions.items() if each.startswith("g")}
        agents = ("Me",) * self.words.often(0.3)
        words = self.words.but(
            variables={"n": "int"},
            held=parameters,
            families={},
            functions=models,
            agents=agents,
            partial=False,
        )
        lines = ["agents Me"] * len(agents)
        kinds = ["draw", "draw", "announce", "weigh", "let", "change", "tell", "choose", "maximize", "redraw"]
        for kind in ["draw", *self.words.random.choices(kinds, k=self.words.pick([0, 1, 2, 3]))]:
            if made := getattr(Writer(words), kind)():
                lines.append(made[0])
                words = made[1]
            if self.words.often(0.2):
                test = words.but(variables={"n": "int"}, functions={}, modal=False).make("prop", 1)
                lines.append(f"if {test}:\n    return {words.make('int', 1)}")
        if self.words.often(0.3):
            again = ", ".join(["i - 1", *list(parameters)[1:]])
            link = words.fill(words.pick(["announce below <test> <int>", "weigh abs(below) + 1"]), 1)
            lines.append(f"if 0 < i < 4:\n    below ~ {name}({again})\n    {link}")
        drawn = [each for each, kind in words.variables.items() if kind == "int"]
        lines.append(words.fill(f"return {words.pick([drawn[-1], drawn[-1] + ' + <int>', '<int>'])}", 1))
        text = f"model {name}({', '.join(parameters)}):\n" + indent("\n".join(lines), "    ")
        signature = {name: (tuple(parameters.values()), "dist")}
        return text, self.words.but(functions=self.words.functions | signature)


class Story:
    """A growing scenario. `steps` has every statement tried, and `accepted` those that were no error."""

    def __init__(self, seed, kinds=EVERYTHING, **options):
        random = Random(seed)
        options = {"big": random.random() < 0.4, "partial": random.random() < 0.6} | options
        declared, agents = random.choice(
            [("A, B", ("A", "B")), ("A, B, C", ("A", "B", "C")), ("A, kid[1..2]", ("A", "kid[1]", "kid[2]"))]
        )
        self.words = Vocabulary(random, {"n": "int"}, agents=agents, **options)
        self.space, self.steps, self.accepted, self.kinds = Space(), [], [], kinds
        self.add(f"agents {declared}\nlet n = {random.randrange(3)}", self.words)
        self.add(
            self.words.fill("X ~ weighted({0: <positive>, 1: <positive>, 2: 1})", 0), self.knowing("X", "int")
        )
        while len(self.space.worlds) < 5:
            self.grow("draw")
        for agent in agents[1:]:
            self.add(self.words.but(partial=False).fill(f"tell {agent}: <prop>", 0), self.words)

    def knowing(self, name, kind):
        return Writer(self.words).declaring(name, kind)

    @property
    def text(self):
        return "\n".join(self.accepted)

    def add(self, statement, words):
        try:
            space = oracle.after(statement, self.space)
        except Refused:
            self.steps.append(statement)
            return False
        except Unspecified:
            return False
        if not min(3, len(self.space.worlds)) <= len(space.worlds) <= MOST_WORLDS:
            return False
        self.space, self.words = space, words
        self.steps.append(statement)
        self.accepted.append(statement)
        return True

    def grow(self, kind=None):
        made = getattr(Writer(self.words, self.space.private), kind or self.words.pick(self.kinds))()
        return made is not None and self.add(*made)

    def grown(self, length=8):
        for _ in range(length):
            self.grow()
        return self

    def formula(self, kind, depth, **options):
        """A formula that, if a few tries find one, differs between worlds: the others show little."""
        for _ in range(4):
            formula = self.words.but(**options).make(kind, depth)
            with suppress(Unspecified):
                if len(oracle.values(self.space, formula)) > 1:
                    break
        return formula

    def total(self, kind, depth=1, **options):
        """A formula that is defined whatever happens to the space."""
        formula = self.formula(
            kind, depth, **{"partial": False, "narrator": False, "functions": {}} | options
        )
        return f"if defined({formula}) then {formula} else {'false' if kind == 'prop' else 0}"

    def query(self):
        """A formula, at times wrapped so that its value shows in worlds that are not actual."""
        words = self.words
        kind = words.pick(["prop"] * 4 + ["num"] * 4 + ["int", "sym", "list", "set", "dist"])
        depth = words.pick([1, 2, 2, 3])
        formula = words.make(kind, depth) if words.often(0.2) else self.formula(kind, depth)
        if words.often(0.3):
            return f"values([{made_total(formula)}, {made_total(words.make('int', 0))}])"
        return formula


def made_total(formula):
    return f"(if defined({formula}) then [{formula}] else [])"
