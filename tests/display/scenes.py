"""Scenarios that several of these tests draw."""

from pathlib import Path

import pdel
from tests.properties.stories import BELIEFS, CORE, EVERYTHING, Story

ROOT = Path(__file__).parents[2]
ENGINES = ["table", "diagram"]
FIGURE_2 = "P_A(P_B(X=0)<1/3 | X+1>3) > 1/2"
SYMBOLS = ["<script>", "a & b", "50%_x", "=1+1", "</script><!--", "]]>&lt;", "$x^2#{~}", "é α 囚"]
AWKWARD = f"""
agents A_1, β
word ~ uniform([{", ".join(f'"{symbol}"' for symbol in SYMBOLS)}, "\\\\N \\" \\u0007"])
tell A_1: word = "<script>"  # </script><script>document.title = "run"</script>
ask word
"""
MUDDY = """
let n = 3
agents child[1..n]
for i in 1..n: muddy[i] ~ flip(1/2)
for i in 1..n: tell child[i]: [muddy[j] for j in 1..n if j != i]
actual all(muddy)
"""


def example(name, before=None, **options):
    """One of the examples, cut off where the text `before` first stands."""
    text = (ROOT / "examples" / f"{name}.pdel").read_text(encoding="utf-8")
    return pdel.Scenario(text[: text.index(before)] if before else text, **options)


def story(seed):
    return Story(seed, [CORE, CORE + BELIEFS * 2, EVERYTHING][seed % 3]).grown(7)
