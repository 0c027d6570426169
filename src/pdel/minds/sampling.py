"""Approximate inference. Both samplers take their picks from a source, so they are programs too."""

from __future__ import annotations

from typing import Any

from pdel.minds.misuse import check_count, check_program
from pdel.minds.odds import Odds, of_pick
from pdel.minds.plain import is_plain
from pdel.minds.runs import FAILED, Run, too_deep
from pdel.minds.sources import Kind, Program, Source, check_source, innermost, running
from pdel.minds.tree import Open, Walk, branches_of
from pdel.minds.weights import ONE, Weight, credit, publish_table
from pdel.values.distribution import Distribution
from pdel.values.limits import limits

_RARE = 1e-4  # a step that fewer samples than this share reach is not worth its memory


def rejection_reify(random: Source, program: Program[Any], samples: int) -> Distribution[Any]:
    """Run the program `samples` times. Each run that does not fail gives its value the weight 1/samples.

    A draw whose weights do not sum to 1 multiplies that by their total, which keeps the table unbiased.
    """
    _check(random, program, samples)
    level = innermost()
    weight = share = ONE / int(samples)

    def choose(kind: Kind, key: Any, odds: Odds) -> int:
        nonlocal weight
        weight *= odds.total
        token = running.set(level)
        try:
            return random._decide(of_pick, odds.normalised())
        finally:
            running.reset(token)

    table: dict[Any, Weight] = {}
    for _ in range(samples):
        weight = share
        value = Run([], choose)._execute(program)
        if value is not FAILED:
            credit(table, value, weight)
    return publish_table(table)


class _Step:
    """One look ahead: the values that it finished, and the survivors to pick from.

    The running weight depends only on the picks that lead here, so a step can be kept and used again.
    """

    __slots__ = ("finished", "following", "odds", "survivors", "total")

    def __init__(self, walk: Walk, branches: Open) -> None:
        self.survivors = walk.force(branches)
        self.finished, walk.finished = walk.finished, {}
        odds = Odds([weight for _, weight in self.survivors])
        self.odds, self.total = odds.normalised(), odds.total
        self.following: dict[int, _Step] = {}


def sample_reify(random: Source, program: Program[Any], samples: int, depth: int = 0) -> Distribution[Any]:
    """Importance sampling with look-ahead, from the tree explored to `depth`.

    Each sample forces every open branch one step, credits the finished values, drops the failures, picks
    a survivor by weight, multiplies its running weight by the survivors' total, and goes on from there.
    Sampled weight is divided by `samples`; what is found before the first pick counts in full.
    """
    _check(random, program, samples)
    check_count("depth", depth, 0)
    walk = Walk(program)
    # An enclosing program is re-run for each of our picks. Its trace carries our steps from run to run.
    outer = innermost()
    kept: list[_Step] = []
    if outer is not None and outer is random:
        kept = outer._note("sample_reify", (getattr(program, "__code__", None), samples, depth))
    nested = outer is random

    def reusable(step: _Step) -> bool:
        return walk.closed and (not nested or (walk.plain and all(map(is_plain, step.finished))))

    if kept:
        root = kept[0]
    else:
        root = _Step(walk, walk.explore([([], ONE)], depth + 1))  # one level more, for `reify` itself
        if reusable(root):
            kept.append(root)

    table = dict(root.finished)
    rare = max(_RARE, 1 / samples)
    for _ in range(samples if root.survivors else 0):
        step, chance, picks = root, 1.0, 0
        while step.survivors:
            picks += 1
            index = random._decide(of_pick, step.odds) if step.odds.size > 1 else 0
            fork, weight = step.survivors[index]
            if not nested:
                chance *= float(weight / step.total)
            following = step.following.get(index)
            if following is None:
                if picks > limits.choices:
                    raise too_deep()
                running_weight = step.total / int(samples) if step is root else step.total
                following = _Step(walk, branches_of([(fork, running_weight)]))
                if chance >= rare and reusable(following):
                    step.following[index] = following
            step = following
            for value, weight in step.finished.items():
                credit(table, value, weight)
    return publish_table(table)


def _check(random: Source, program: Program[Any], samples: int) -> None:
    check_source(random)
    check_program(program)
    check_count("samples", samples, 1)
