"""What a picture of a sample space says, before it has a shape: cards for worlds, and panels for agents."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from pdel.display.snapshot import Cell, Snapshot, World
from pdel.display.text import count_text, cut, is_plottable, printable, short, some
from pdel.semantics.state import Family, member_name
from pdel.values.kinds import is_exact, sort_key
from pdel.values.text import decimal, show

NARRATOR = "narrator"
# Dark enough to read a name in, and apart under each kind of colour blindness.
COLOURS = ("#0072b2", "#c85200", "#443366", "#aa5577", "#667744", "#552222")
GREY = "#59636e"
_LINES = 8  # on one card
_WIDE = 30  # characters of a line
_CARDS = 96  # in one panel, where the cells of a projection may repeat them


class Card(NamedTuple):
    name: str
    lines: list[str]
    actual: bool  # only if some world is not
    rank: int

    @property
    def heading(self) -> str:
        return self.name + f" · rank {self.rank}" * bool(self.rank)


class Seat(NamedTuple):
    """A card in a cell, with the probability that it has there."""

    card: int
    chance: str
    share: float | None  # for a bar, which a symbolic number has not
    faint: bool


class Panel(NamedTuple):
    name: str
    colour: str
    remark: str
    cells: list[list[Seat]]


class Board(NamedTuple):
    caption: list[str]
    cards: list[Card]
    panels: list[Panel]


def chance_text(chance: Any) -> str:
    """Exact if that is short."""
    if not is_plottable(chance):
        return cut(show(chance), _WIDE)
    return text if is_exact(chance) and len(text := show(chance)) <= 11 else f"≈{decimal(chance, 3)}"


def _families(listing: Snapshot) -> dict[str, list[str]]:
    """Each family, or run of its first members, that can go on one line of every card."""
    known, found = {*listing.variables, *listing.constants}, {}
    for name, held in listing.state.names.items():
        if type(held) is not Family:
            continue
        indexes = sorted(held.members, key=sort_key)
        members = list(takewhile(known.__contains__, (member_name(name, index) for index in indexes)))
        if not 1 < len(members) <= _WIDE // 2:
            continue
        first, last = (member_name("", indexes[end]) for end in (0, len(members) - 1))
        label = name if len(members) == len(indexes) else f"{name}{first[:-1]}..{last[1:]}"
        if all(len(_row(label, members, facts_of(listing, world))) <= _WIDE for world in listing.worlds):
            found[label] = members
    return found


def facts_of(listing: Snapshot, world: World) -> dict[str, Any]:
    return listing.constants | dict(zip(listing.variables, world.values, strict=True))


def _row(name: str, members: list[str], facts: dict[str, Any]) -> str:
    values = [facts[member] for member in members]
    return f"{name} = " + " ".join(["FT"[value] if type(value) is bool else short(value) for value in values])


def _entries(names: Sequence[str], families: dict[str, list[str]]) -> list[str]:
    """The names, with a family in place of its members."""
    homes = {member: family for family, members in families.items() for member in members}
    return list(dict.fromkeys(homes.get(name, name) for name in names))


def _line(name: str, families: dict[str, list[str]], facts: dict[str, Any]) -> str:
    if name in families:
        return printable(_row(name, families[name], facts))
    label = cut(name if name.replace("_", "").isalnum() or name.endswith("]") else f"{name}:", _WIDE + 10)
    return f"{label}{'' if label.endswith((':', '…')) else ' ='} {cut(short(facts[name]), _WIDE - 6)}"


def _panel(listing: Snapshot, name: str) -> Panel:
    if name == NARRATOR and name not in listing.agents:
        chances = {at: world.probability for at, world in enumerate(listing.worlds) if world.probability != 0}
        cells, colour, remark = [Cell(tuple(range(len(listing.worlds))), chances)], GREY, ""
    else:
        cells = listing.cells(name)
        colour = COLOURS[listing.agents.index(name) % len(COLOURS)]
        remark = count_text(len(cells), "view" if listing.projected else "cell")
        if not listing.complete:
            remark = "some of the views"
        elif sum(len(cell.worlds) for cell in cells) > max(_CARDS, len(listing.worlds)):
            cells = cells[: max(1, _CARDS // max(len(cell.worlds) for cell in cells))]
            remark = f"{len(cells)} of {remark}"

    def seat(cell: Cell, position: int) -> Seat:
        chance = cell.posterior.get(position, 0)
        share = round(float(chance), 4) if is_plottable(chance) else None
        return Seat(position, chance_text(chance), share, position not in cell.posterior)

    return Panel(
        cut(name, _WIDE), colour, remark, [[seat(cell, each) for each in cell.worlds] for cell in cells]
    )


def board(listing: Snapshot, viewers: Sequence[str], unseen: int = 0) -> Board:
    """`viewers` are agents or the narrator, and `unseen` counts the agents that get no panel."""
    families = _families(listing)
    varying = _entries(listing.variables, families)
    fixed = [name for name in _entries(list(listing.constants), families) if name not in varying]
    if not varying and not listing.projected:  # else the cards would be blank
        varying, fixed = fixed[-_LINES:], fixed[:-_LINES]
    cards = []
    for number, world in enumerate(listing.worlds, 1):
        facts = facts_of(listing, world)
        lines = [_line(name, families, facts) for name in varying[:_LINES]]
        cards.append(Card(f"w{number}", lines, world.actual and listing.narrowed, world.rank))
    caption = [count_text(listing.size if listing.projected else len(cards), "world")]
    if listing.projected:
        shown = some([cut(name, _WIDE + 10) for name in varying], 6)
        caption[0] += f", grouped by {shown}" if shown else ", with too many values to tell apart here"
    if fixed:
        caption.append(
            "in all of them: " + some([_line(name, families, listing.constants) for name in fixed], 4)
        )
    hidden = [cut(name, _WIDE) for name in varying[_LINES:] + listing.omitted]
    caption += ["not shown: " + some(hidden, 3)] * bool(hidden)
    caption += [f"{count_text(unseen, 'more agent')} not shown"] * bool(unseen)
    return Board(caption, cards, [_panel(listing, name) for name in viewers])


def legend(shown: Board) -> dict[str, str]:
    """What each mark that is used means."""
    marks = {"cell": "a cell: worlds that look the same", "bar": "probability within the cell"}
    if any("view" in panel.remark for panel in shown.panels):
        marks["cell"] = "a view: what is possible in some cell"
    elif all(panel.colour == GREY for panel in shown.panels):
        marks = {"bar": "probability"}
    if any(card.actual for card in shown.cards):
        marks["star"] = "actual"
    if any(seat.faint for panel in shown.panels for cell in panel.cells for seat in cell):
        marks["faint"] = "unsuspected" if "cell" in marks else "ruled out or unsuspected"
    return marks
