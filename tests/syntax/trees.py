"""Random syntax trees of every shape, whether or not their types make sense."""

from gmpy2 import mpq

from pdel.syntax import expressions as ex
from pdel.syntax import statements as st
from pdel.syntax.words import FUNCTIONS

# Keywords that are not reserved and modal operators without a bracket are ordinary names.
NAMES = (
    "x",
    "X",
    "φ",
    "P",
    "E",
    "B_1",
    "K_A",
    "E_A",
    "model",
    "actual",
    "only",
    "when",
    "mod",
    "fix",
    "count",
)
SYMBOLS = ("box", "", "a b", 'say "hi"', "it's", "\\n", "\n\r\t\0", "#", "“é”", "<script>", "50%_x")
NUMBERS = (0, 1, 7, 10**30, mpq(11, 20), mpq(1, 10**25))
TESTS = ("=", "!=", "<", "<=", ">", ">=", "~=", "in", "not in")


class Trees:
    def __init__(self, random, names=NAMES, functions=("f", "K", "B_1", *FUNCTIONS)):
        self.random = random
        self.names = names
        self.functions = functions

    def name(self):
        return self.random.choice(self.names)

    def binders(self, least=1):
        return tuple(self.random.sample(self.names, self.random.randint(least, 2)))

    def some(self, make, least=1, most=2):
        return tuple(make() for _ in range(self.random.randint(least, most)))

    def maybe(self, make):
        return make() if self.random.random() < 0.4 else None

    def leaf(self):
        pick = self.random.choice
        leaves = [ex.Number(pick(NUMBERS)), ex.Symbol(pick(SYMBOLS)), ex.Truth(pick([True, False]))]
        return pick([*leaves, *(ex.Name(self.name()) for _ in range(4))])

    def expression(self, depth):
        if depth == 0 or self.random.random() < 0.25:
            return self.leaf()
        pick, some, maybe = self.random.choice, self.some, self.maybe

        def e():
            return self.expression(depth - 1)

        def chain(node, operators):
            operands = some(e, 2, 3)
            return node(operands, tuple(pick(operators) for _ in operands[1:]))

        def clauses():
            return some(lambda: ex.ForClause(self.binders(), e(), some(e, 0, 1)))

        shapes = [
            lambda: chain(ex.Arithmetic, ("+", "-")),
            lambda: chain(ex.Arithmetic, ("*", "/", "//", "mod")),
            lambda: chain(ex.Comparison, TESTS),
            lambda: ex.Connective(pick(["and", "or", "xor", "iff"]), some(e, 2, 3)),
            lambda: ex.Connective("implies", (e(), e())),
            lambda: pick([ex.Not, ex.Negative])(e()),
            lambda: pick([ex.Power, ex.Range, ex.AfterAnnouncement])(e(), e()),
            lambda: pick([ex.ListOf, ex.SetOf])(some(e, 0)),
            lambda: ex.MapOf(*zip(*some(lambda: (e(), e())), strict=True)),
            lambda: ex.Comprehension(pick(["list", "set"]), e(), clauses()),
            lambda: ex.Comprehension("map", e(), clauses(), e()),
            lambda: ex.Index(e(), some(e)),
            lambda: ex.Call(pick(self.functions), some(e, 0)),
            lambda: ex.Statistic(pick(["P", "H", "Dist"]), maybe(e), some(e), some(e, 0)),
            lambda: ex.Statistic(pick(["E", "Var"]), maybe(e), (e(),), some(e, 0)),
            lambda: ex.Attitude(pick(["K", "Kw", "C", "D"]), some(e), some(e)),
            lambda: ex.Attitude("B", some(e), some(e), some(e, 0)),
            lambda: ex.Attitude("CB", some(e), (e(),), (), maybe(e)),
            lambda: ex.Conditional(e(), e(), e()),
            lambda: ex.Fix(self.name(), e(), e()),
            lambda: ex.AfterTell(some(e), some(e), maybe(e), e()),
        ]
        return pick(shapes)()

    def statement(self, depth, height=2):
        pick, some, maybe = self.random.choice, self.some, self.maybe

        def e():
            return self.expression(height)

        def target():
            name = self.name()
            return st.Target(name, () if name.startswith("E_") else some(e, 0, 1))

        def agent():
            return pick([ex.Name(self.name()), ex.Index(ex.Name(self.name()), (e(),))])

        def block():
            return some(lambda: self.statement(depth - 1, height), 1, 3)

        def param():
            low, high = maybe(lambda: ex.Number(0)), maybe(lambda: ex.Negative(e()))
            return st.Param(self.name(), low, high, bool(low and pick([0, 1])), bool(high and pick([0, 1])))

        simple = [
            lambda: pick([st.Agents, st.Forget])(some(target)),
            lambda: st.Draw(target(), e(), some(lambda: st.Opinion(some(e), e()), 0), maybe(e)),
            lambda: st.Let(target(), e()),
            lambda: st.Def(pick(self.functions), self.binders(0), e()),
            lambda: st.Set(*zip(*some(lambda: (target(), e())), strict=True), maybe(e)),
            lambda: st.Tell(some(e), some(e), maybe(e)),
            lambda: pick([st.Announce, st.Actual])(some(e)),
            lambda: st.Weigh(e(), some(e, 0), pick([True, False])),
            lambda: st.Choose(agent(), target(), e(), maybe(e)),
            lambda: st.Maximize(agent(), target(), e(), e(), maybe(e)),
            lambda: st.Remember(some(agent), some(e, 0)),
            lambda: pick([st.Return, st.Ask, st.Assert])(e()),
            param,
        ]
        compound = [
            lambda: st.Secretly(some(e, 0), block()),
            lambda: st.For(self.binders(), e(), block()),
            lambda: st.While(e(), block()),
            lambda: st.If(e(), block(), maybe(block) or ()),
            lambda: st.Model(pick(self.functions), self.binders(0), block()),
        ]
        return pick(simple + compound * (depth > 0))()
