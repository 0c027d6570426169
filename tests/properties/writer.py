"""Random well-typed statements, as text."""

from dataclasses import dataclass
from textwrap import indent

from tests.properties.formulas import HELD_NAMES, TYPES, Vocabulary

DRAWS = {
    "prop": ["flip(<chance>)"] * 5 + ["<prop>"],
    "int": ["<dist>"] * 4
    + ["uniform(0..2)", "uniform(1..3)", "{<int>: 1/4, <int>: 0.75}", "{0: 1/2, 1: 1/2, <int>: 0}", "<int>"],
    "num": ["uniform([<literal>, <literal>, <num>])", "weighted({<num>: <positive>, <literal>: 1})"],
    "sym": ["uniform([<symbol>, <symbol>, <sym>])", '{"red": 1/3, <sym>: 2/3}'],
    "list": ["uniform([<list>, <list>])", "uniform(permutations([0, 1, 2]))"],
    "pairs": ["uniform([<pairs>, <pairs>])"],
    "map": ["uniform([<map>, <map>])"],
    "set": ["uniform(subsets({0, 1, 2}, <int> mod 3))", "uniform([<set>, <set>])"],
}
# Whether these are errors depends on the worlds that there are.
RISKY_DRAWS = [
    "bernoulli(<num>)",
    "uniform(<collection>)",
    "weighted({0: <int>, 1: <int>})",
    "{0: <chance>, 1: 1/2}",
]

IN_MODELS = ["draw", "announce", "weigh", "tell"] * 2 + [
    "let",
    "change",
    "redraw",
    "choose",
    "maximize",
    "define",
]
IN_MODELS += ["actual", "secretly", "disagree", "weigh_for", "remember", "loop", "branch", "repeat", "family"]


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
        when = self.when() if self.public.partial else ""
        return self.text(f"{name} ~ {self.words.pick(options)}{views}{when}"), self.declaring(name, kind)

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
        kinds = ["int", "int", "prop", "prop", "list", "numbers"] + ["agent"] * bool(self.words.agents)
        parameters = {each: self.words.pick(kinds) for each in HELD_NAMES[: self.words.pick([0, 1, 1, 2])]}
        families = self.words.families | {each: "int" for each in parameters if parameters[each] == "numbers"}
        body = self.lasting().but(held=self.words.held | parameters, families=families).make(kind, 2)
        head = f"{name}({', '.join(parameters)})" if parameters else name
        return f"def {head} = {body}", self.knowing(name, tuple(parameters.values()), kind)

    def knowing(self, name, parameters, kind):
        return self.words.but(functions=self.words.functions | {name: (parameters, kind)})

    def recurse(self):
        name, words = self.fresh("f"), self.lasting().holding("i", "int").holding("j", "int")
        steps = [("num", "#(i - 1, j + 1) + #(i - 2, <int>)"), ("num", "sum(#(k, j) for k in 0..i - 1)")]
        steps += [("prop", "#(i - 1, <int>) or <prop>")]
        if words.agents and words.modal and words.knowledge:
            steps += [("prop", "K_{<agent>}(#(i - 1, j))"), ("num", "E_{<agent>}(#(i - 1, <int>))")]
        kind, step = words.pick(steps)
        body = words.fill(f"if 0 < i < 4 then {step.replace('#', name)} else <{kind}>", 1)
        return f"def {name}(i, j) = {body}", self.knowing(name, ("int", "int"), kind)

    def grid(self):
        """A family with two indexes, one of whose members is missing."""
        name, table = self.fresh("e"), self.fresh("v")
        value = self.words.holding("i", "int").holding("j", "int").make("int", 1)
        lines = f"for i, j in [[1, 0], [0, 1], [0, 0], [1, 1]]:\n    let {name}[i, j] = {value}\n"
        read = self.words.pick([f"{name}[<int> mod 2, <int> mod 2]", f"{name}[0, 1] + sum({name})"])
        lines += self.words.fill(f"forget {name}[1, 1]\nlet {table} = {read}", 1)
        return lines, self.declaring(table, "int")

    def pick_agent(self):
        if self.words.agents:
            name = self.fresh("w")
            return self.text(f"{name} ~ uniform([<agent>, <agent>])"), self.declaring(name, "agent")

    def round_robin(self):
        inside = Writer(self.words.holding("who", "agent"), self.private)
        return f"for who in everyone:\n    {inside.text('tell who: <message>')}", self.words

    def leak(self):
        """An error if the narrator knows more than the agents."""
        return self.plain(
            self.words.pick(["tell <group>: P(<prop>)", "weigh 1 + Var(<int>)", "announce E(1) = 1"])
        )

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

    def maximize_by_def(self):
        """The option reaches the utility through a `def`, and is a symbol."""
        if self.words.agents:
            name, payoff = self.fresh("a"), self.fresh("f")
            template = (
                f"let {name} = <symbol>\ndef {payoff}(i) = <map>[{name}] * i\n"
                f'<agent> chooses {name} in ["red", "green", "blue"] maximizing {payoff}(<int>)'
            )
            return self.text(template), self.declaring(name, "sym")

    def model(self):
        name = self.fresh("g")
        parameters = {"i": "int"} | ({"j": self.words.pick(TYPES[:8])} if self.words.pick([0, 1]) else {})
        models = {each: kinds for each, kinds in self.words.functions.items() if each.startswith("g")}
        agents = self.words.pick([(), (), ("Me",), ("Me", "You")])
        words = self.words.but(
            variables={"n": "int"},
            held=parameters,
            families={},
            functions=models,
            agents=agents,
            partial=False,
        )
        helper, before = self.fresh("f"), ""
        if self.words.often(0.3):
            outside = words.but(held={"k": "int"}, agents=(), narrator=False)
            before = outside.fill(f"def {helper}(k) = <int>\n", 1)
            words = Writer(words).knowing(helper, ("int",), "int")
        lines, private = [f"agents {', '.join(agents)}"] * bool(agents), False
        for kind in ["draw", *self.words.random.choices(IN_MODELS, k=self.words.pick([0, 1, 2, 3, 4]))]:
            if made := getattr(Writer(words, private), kind)():
                lines.append(made[0])
                words, private = made[1], private or kind in ("actual", "secretly", "weigh_for")
            if self.words.often(0.2):
                test = words.but(variables={"n": "int"}, functions={}, families={}).make("prop", 1)
                lines.append(f"if {test}:\n    return {words.make('int', 1)}")
        if self.words.often(0.3):
            again = ", ".join([words.pick(["i - 1", "i - 1 - I(<prop>)"]), *list(parameters)[1:]])
            link = words.pick(["announce below <test> <int>", "weigh abs(below) + 1"])
            lines.append(
                Writer(words, private).text(f"if 0 < i < 4:\n    below ~ {name}({again})\n    {link}")
            )
        drawn = [each for each, kind in words.variables.items() if kind == "int"]
        lines.append(words.fill(f"return {words.pick([drawn[-1], drawn[-1] + ' + <int>', '<int>'])}", 1))
        text = f"{before}model {name}({', '.join(parameters)}):\n" + indent("\n".join(lines), "    ")
        return text, self.knowing(name, tuple(parameters.values()), "dist")

    def two_models(self):
        """Models that call each other, deeper than Python's stack is trusted with."""
        first, second, entry = self.fresh("g"), self.fresh("g"), self.fresh("g")
        words = Vocabulary(
            self.words.random, {"n": "int", "x": "int"}, {"i": "int"}, big=False, partial=False
        )
        template = f"""\
model {first}(i):
    x ~ uniform(0..2)
    if i > 0:
        y ~ {second}(i - 1 - {words.pick(["0", "x", "I(<prop>)"])})
        announce x = y or <prop>
    return x
model {second}(i):
    x ~ {first}(i - {words.pick("01")})
    return (x + <int>) mod 3
model {entry}(i):
    x ~ {first}(i mod 3 * 16)
    return x"""
        return words.but(modal=False).fill(template, 1), self.knowing(entry, ("int",), "dist")
