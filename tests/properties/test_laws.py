"""The theorems of the logic hold in random scenarios. These do not rest on the oracle's answers."""

import pytest

import pdel
from tests.properties.comparing import ENGINES
from tests.properties.stories import BELIEFS, CHOICES, CORE, EVERYTHING, Story, seeds

pytestmark = [pytest.mark.parametrize("engine", ENGINES), pytest.mark.parametrize("seed", seeds(2))]

COMMON_PRIOR = [kind for kind in CORE + CHOICES if kind != "actual"]

S5 = [
    "K_a(φ -> ψ) -> K_a(φ) -> K_a(ψ)",
    "K_a(φ) -> φ",
    "K_a(φ) -> K_a(K_a(φ))",
    "not K_a(φ) -> K_a(not K_a(φ))",
    "Kw_a(φ) <-> K_a(φ) or K_a(not φ)",
    "Kw_a(ξ) <-> (fix x = ξ: K_a(ξ = x))",
    "K_{a, b}(φ) <-> K_a(φ) and K_b(φ)",
    "K_a(φ) -> D_{a, b}(φ)",
    "D_{a, b}(φ) -> φ",
    "C_{a, b}(φ) <-> K_{a, b}(φ and C_{a, b}(φ))",
    "C_{a, b}(φ -> K_{a, b}(φ)) -> φ -> C_{a, b}(φ)",
]
KD45 = [
    "B_a(φ -> ψ) -> B_a(φ) -> B_a(ψ)",
    "B_a(φ) -> not B_a(not φ)",
    "B_a(φ) -> B_a(B_a(φ))",
    "not B_a(φ) -> B_a(not B_a(φ))",
    "K_a(φ) -> B_a(φ)",
    "B_a(φ) <-> P_a(φ) = 1",
    "C_{a, b}(φ) -> CB_{a, b}(φ)",
    "CB_{a, b}(φ) <-> B_{a, b}(φ and CB_{a, b}(φ))",
    "CB_{a, b}(φ, 2/3) -> CB_{a, b}(φ, 1/2) and P_a(CB_{a, b}(φ, 2/3)) >= 2/3",
]
PROBABILITY = [
    "0 <= P_a(φ) <= 1",
    "P_a(φ or ψ) = P_a(φ) + P_a(ψ) - P_a(φ, ψ)",
    "P_a(ψ) > 0 -> P_a(φ | ψ) * P_a(ψ) = P_a(φ, ψ)",
    "defined(P_a(φ | ψ)) <-> not K_a(not ψ)",
    "Kw_a(P_a(φ))",
    "E_a(I(φ)) = P_a(φ)",
    "E_a(E_a(ξ)) = mean(Dist_a(ξ))",
    "Var_a(ξ) = E_a(ξ^2) - E_a(ξ)^2",
]
REDUCTION = [
    "([!φ] X = 1) <-> (φ -> X = 1)",
    "([!φ] not ψ) <-> (φ -> not [!φ] ψ)",
    "([!φ] (ψ and χ)) <-> ([!φ] ψ) and ([!φ] χ)",
    "([!φ] K_a(ψ)) <-> (φ -> K_a(φ -> [!φ] ψ))",
    "([!φ] B_a(ψ)) <-> (φ -> B_a([!φ] ψ | φ))",
    "([!φ] [!ψ] χ) <-> [!φ and [!φ] ψ] χ",
    "φ -> ([!φ] P_a(ψ)) = P_a([!φ] ψ | φ)",
    "([tell a: ξ] P_a(ψ)) = (fix x = ξ: P_a([tell a: ξ] ψ | ξ = x))",
    "([tell a: ξ] P_b(ψ)) = P_b([tell a: ξ] ψ)",
]


def filled(law, story):
    """The law for two of the story's agents, with random formulas for its Greek letters."""
    first, second = story.words.random.sample(story.words.agents, 2)
    law = law.replace("_a(", "_{a}(").replace("_b(", "_{b}(")
    law = law.replace("{a", "{" + first).replace("b}", second + "}").replace("tell a", f"tell {first}")
    for letter, kind in {"φ": "prop", "ψ": "prop", "χ": "prop", "ξ": "num"}.items():
        if letter in law:
            law = law.replace(letter, f"({story.total(kind)})")
    return law


def check(laws, story, engine):
    scenario = pdel.Scenario(story.text, engine=engine)
    for law in laws:
        claim = filled(law, story)
        # `values` looks at every world, actual or not.
        assert scenario.value(f"values({claim})") == (True,), f"{law}\n\n{story.text}\nask {claim}"


def test_knowledge_is_s5(seed, engine):
    check(S5, Story(seed, EVERYTHING).grown(), engine)


def test_belief_is_kd45(seed, engine):
    check(KD45, Story(seed, CORE + BELIEFS * 3).grown(), engine)


def test_each_agent_obeys_the_probability_calculus(seed, engine):
    check(PROBABILITY, Story(seed, CORE + BELIEFS * 3).grown(), engine)


def test_reduction_axioms(seed, engine):
    check(REDUCTION, Story(seed, EVERYTHING).grown(), engine)


def test_with_a_common_prior_the_expected_posterior_is_the_prior(seed, engine):
    laws = [
        "E(P_a(φ)) = P(φ)",
        "E(E_a(E_b(ξ))) = E(ξ)",
        "Var(ξ) = E(Var_a(ξ)) + Var(E_a(ξ))",
        "B_a(φ) <-> K_a(φ)",
    ]
    check(laws, Story(seed, COMMON_PRIOR).grown(), engine)


def test_with_a_common_prior_nobody_agrees_to_disagree(seed, engine):
    story = Story(seed, COMMON_PRIOR).grown()
    scenario = pdel.Scenario(story.text, engine=engine)
    first, second = story.words.random.sample(story.words.agents, 2)
    scenario.run(
        f"""
        let event = {story.total("prop")}
        def mine = P_{{{first}}}(event)
        def yours = P_{{{second}}}(event)
        def common = fix p = mine: fix q = yours: C_{{{first}, {second}}}(mine = p, yours = q)
        assert common -> mine = yours
        # Trading posteriors makes them common knowledge, so the theorem is not met only vacuously.
        while P(common) < 1:
            tell {first}, {second}: mine, yours
        """
    )
    assert scenario.holds("mine = yours"), story.text


def test_a_secret_changes_no_belief_of_an_outsider(seed, engine):
    story = Story(seed, CORE + BELIEFS * 2, narrator=False).grown()
    insider, *outsiders = story.words.agents
    # Conditions and supposed announcements can reach the higher ranks, as K can.
    blind = {"knowledge": False, "conditions": False, "functions": {}}
    queries = [
        f"[P_{{{agent}}}({story.total('prop', 2, **blind)}), "
        f"B_{{{agent}}}({story.total('prop', 2, **blind)})]"
        for agent in outsiders
    ]
    scenario = pdel.Scenario(story.text, engine=engine)
    for at, query in enumerate(queries):
        scenario.run(f"let before{at} = {query}")
    secret = f"secretly {insider}:\n    tell {insider}: X\n    set X = X + 1 when {story.total('prop')}"
    scenario.run(secret)
    for at, query in enumerate(queries):
        assert scenario.value(f"values({query} = before{at})") == (True,), (
            f"{story.text}\n{secret}\nask {query}"
        )


def test_forgetting_a_name_changes_no_other_answer(seed, engine):
    story = Story(seed, [kind for kind in EVERYTHING if kind not in ("forget", "define")]).grown()
    others = {name: kind for name, kind in story.words.variables.items() if name != "X"}
    queries = [story.formula(kind, 2, variables=others) for kind in ["prop", "num"] * 3]
    scenario = pdel.Scenario(story.text, engine=engine)
    before = [scenario.distribution(query) for query in queries]
    scenario.run("forget X")
    assert [scenario.distribution(query) for query in queries] == before, story.text
