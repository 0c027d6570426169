"""Minds as programs: bounded reasoners nested to any depth, after Shan and Kiselyov.

A program is a Python function of a source of randomness. Inference takes its own picks from such a
source, so a reasoner is a program too, and one can ask exactly what a sloppy one will conclude.
"""

from pdel.minds.exact import exact_reify
from pdel.minds.memoise import Memo, memo
from pdel.minds.sampling import rejection_reify, sample_reify
from pdel.minds.sources import Failed, Random, Source
from pdel.minds.tables import at_least, collate
from pdel.minds.tree import Branch, Tree, explore, reify
from pdel.values.distribution import Distribution

__all__ = [
    "Branch",
    "Distribution",
    "Failed",
    "Memo",
    "Random",
    "Source",
    "Tree",
    "at_least",
    "collate",
    "exact_reify",
    "explore",
    "memo",
    "reify",
    "rejection_reify",
    "sample_reify",
]
