"""The answers of SMCDEL files, directly and through their translations."""

import json
from itertools import combinations
from pathlib import Path

import pytest

import pdel
from benchmarks import smcdel as large
from pdel.smcdel import check, translate
from tests.smcdel.random_files import random_file

RANDOM = Path(__file__).with_name("random.jsonl")
MINDGAMES = Path(__file__).parents[3] / "shared" / "smcdel" / "mindgames.jsonl"
HEAD = "VARS 1,2,3 LAW Top OBS a: 1 b: 2 "


def listed(path):
    return [(case["file"], case["answers"]) for case in map(json.loads, path.read_text("utf-8").splitlines())]


def translated_answers(text):
    def plain(answer):
        if answer.value is pdel.UNDEFINED:
            return []
        return answer.value if isinstance(answer.value, bool) else sorted(map(list, answer.value))

    return [plain(answer) for answer in pdel.Scenario(translate(text)).answers]


@pytest.mark.parametrize("engine", ["table", "diagram"])
def test_files_answered_by_smcdel(engine):
    for text, answers in listed(RANDOM):
        assert check(text, engine=engine) == answers, text


@pytest.mark.skipif(not MINDGAMES.exists(), reason="the MindGames data is not part of the project")
def test_mindgames():
    for text, answers in listed(MINDGAMES):
        assert check(text) == answers, text


@pytest.mark.parametrize(("engine", "seeds"), [("table", range(150)), ("diagram", range(150, 220))])
def test_random_files_against_brute_force(engine, seeds):
    for text, answers in map(random_file, seeds):
        assert check(text, engine=engine) == answers, text


def test_translations_run_and_give_the_same_answers():
    for text, answers in [*listed(RANDOM)[:30], *map(random_file, range(60))]:
        assert translated_answers(text) == answers, text


def test_a_translation_can_be_asked_for_probabilities():
    scenario = pdel.Scenario(translate("VARS 1,2 LAW 1 | 2 OBS a: 1"))
    assert scenario.value("P(p1)") * 3 == 2
    assert scenario.holds("p1 -> P_a(p2) = 1/2")


def test_agents_may_have_names_that_pdel_uses():
    for name in [
        "everyone",
        "narrator",
        "state",
        "atom",
        "holds",
        "flip",
        "count",
        "in",
        "p1",
        "P",
        "true",
        "agents",
    ]:
        text = f"VARS 1,2 LAW ONEOF(1,2) OBS {name}: 1 b: WHERE? [?! 2] {name} knows that 1 VALID? Kw b 1"
        assert check(text) == translated_answers(text) == [[[1]], False], name


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1 | 2 & 3", "(1 | 2) & 3"),
        ("1 -> 2 -> 3", "(1 -> 2) -> 3"),
        ("1 -> 2 iff 3 iff 1", "((1 -> 2) iff 3) iff 1"),
        ("a knows that 2 | 3", "(a knows that 2) | 3"),
        ("~ K a 2 | 1 -> 3", "~(K a ((2 | 1) -> 3))"),
        ("[! 1] 2 & 3", "([! 1] 2) & 3"),
        ("Exists 1 2 & 1", "2"),
        ("⟨! 1⟩ ¬2 ∧ ⊤ ∨ ⊥ → 3 ↔ 1", "<! 1> ~2 & Top | Bot -> 3 iff 1"),
        ("ONEOF(1, 1, 2)", "~1 & 2"),
    ],
)
def test_precedence_and_spellings(written, meant):
    first, second = check(f"{HEAD} WHERE? {written} WHERE? {meant}")
    assert first == second


def test_quantifiers_range_outside_the_law():
    assert check("VARS 1,2 LAW 1 OBS a: 1 VALID? Exists 1 ~1 VALID? Exists 1 K a Bot") == [True, True]


def test_a_law_without_states_makes_everything_valid():
    text = "VARS 1 LAW 1 & ~1 OBS a: 1 VALID? Bot WHERE? Top"
    assert check(text) == [True, []]
    with pytest.raises(pdel.PdelError, match="no state satisfies the LAW"):
        translate(text)


def test_files_as_people_save_them():
    text = "-- café\nVARS 1, -- first, 7\n 2\nLAW Top\nOBS a: 1\nWHERE? a knows that 1 -- 3\n"
    saved = ["\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.rstrip()]
    saved += [text.replace(" ", space) for space in ("\t", "\xa0", "  ", "\u200b ")]
    assert all(check(each) == [[[1], [1, 2]]] for each in saved)


def test_repeated_text_means_what_it_would_in_its_place():
    long = "(1 & Top & Top & Top & Top & Top & Top & Top & Top & Top & a knows whether 2)"
    other = long.replace("whether 2", "whether 1")
    queries = [long, long, f"[! 2 & 3] {long} & 2 & 3", f"AND{other} & {other} & ~2 & ~3"]
    text = " WHERE? ".join([HEAD, *queries])
    assert check(text) == translated_answers(text) == [[], [], [[1, 2, 3]], [[1]]]


@pytest.mark.parametrize("wrapper", ["(a,b) distknow whether ({})", "a,b comknow whether ({})", "[a ! {}] 1"])
def test_an_operand_that_is_needed_twice_does_not_double_the_work(wrapper):
    formula = "1 | ~1"
    for _ in range(60):
        formula = wrapper.format(formula)
    text = f"{HEAD} TRUE? {{1}} {formula}"
    assert len(translate(text)) < 20_000
    assert check(text) == [True]


def test_long_formulas():
    assert check(f"{HEAD} VALID? {' & '.join(['(1 | ~1)'] * 5000)}") == [True]
    assert check(f"{HEAD} VALID? {'[! 1]' * 900} {'(' * 900} K b 1 {')' * 900}") == [True]


@pytest.mark.parametrize("engine", ["table", "diagram"])
@pytest.mark.parametrize("before", ["", "[! 1 | 2]", "<! 2>", "~<! 2 -> 1>", "[a ?! 3]", "b knows that"])
def test_long_lists_agree_with_the_evaluators_own_connectives(before, engine):
    operands = ["1", "~3", "Bot", "a knows whether 2", "~ b knows whether 1", "a knows whether (1, 3)"]
    operands += ["a knows that 2", "~ b knows that ~1"]
    lists = [f"{name}({a}, {b})" for name in ("AND", "OR", "ONEOF") for a, b in combinations(operands, 2)]
    text = HEAD + "".join(f"WHERE? {before} {each} " for each in lists)
    assert check(text, engine=engine) == translated_answers(text)


def test_lists_of_literals():
    lists = ["AND(1,~2)", "AND( 1 , -- one\n ~02 )", "AND(1, ~ 2)", "AND(1, ~2 & Top)", "AND(Top, 1, ~2)"]
    assert check(" WHERE? ".join([HEAD, *lists])) == [[[1], [1, 3]]] * len(lists)
    assert check(f"{HEAD} VALID? a knows whether (1, ~1) VALID? a knows whether (1, ~2)") == [True, False]


@pytest.mark.parametrize("law", ["OR({evens}) & OR({odds})", "Top"])
def test_atoms_that_are_numbered_side_by_side_stay_so(law, monkeypatch):
    """In the order of first use, with the even atoms before the odd ones, this takes 2^30 nodes."""
    monkeypatch.setattr(pdel.limits, "nodes", 2**20)
    evens, odds = range(0, 60, 2), range(1, 60, 2)
    pairs = large.commas(f"({even} -> {even + 1})" for even in evens)
    text = large.file(
        range(60),
        law.format(evens=large.commas(evens), odds=large.commas(odds)),
        {"a": evens},
        f"VALID? [! a knows whether 0] [! AND({pairs})] (0 -> a knows that 1)",
    )
    assert check(text) == translated_answers(text) == [True]


def test_one_of_hundreds(monkeypatch):
    monkeypatch.setattr(pdel.limits, "nodes", 2**20)
    text = large.file(range(300), f"ONEOF({large.commas(range(300))})", {"a": [7]}, "WHERE? K a 7")
    assert check(text) == [[[7]]]


def test_a_poor_numbering_is_not_kept(monkeypatch):
    monkeypatch.setattr(pdel.limits, "nodes", 2**20)
    pairs = large.commas(f"({atom} iff {atom + 30})" for atom in range(30))
    assert check(large.file(range(60), f"AND({pairs})", {"a": [0]}, "VALID? Kw a 30")) == [True]


def test_spaces_too_large_to_list():
    assert check(large.muddy_children(40)) == [[[*range(1, 41)]]]
    assert check(large.drinking_logicians(60)) == [True]
    assert check(large.dining_cryptographers(5)) == [True]
    assert check(large.chain(60)) == [True]
