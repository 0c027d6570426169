"""What a picture of a sample space says, before it has a shape: cards for worlds, and panels for agents."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pdel.display.snapshot import Cell, Snapshot, World
from pdel.display.text import is_plottable, printable
from pdel.display.witnesses import worlds_text
from pdel.semantics.state import Family, member_name
from pdel.values.kinds import is_exact, sort_key
from pdel.values.text import brief, decimal, show

NARRATOR = "narrator"
# Okabe and Ito's colours, darkened where a name is to be read in them. A panel also has its agent's name.
COLOURS = ("#0072b2", "#c85200", "#00805d", "#b0538a", "#8f6a00", "#2f8fc0")
GREY = "#59636e"
_LINES = 8  # on one card
_WIDE = 30  # characters of a line
_CARDS = 96  # in one panel, where the cells of a projection may repeat them


class Card(NamedTuple):
    name: str
    lines: list[str]
    actual: bool  # only if some world is not
    rank: int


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


def cut(text: str, width: int) -> str:
    text = printable(text).replace("\n", " ")
    return text if len(text) <= width else text[: width - 1] + "…"


def chance_text(chance: Any) -> str:
    """Exact if that is short."""
    if not is_plottable(chance):
        return cut(show(chance), _WIDE)
    return text if is_exact(chance) and len(text := show(chance)) <= 11 else f"≈{decimal(chance, 3)}"


def _families(listing: Snapshot) -> dict[str, list[str]]:
    """The members of each family that can go on one line of every card."""
    known, found = {*listing.variables, *listing.constants}, {}
    for name, held in listing.state.names.items():
        if type(held) is Family and 1 < len(held.members) <= _WIDE // 2:
            members = [member_name(name, index) for index in sorted(held.members, key=sort_key)]
            if known.issuperset(members) and all(
                len(_row(name, members, facts_of(listing, w))) <= _WIDE for w in listing.worlds
            ):
                found[name] = members
    return found


def facts_of(listing: Snapshot, world: World) -> dict[str, Any]:
    return listing.constants | dict(zip(listing.variables, world.values, strict=True))


def _row(name: str, members: list[str], facts: dict[str, Any]) -> str:
    values = [facts[member] for member in members]
    return f"{name} = " + " ".join(["FT"[value] if type(value) is bool else brief(value) for value in values])


def _entries(names: Sequence[str], families: dict[str, list[str]]) -> list[str]:
    """The names, with a family in place of its members."""
    homes = {member: family for family, members in families.items() for member in members}
    return list(dict.fromkeys(homes.get(name, name) for name in names))


def _line(name: str, families: dict[str, list[str]], facts: dict[str, Any]) -> str:
    if name in families:
        return printable(_row(name, families[name], facts))
    label = cut(name if name.replace("_", "").isalnum() or name.endswith("]") else f"{name}:", _WIDE + 10)
    return f"{label}{'' if label.endswith((':', '…')) else ' ='} {cut(brief(facts[name]), _WIDE - 6)}"


def _some(texts: Sequence[str], most: int = 6) -> str:
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def _panel(listing: Snapshot, name: str) -> Panel:
    if name == NARRATOR and name not in listing.agents:
        chances = {at: world.probability for at, world in enumerate(listing.worlds) if world.probability != 0}
        cells, colour, remark = [Cell(tuple(range(len(listing.worlds))), chances)], GREY, ""
    else:
        cells = listing.cells(name)
        colour = COLOURS[listing.agents.index(name) % len(COLOURS)]
        kind = "view" if listing.projected else "cell"
        remark = f"{len(cells):,} {kind}{'s' * (len(cells) > 1)}"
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
    caption = [worlds_text(listing.size if listing.projected else len(cards))]
    if listing.projected:
        shown = _some([cut(name, _WIDE + 10) for name in varying])
        caption[0] += f", grouped by {shown}" if shown else ", with too many values to tell apart here"
    if fixed:
        caption.append(
            "in all of them: " + _some([_line(name, families, listing.constants) for name in fixed], 4)
        )
    hidden = [cut(name, _WIDE) for name in varying[_LINES:] + listing.omitted]
    caption += ["not shown: " + _some(hidden, 3)] * bool(hidden)
    caption += [f"{unseen:,} more {'agent' if unseen == 1 else 'agents'} not shown"] * bool(unseen)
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
