"""The lazy tree of a program's traces."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

from pdel.minds.misuse import brief, check_count, check_program, misuse
from pdel.minds.runs import FAILED, Fork, Run, Trace, too_deep, too_many
from pdel.minds.sources import Program
from pdel.minds.weights import ONE, Weight, credit, publish, publish_table, read_weight
from pdel.values.distribution import Distribution
from pdel.values.limits import limits

Open: TypeAlias = list[tuple[Trace, Weight]]
Suspended: TypeAlias = list[tuple[Fork, Weight]]


class Walk:
    """Forces the branches of one program, and gathers the values that finish."""

    __slots__ = ("closed", "finished", "plain", "program")

    def __init__(self, program: Program[Any]) -> None:
        self.program = program
        self.finished: dict[Any, Weight] = {}
        self.closed = self.plain = True  # as for `Run`, of all the runs so far

    def force(self, branches: Open) -> Suspended:
        """Run each branch up to its next choice. Credit the finished values, and drop the failures."""
        survivors = []
        for trace, weight in branches:
            run = Run(trace)
            outcome = run._execute(self.program)
            if type(outcome) is Fork:
                survivors.append((outcome, weight))
            elif outcome is not FAILED:
                credit(self.finished, outcome, weight)
            if not run._closed:
                self.closed = False
            if not run._plain:
                self.plain = False
        return survivors

    def explore(self, branches: Open, depth: int | None) -> Open:
        level = 0
        while branches and (depth is None or level <= depth):
            if level > limits.choices:
                raise too_deep()
            branches = branches_of(self.force(branches))
            level += 1
        return branches


def branches_of(forks: Suspended) -> Open:
    if sum([fork.odds.size for fork, _ in forks]) > limits.branches:
        raise too_many("branches")
    return [
        (fork.taking(index), weight * share) for fork, weight in forks for index, share in fork.odds.options()
    ]


class Branch:
    """An option that has been chosen and not yet run."""

    __slots__ = ("_program", "_trace", "_weight")

    def __init__(self, program: Program[Any], trace: Trace, weight: Weight) -> None:
        self._program, self._trace, self._weight = program, trace, weight

    def __repr__(self) -> str:
        return f"Branch(weight={self.weight!r})"

    @property
    def weight(self) -> Any:
        """The product of the weights of all the choices from the root to here."""
        return publish(self._weight)

    def force(self) -> Tree:
        """Run on to the next choice, to a value or to a failure."""
        return explore(Tree(Distribution(), (self,)), 0)


class Tree(NamedTuple):
    """The values found so far, and the branches that are still open."""

    finished: Distribution[Any]
    branches: tuple[Branch, ...]


def reify(program: Program[Any]) -> Tree:
    """Run the program up to its first choice, whose options are the branches."""
    check_program(program)
    return Branch(program, [], ONE).force()


def explore(tree: Tree, depth: int | None = None) -> Tree:
    """Force `depth + 1` levels of the tree, or all of them if `depth` is None."""
    if not isinstance(tree, Tree):
        raise misuse(f"`explore` needs a tree, not {brief(tree)}", "write `explore(reify(program), depth)`")
    if depth is not None:
        check_count("depth", depth, 0)
    finished = {value: read_weight(weight) for value, weight in tree.finished.items()}
    still_open: list[Branch] = []
    for program, branches in _by_program(tree.branches):
        walk = Walk(program)
        still_open += [Branch(program, trace, weight) for trace, weight in walk.explore(branches, depth)]
        for value, weight in walk.finished.items():
            credit(finished, value, weight)
    return Tree(publish_table(finished), tuple(still_open))


def _by_program(branches: Iterable[Branch]) -> Iterable[tuple[Program[Any], Open]]:
    """A user may put the branches of several programs in one tree."""
    groups: dict[int, tuple[Program[Any], Open]] = {}
    for branch in branches:
        group = groups.setdefault(id(branch._program), (branch._program, []))
        group[1].append((branch._trace.copy(), branch._weight))  # a run extends its trace
    return groups.values()
