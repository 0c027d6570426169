"""Every engine agrees with the brute-force evaluator. Set PDEL_SEEDS=1000 for a longer search."""

import pytest

from tests.properties.comparing import ENGINES, report
from tests.properties.stories import BELIEFS, CHOICES, CORE, EVERYTHING, Story, made_total, seeds

MIXES = [CORE, CORE + BELIEFS * 2, CORE + CHOICES * 3, EVERYTHING]


def steps_of(seed):
    story = Story(seed, MIXES[seed % len(MIXES)])
    for _ in range(10):
        if story.grow():
            story.steps += [f"ask {story.query()}" for _ in range(2)]
    # Whatever the random queries missed: the joint distribution, and each agent's view of it.
    known = [name for name, kind in story.words.variables.items() if kind != "dist"]
    steps = [*story.steps, f"let state = [{', '.join(map(made_total, known))}]", "ask state"]
    for agent in story.words.agents:
        steps.append(f"ask values([state, (fix s = state: P_{{{agent}}}(state = s))])")
    return steps


@pytest.mark.parametrize("seed", seeds(24))
def test_answers_and_errors_agree(seed):
    steps = steps_of(seed)
    for engine in ENGINES:
        if difference := report(steps, engine):
            pytest.fail(f"on the {engine} engine:\n{difference}", pytrace=False)
