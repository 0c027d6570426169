import json
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import pytest

from pdel.planning import Belief, best_joint_policy, best_response, load, load_machines, parse
from pdel.values.errors import LimitExceeded, PdelError
from tests.planning.oracle import EXAMPLES, SHARED

HEAD = "discount: 1 values: reward states: a b c actions: go R observations: x y\n"
VALID = HEAD + "T: * identity\nO: * uniform\n"
TEAM = (EXAMPLES / "team-tiger.dpomdp").read_text()
HALF, THIRD = Fraction(1, 2), Fraction(1, 3)

shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the public problem files are not here")


def steps(problem, states):
    return {key: problem.outcomes(*key) for key in product(states, product(*problem.actions))}


@shared
def test_public_values():
    for entry in json.loads((SHARED / "values.json").read_text())["problems"]:
        problem = load(SHARED / entry["file"])
        for horizon, value in entry["values"].items():
            plan = best_joint_policy(problem, int(horizon), discount=entry["discount"]).plan
            assert plan.value == Fraction(value), (entry["file"], horizon)


@shared
def test_public_files_load_or_name_their_bad_row():
    faults = {"paint.POMDP": "row `O: paint : TERM` sums to 2", "example.dpomdp": "row `T: 1 2`"}
    for path in [*SHARED.glob("*.POMDP"), *SHARED.glob("*.dpomdp")]:
        if path.name in faults:
            with pytest.raises(PdelError, match=faults[path.name]):
                load(path)
        else:
            assert load(path).start.total() == 1


@shared
def test_best_response_on_the_public_dec_tiger():
    belief = Belief(load(SHARED / "dectiger.dpomdp"), [load_machines(EXAMPLES / "careful.json")])
    assert best_response(belief, 3).value == Fraction("5.1908125")


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("", dict.fromkeys("abc", THIRD)),
        ("start: uniform", dict.fromkeys("abc", THIRD)),
        ("start: 0.333333 0.333333 0.333333", dict.fromkeys("abc", THIRD)),
        ("start: 0.33333 0.33333 0.33333", dict.fromkeys("abc", THIRD)),
        ("start: b", {"b": 1}),
        ("start: 2", {"c": 1}),
        ("start:\n.5 # a\n0 5e-1", {"a": HALF, "c": HALF}),
        ("start include: a 2", {"a": HALF, "c": HALF}),
        ("start exclude : a", {"b": HALF, "c": HALF}),
    ],
)
def test_start(line, start):
    assert parse(VALID.replace("\n", f"\n{line}\n", 1)).start == start


def test_a_cell_changes_only_its_own_row_of_those_that_a_star_wrote():
    problem = parse(
        VALID + "start: c T: R reset T: R : a : c 0 T: R : a : b 1 T: go : a : a 0 T: go : a : c 1"
    )
    after = {(s, a): next(iter(problem.step(s, (a,))))[0] for s in "abc" for a in ("go", "R")}
    assert list(after.values()) == list("cbbccc") and problem.start == {"c": 1}


def test_reset_identity_and_costs():
    problem = parse(VALID.replace("reward", "cost") + "start: c T: R : a reset R: * : * : * : * +20")
    assert problem.step("a", ("R",)) == {("c", ("x",), -20): HALF, ("c", ("y",), -20): HALF}
    assert problem.step("b", ("R",)) == {("b", ("x",), -20): HALF, ("b", ("y",), -20): HALF}


@pytest.mark.parametrize("team", [False, True])
@pytest.mark.parametrize("seed", range(15))
def test_later_entries_overwrite_as_in_full_tables(seed, team):
    random = Random(seed)
    states = [("s",), ("t",)]
    actions, seen = (list(product(names, repeat=1 + team)) for names in ("ab", "xy"))
    axes = {
        "T": [actions, states, states],
        "O": [actions, states, seen],
        "R": [actions, states, states, seen],
    }
    tables = {name: dict.fromkeys(product(*axes[name]), Fraction(1, len(axes[name][-1]))) for name in "TO"}
    tables["R"] = dict.fromkeys(product(*axes["R"]), 0)
    lines = ["agents: 2"] * team + ["discount: 1", "states: s t", "actions:", *["a b"] * (1 + team)]
    lines += ["observations:", *["x y"] * (1 + team)] + [f"{name}: * {':' * team} uniform" for name in "TO"]

    def field(axis):
        value, style = random.choice(axis), random.random()
        words = [word if random.random() < 0.7 else "*" for word in value]
        matches = [v for v in axis if all(w in ("*", part) for w, part in zip(words, v, strict=True))]
        return (str(axis.index(value)), [value]) if style < 0.3 else (" ".join(words), matches)

    def write(name, fields, numbers):
        lines.append(
            f"{name}: {' : '.join(text for text, _ in fields)} {':' * team}\n{' '.join(map(str, numbers))}"
        )
        for head in product(*(matches for _, matches in fields)):
            for tail, number in zip(product(*axes[name][len(fields) :]), numbers, strict=True):
                tables[name][head + tail] = number

    for name in random.choices("TOR", k=12):
        fields = [field(axis) for axis in axes[name][: -random.randint(1, 2)]]
        count, width = len(list(product(*axes[name][len(fields) :]))), len(axes[name][-1])
        whole_row = count == width and random.random() < 0.5
        if name == "R" and whole_row:
            write(name, [*fields, field(seen)], [random.randint(-9, 9)])
        elif name == "R":
            write(name, fields, random.choices(range(-9, 9), k=count))
        elif whole_row:
            write(name, [*fields, ("*", axes[name][-1])], [0])
            write(name, [*fields, ("1", [axes[name][-1][1]])], [1])
        else:
            row = [Fraction(1, 4), Fraction(3, 4), 0, 0][:width]
            write(name, fields, [p for _ in range(count // width) for p in random.sample(row, width)])

    problem = parse("\n".join(lines))
    for s, a in product(states, actions):
        cells = {(t, o): tables["T"][a, s, t] * tables["O"][a, t, o] for t, o in product(states, seen)}
        assert problem.step(s[0], a) == {
            (t[0], o, tables["R"][a, s, t, o]): p for (t, o), p in cells.items() if p
        }


@pytest.mark.parametrize("name", ["tiger.POMDP", "team-tiger.dpomdp"])
def test_files_as_people_save_them(name, tmp_path):
    text = (EXAMPLES / name).read_text()
    expected = steps(load(EXAMPLES / name), ["left", "right"])
    for saved in [
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n", "\r").rstrip(),
        text.replace(" ", "\t").replace("\n", " \n\n  "),
        text.replace(" ", "\xa0").replace("-100", "−100"),
        text.replace(":", " : ").replace("\n", " # note: T: 1\n"),
    ]:
        (tmp_path / "saved.txt").write_bytes(saved.encode())
        assert steps(load(tmp_path / "saved.txt"), ["left", "right"]) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID + "T: go : b\n0.5 0.49998 0", r":5:1: error: the row `T: go : b` sums to 0.99998, not 1"),
        (VALID + "O: R\n1 0\n1 1\n0 1", r":6:1: error: the row `O: R : b` sums to 2"),
        (VALID + "T: go : b 1.5 -0.5 0", "-0.5 is negative"),
        (VALID + "T: go : b 0.5 0.5", "takes 3 number.*2 are given"),
        (VALID + "T: go : b 0,5 0,5 0", "decimals with a point"),
        (VALID + "T: go : b 0.5.5 0", "`0.5.5` does not belong"),
        (VALID + "T: goo identity", "did you mean `go`"),
        (VALID + "T: go : 3 uniform", "3 is not the index of a state"),
        (VALID + "T: go : " + "9" * 5000 + " uniform", "not the index of a state"),
        (VALID + "O: go identity", "only stands for a square matrix"),
        (VALID + "O: go : a reset", "only stands for a row or a matrix of T"),
        (VALID + "R: go : a uniform", "write the numbers out"),
        (VALID + "R: go 1", "cannot have 1 field"),
        (VALID + "R: * : * : * : * 1/0", "`1/0` is not a number"),
        (VALID + "R: * : * :", "ends too soon"),
        (VALID + "start: 0.2 0.2 0.2", "`start:` sums to 0.6"),
        (VALID + "start exclude: a b c", "every state is excluded"),
        (VALID + "states: 2", "declared on line 1"),
        (VALID + "Start: a", "did you mean `start`"),
        (VALID.replace("reward", "costs"), "did you mean `cost`"),
        (VALID.replace("a b c", "a b a"), "`a` is listed twice"),
        (VALID.replace("discount: 1", "discount: 95"), "not between 0 and 1"),
        (HEAD + "T: * identity", "never gives the row `O: go : a`"),
        ("", "has no `discount:`"),
        ("\x00\x01", r"'\\x00\\x01' does not belong"),
        (TEAM.replace("ann bob", "3"), "2 line.* of actions for 3 agent"),
        (TEAM + "T: listen : identity", "takes 2 word"),
        (TEAM + "R: * : * : * : * 5\n", "(?s)line ends too soon.*a colon also comes before"),
    ],
    ids=lambda value: repr(value[-25:]),
)
def test_faults_are_named(text, message):
    with pytest.raises(PdelError, match=message):
        parse(text)


@pytest.mark.parametrize(
    "text",
    [
        VALID.replace("a b c", "1000000000000"),
        VALID.replace("a b c", "10000").replace("go R", "10000"),
        VALID + "R: * : * : * : * 1e999999999",
        VALID.replace("a b c", "1000").replace("go R", "1000") + "T: * identity\n" * 100,
        VALID.replace("a b c", "2000").replace("x y", "100000"),
        VALID.replace("a b c", "2000").replace("identity", "uniform"),
    ],
    ids=range(6),
)
def test_huge_requests_are_refused(text):
    with pytest.raises(LimitExceeded):
        parse(text)


@pytest.mark.parametrize("name", ["tiger.POMDP", "meeting.dpomdp"])
def test_damaged_files_give_only_pdel_errors(name):
    random, solved = Random(0), 0
    words = (EXAMPLES / name).read_text().split("\n\n", 1)[1].replace("\n", " \n ").split(" ")
    for _ in range(300):
        damaged = list(words)
        damaged[random.randrange(len(words))] = random.choice([*words, "", "-1", "7", "reset"])
        with suppress(PdelError):
            solved += bool(best_joint_policy(parse(" ".join(damaged), name), 1).plan.q)
    assert 0 < solved < 300


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"nodes": {"a": {"action": "x"},}}', r":1:3\d: error: this is not JSON"),
        ('{"nodes": {"a": {"action": "x"}, "b": {"action": "x"}}}', "has no `start`"),
        ('{"nodes": {"a": {"action": "x"}, "a": {"action": "y"}}}', "`a` comes twice"),
        ('{"nodes": {"a": {"action": "x", "nxt": {}}}}', "did you mean `next`"),
        ('{"nodes": {"a": {"action": "x", "next": {"*": []}}}}', "does not lead to a node"),
        ('{"nodes": {"a": {"action": {"x": null}}}}', "is not a number"),
        ('{"nodes": {"a": {"action": ["x"]}}}', "wrong type"),
        ('[{"weight": -1, "nodes": {"a": {"action": "x"}}}]', "negative weight"),
        ("[3]", "not a JSON object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_faults_in_machines_are_named(text, message, tmp_path):
    (tmp_path / "m.json").write_text(text)
    with pytest.raises(PdelError, match=message):
        load_machines(tmp_path / "m.json")
