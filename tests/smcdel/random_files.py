"""Random SMCDEL files, with answers found by going through the valuations one by one.

A formula is its text and a function `holds(model, state)`. A state is the set of true atoms; it may
lie outside the law, where quantifiers lead. An announcement of whether adds an atom, as in SMCDEL.
"""

import random
from functools import cache
from itertools import combinations
from typing import NamedTuple

AGENTS = ["alice", "B", "p1", "if"]
LOOSE, JUNCTION, UNARY = range(3)


class Model(NamedTuple):
    states: frozenset
    observed: tuple  # a set of atoms for each of AGENTS


class Formula(NamedTuple):
    text: str
    holds: object
    level: int = UNARY
    open_ended: bool = False  # it would swallow whatever follows

    def operand(self, level, last=True):
        """The formula with no more brackets than it needs there."""
        bare = self.level >= level and (last or not self.open_ended)
        return self if bare else Formula(f"({self.text})", self.holds)


def subsets(atoms):
    return [frozenset(some) for size in range(len(atoms) + 1) for some in combinations(atoms, size)]


def commas(members):
    return ",".join(map(str, members))


def cell(model, state, atoms):
    return {other for other in model.states if other & atoms == state & atoms}


def considered(model, state, verb, group):
    views = [model.observed[AGENTS.index(agent)] for agent in group]
    if verb != "comknow":
        return cell(model, state, frozenset().union(*views))
    linked = {state}
    while more := {other for s in linked for view in views for other in cell(model, s, view)} - linked:
        linked |= more
    return linked


@cache
def updated(model, holds, group, signal):
    if signal is None:
        return model._replace(states=frozenset(s for s in model.states if holds(model, s)))
    return Model(
        frozenset(s | {signal} if holds(model, s) else s for s in model.states),
        tuple(
            view | {signal} if a in group else view for a, view in zip(AGENTS, model.observed, strict=True)
        ),
    )


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.atoms = self.rng.sample([0, 1, 2, 3, 10], self.rng.randint(1, 4))
        self.written = []

    def some(self, members):
        return self.rng.sample(members, self.rng.randint(1, len(members)))

    def formula(self, depth, modal=True):
        rng = self.rng
        if modal and self.written and rng.random() < 0.1:
            again = rng.choice(self.written)
            return Formula(f"({again.text})", again.holds)
        if depth <= 0:
            atom = rng.choice([*self.atoms * 4, "Top", "Bot"])
            return Formula(str(atom), lambda m, s: atom == "Top" or atom in s)
        kinds = [self.negation, self.binary, self.binary, self.listed, self.quantified]
        kinds += [self.attitude, self.attitude, self.prefix, self.announcement, self.announcement] * modal
        made = rng.choice(kinds)(lambda: self.formula(depth - rng.randint(1, 2), modal))
        made = made._replace(holds=cache(made.holds))
        self.written += [made] * (len(made.text) < 200)
        return made

    def negation(self, part):
        f = part().operand(UNARY)
        return f._replace(
            text=self.rng.choice(["~", "¬", "not ", "Not "]) + f.text, holds=lambda m, s: not f.holds(m, s)
        )

    def binary(self, part):
        sign, level, table = self.rng.choice(
            [("&", JUNCTION, "0001"), ("|", JUNCTION, "0111"), ("->", LOOSE, "1101"), ("iff", LOOSE, "1001")]
        )
        f, g = part().operand(level, last=False), part().operand(level + 1)
        text = f"{f.text} {sign} {g.text}"
        return Formula(
            text, lambda m, s: table[2 * f.holds(m, s) + g.holds(m, s)] == "1", level, g.open_ended
        )

    def listed(self, part):
        parts = [part() for _ in range(self.rng.randint(1, 3))]
        word, counts = self.rng.choice(
            [("AND", [len(parts)]), ("OR", [1, 2, 3]), ("XOR", [1, 3]), ("ONEOF", [1])]
        )
        text = f"{word}({commas(f.text for f in parts)})"
        return Formula(text, lambda m, s: sum(f.holds(m, s) for f in parts) in counts)

    def quantified(self, part):
        f, atoms = part(), self.some(self.atoms)
        word, judge = self.rng.choice([("Forall", all), ("Exists", any)])

        def holds(m, s):
            return judge(f.holds(m, s - set(atoms) | true) for true in subsets(atoms))

        return Formula(f"{word} {commas(atoms)} {f.text}", holds, open_ended=True)

    @staticmethod
    def knowing(verb, group, whether, parts):
        def holds(m, s):
            found = [{f.holds(m, other) for other in considered(m, s, verb, group)} for f in parts]
            return all(len(values) < 2 if whether else False not in values for values in found)

        return holds

    def attitude(self, part):
        verb, mood = self.rng.choice(["knows", "comknow", "distknow"]), self.rng.choice(["that", "whether"])
        group = self.some(AGENTS)[: 1 if verb == "knows" else 3]
        subject = commas(group) if verb == "knows" or self.rng.random() < 0.5 else f"({commas(group)})"
        if (verb, mood) == ("knows", "whether") and self.rng.random() < 0.4:
            parts = [part(), part()]
            text = f"{subject} knows whether ({commas(f.text for f in parts)})"
            return Formula(text, self.knowing(verb, group, True, parts))
        f = part().operand(UNARY)
        return f._replace(
            text=f"{subject} {verb} {mood} {f.text}", holds=self.knowing(verb, group, mood == "whether", [f])
        )

    def prefix(self, part):
        f, word, agent = part(), self.rng.choice(["K", "Kw"]), self.rng.choice(AGENTS)
        return Formula(
            f"{word} {agent} {f.text}", self.knowing("knows", [agent], word == "Kw", [f]), open_ended=True
        )

    def announcement(self, part):
        f, g = part(), part().operand(UNARY)
        group = self.rng.choice([[], self.some(AGENTS)])
        (left, right), whether = self.rng.choice(["[]", "<>"]), self.rng.choice(["", "?"])

        def holds(m, s):
            true = f.holds(m, s)
            if not true and not whether:
                return left == "["
            if not group and not whether:
                return g.holds(updated(m, f.holds, (), None), s)
            signal = -1 - len({atom for view in m.observed for atom in view if atom < 0})
            return g.holds(updated(m, f.holds, tuple(group or AGENTS), signal), s | {signal} if true else s)

        return g._replace(text=f"{left}{commas(group)} {whether}! {f.text} {right} {g.text}", holds=holds)


def random_file(seed):
    """The text of a file that has a state, and its answers."""
    writer = Writer(seed)
    states = []
    while not states:
        law = writer.formula(2, modal=False)
        states = [s for s in subsets(writer.atoms) if law.holds(None, s)]
    model = Model(frozenset(states), tuple(frozenset(writer.some(writer.atoms)) for _ in AGENTS))
    where, valid, true = (writer.formula(4) for _ in range(3))
    state = writer.rng.choice(states)
    lines = [
        f"VARS {commas(writer.atoms)}\nLAW {law.text}\nOBS",
        *(f"{agent}: {commas(view)}" for agent, view in zip(AGENTS, model.observed, strict=True)),
        f"WHERE? {where.text}\nVALID? {valid.text}\nTRUE? {{{commas(state)}}} {true.text}",
    ]
    answers = [
        sorted(sorted(s) for s in states if where.holds(model, s)),
        all(valid.holds(model, s) for s in states),
        true.holds(model, state),
    ]
    return "\n".join(lines) + "\n", answers
