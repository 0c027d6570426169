"""The variables of the decision diagrams, and their order.

The order decides the size of every diagram: a bit should lie next to those that it is combined with.
So a bit gets its level only when it is first combined with something, and spare variables are left
between the bits, because oxidd adds variables at the bottom and reordering empties its cache.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from oxidd.bdd import BDDFunction

from pdel.engines.budget import Budget
from pdel.engines.diagram.managers import manager_for
from pdel.values.errors import DoesNotFit
from pdel.values.limits import limits

# Not oxidd's diagrams with complement edges: its cache misses on those, so that joining two parities of a
# sum, with under a hundred nodes each, can take minutes.
BDD: TypeAlias = BDDFunction

NODE_WORK = 100  # what making a node costs, in the units of a `Budget`

_CALL_WORK = 3_000
_GARBAGE = 2**23  # nodes below which none are collected
_LEAST = 2**20  # nodes for a turn, however short
_GAP = 64  # spare variables after a draw
_TEMPLATE = 32  # variables that stand in for the bits of a draw until it is placed


class Block:
    """The bits of one draw, and the auxiliary variables that follow them."""

    __slots__ = ("follower", "last", "spare")

    def __init__(self, last: int) -> None:
        self.last = last
        self.follower = self  # the latest draw that was placed on this one's account
        self.spare: list[int] = []


class Order:
    """Hands out the variables of one scenario."""

    def __init__(self, budget: Budget, turn: int | None, as_drawn: bool) -> None:
        capacity = limits.nodes
        if turn:
            capacity = min(capacity, max(_LEAST, 1 << (2 * turn // NODE_WORK).bit_length()))
        self.budget = budget
        self.as_drawn = as_drawn
        self.manager, self.capacity = manager_for(capacity)
        self._short_of_memory = self.capacity < capacity
        self.true, self.false = self.manager.true(), self.manager.false()
        self.template = self._levels(0, _TEMPLATE)
        self.blocks: dict[int, Block] = {}  # by each variable that is a bit of a draw
        self.literals: dict[BDD, int] = {}  # such a variable or its negation
        self.markers: dict[int, tuple[int, Callable[[int], int]]] = {}  # see `measures.Product`
        self._all, self._in_all = self.true, 0
        self._nodes, self._collect_at = self.manager.approx_num_inner_nodes(), _GARBAGE
        self._used = set(self.template)
        self._top = self._bottom = Block(self.template[-1])
        self._last_bit: BDD = self.true
        self._ties: dict[BDD, int] = {}

    def place(self, width: int, partners: Iterable[BDD]) -> list[int]:
        """Variables for a draw, below the functions that it is about to be combined with.

        It goes after earlier draws that were placed on the same account. So two families that are
        compared member by member interleave, and the signals of one state keep their own order.
        """
        anchor = (not self.as_drawn and self._deepest(partners)) or self._bottom
        after = anchor.follower
        variables = self._take(after, width, _GAP if after is self._bottom else _GAP // 4)
        block = Block(variables[-1])
        if after is self._bottom:
            self._bottom, self._last_bit = block, self.cube(variables)
        anchor.follower = block
        for variable in variables:
            self.literals[self.manager.var(variable)] = variable
            self.literals[self.manager.not_var(variable)] = variable
        self.blocks.update(dict.fromkeys(variables, block))
        return variables

    def beside(self, functions: Sequence[BDD]) -> list[int]:
        """An auxiliary variable for each function, just below all the bits that they depend on."""
        return self._extend(self._deepest(functions) or self._top, len(functions))

    def borrow(self, functions: Sequence[BDD], count: int) -> list[int]:
        """So many auxiliary variables in the same place, for the length of one operation."""
        block = self._deepest(functions) or self._top
        if len(block.spare) < count:
            block.spare = self._extend(block, count)
        return block.spare[:count]

    def _extend(self, block: Block, count: int) -> list[int]:
        variables = self._take(block, count, 0)
        block.last = variables[-1]
        return variables

    def tie(self, function: BDD) -> int:
        """The auxiliary variable through which agents observe a function."""
        if function not in self._ties:
            (self._ties[function],) = self.beside([function])
        return self._ties[function]

    def scratch(self, width: int) -> list[int]:
        """Variables below all others, for use until the next one is handed out."""
        return self._levels(self.manager.var_to_level(self._bottom.last) + 1, width)

    def hold(self, room: int, work: int) -> None:
        """Account for memory and work outside the manager, both measured in nodes."""
        if room > self.capacity:
            raise self.overflow()
        self.budget.spend(work * NODE_WORK)

    def account(self) -> None:
        """Charge for the new nodes, and collect garbage if there may be much of it.

        That empties the cache, so it is done rarely.
        """
        nodes = self.manager.approx_num_inner_nodes()
        made, self._nodes = nodes - self._nodes, nodes
        if nodes > self._collect_at:
            self._collect()
        self.budget.spend(_CALL_WORK + max(made, 0) * NODE_WORK)

    def recover(self) -> bool:
        """After running out of nodes: whether earlier garbage was in the way, so that a retry may fit."""
        before = self._nodes
        self._collect()
        self.budget.spend((self.capacity - before) * NODE_WORK)
        return before - self._nodes > self.capacity // 8

    def _collect(self) -> None:
        self.manager.add_vars(0)  # waits for oxidd's own collector, beside which ours would do nothing
        self.manager.gc()
        self._nodes = self.manager.num_inner_nodes()
        self._collect_at = max(_GARBAGE, 2 * self._nodes)

    def overflow(self) -> DoesNotFit:
        if self._short_of_memory:
            return DoesNotFit("the decision diagrams outgrow the memory", "allow more memory")
        return limits.outgrown("nodes", "the decision diagrams grow too large")

    def functions(self, variables: Iterable[int]) -> tuple[BDD, ...]:
        return tuple(map(self.manager.var, variables))

    def cube(self, variables: Iterable[int]) -> BDD:
        """A set of variables, as quantifiers take it."""
        cube = self.true
        for variable in sorted(variables, key=self.manager.var_to_level, reverse=True):
            cube &= self.manager.var(variable)
        return cube

    def count(self, function: BDD, bits: int) -> int:
        """How many settings of so many bits, among them all that it depends on, satisfy a function."""
        variables = self.manager.num_vars()
        return function.sat_count(variables) >> (variables - bits)

    def all_but(self, bits: frozenset[int]) -> BDD:
        """The cube of the other bits of draws."""
        if 2 * len(bits) > len(self.blocks):
            return self.cube(self.blocks.keys() - bits)
        if self._in_all < len(self.blocks):
            self._all, self._in_all = self.cube(self.blocks), len(self.blocks)
        return self._all.exists(self.cube(bits))

    def conjoin(self, functions: Sequence[BDD]) -> BDD:
        """In pairs, since adding one at a time would copy the growing diagram for each."""
        while len(functions) > 1:
            pairs = [a & b for a, b in zip(functions[::2], functions[1::2], strict=False)]
            functions = [*pairs, *functions[2 * len(pairs) :]]
        return functions[0] if functions else self.true

    def equate(self, variables: Sequence[int], functions: Sequence[BDD]) -> BDD:
        return self.conjoin([v.equiv(f) for v, f in zip(self.functions(variables), functions, strict=True)])

    def _deepest(self, functions: Iterable[BDD]) -> Block | None:
        """The lowest draw that any of the functions depends on."""
        stack = list(functions)
        if any(function.exists(self._last_bit) != function for function in stack):
            return self._bottom
        seen, level = set(stack), -1
        while stack:
            node = stack.pop()
            if children := node.cofactors():
                level = max(level, node.node_level() or 0)
                for child in children:
                    if child not in seen:
                        seen.add(child)
                        stack.append(child)
        return self.blocks.get(self.manager.level_to_var(level)) if level >= 0 else None

    def _levels(self, first: int, count: int) -> list[int]:
        missing = first + count - self.manager.num_vars()
        if missing > 0:
            self.manager.add_vars(missing)
        return [self.manager.level_to_var(level) for level in range(first, first + count)]

    def _take(self, after: Block, count: int, skip: int) -> list[int]:
        """Spare variables between a block and the next, leaving `skip` for the block's own use."""
        if len(self._used) + count > limits.bits + _TEMPLATE:
            raise limits.outgrown("bits", "the decision diagrams need too many bits")
        variables = self._levels(self.manager.var_to_level(after.last) + 1, skip + count)
        if not self._used.isdisjoint(variables):
            self._respace(after, skip + count + 16 * _GAP)
            return self._take(after, count, skip)
        self._used.update(variables[skip:])
        return variables[skip:]

    def _respace(self, crowded: Block, room: int) -> None:
        """Make room after one block and, since reordering is costly, after any other that is short of it."""
        manager = self.manager
        order = self._levels(0, manager.num_vars())
        wanted = {manager.var_to_level(crowded.last) + 1: room}
        for block in set(self.blocks.values()):
            start = manager.var_to_level(block.last) + 1
            if not self._used.isdisjoint(order[start : start + _GAP // 2]):
                wanted.setdefault(start, _GAP)
        for start in sorted(wanted, reverse=True):
            order[start:start] = manager.add_vars(wanted[start])
        manager.set_var_order(order)
