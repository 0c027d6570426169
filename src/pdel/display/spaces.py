"""Laying out a sample space. Cards sit on a grid and a cell is a rectangle of it, so nothing can overlap."""

from __future__ import annotations

from math import ceil, inf
from typing import NamedTuple

from pdel.display.boards import Board, Panel, Seat, legend
from pdel.display.drawings import INK, MUTED, PALE, PAPER, RULE, Box, Drawing, Shape, Text, star, tint

_MARGIN = 20
_INSET = 10  # from a card's edge to its text
_PAD = 7  # from a cell's outline to its cards
_GAP = 8  # between cells
_APART = 32  # between panels
_HEADING = 28
_LINE = 18
_PAGE = 1000  # the width past which panels go underneath one another


class _Spot(NamedTuple):
    """A cell's rectangle of the grid."""

    row: int
    column: int
    rows: int
    columns: int


def _pack(panel: Panel, across: int) -> list[_Spot]:
    """Each cell goes in the first gap that it fits, and takes no more columns than its rows need."""
    taken: set[tuple[int, int]] = set()
    spots = []
    for cell in panel.cells:
        rows = ceil(len(cell) / across)
        columns, place = ceil(len(cell) / rows), 0
        while True:
            row, column = divmod(place, across)
            slots = {(row + down, column + along) for down in range(rows) for along in range(columns)}
            if column + columns <= across and taken.isdisjoint(slots):
                break
            place += 1
        taken |= slots
        spots.append(_Spot(row, column, rows, columns))
    return spots


def _heading(panel: Panel, x: float, y: float) -> list[Text]:
    name = Text(x + 2, y + 16, panel.name, 16, panel.colour, bold=True)
    return [name, Text(name.x + name.width + 8, name.y, panel.remark, 12, MUTED)]


class _Layout:
    def __init__(self, board: Board) -> None:
        self.board = board
        seats = [seat for panel in board.panels for cell in panel.cells for seat in cell]
        self.label = max(Text(0, 0, seat.chance, code=True).width for seat in seats)
        widths = [Text(0, 0, line, code=True).width for card in board.cards for line in card.lines]
        widths += [Text(0, 0, card.heading, 11).width + 18 for card in board.cards]
        self.width = ceil(max(*widths, self.label + 36, 64)) + 2 * _INSET
        self.height = 50 + _LINE * len(board.cards[0].lines)
        self.step = self.width + 2 * _PAD + _GAP, self.height + 2 * _PAD + _GAP
        self.across = min(range(1, max(2, _PAGE // self.step[0]) + 1), key=self._cost)

    def _places(self, across: int) -> tuple[list[tuple[float, float]], float, float]:
        """Where each panel goes, and the size of them all."""
        places: list[tuple[float, float]] = []
        x = y = width = height = 0.0
        for panel in self.board.panels:
            spots, remark = _pack(panel, across), _heading(panel, 0, 0)[1]
            wide = max(spot.column + spot.columns for spot in spots) * self.step[0] - _GAP
            wide = ceil(max(wide, remark.x + remark.width))
            if x and x + wide > _PAGE:
                x, y = 0, height + _APART - 12
            places.append((x, y))
            tall = max(spot.row + spot.rows for spot in spots) * self.step[1] - _GAP
            width, height = max(width, x + wide), max(height, y + _HEADING + tall)
            x += wide + _APART
        return places, width, height

    def _cost(self, across: int) -> float:
        """A compact page that is wider than tall, with few holes in its cells."""
        _, width, height = self._places(across)
        holes = sum(
            spot.rows * spot.columns - len(cell)
            for panel in self.board.panels
            for spot, cell in zip(_pack(panel, across), panel.cells, strict=True)
        )
        return width + 2 * height + 20 * holes if across > 1 or len(self.board.cards) < 3 else inf

    def card(self, seat: Seat, colour: str, x: float, y: float) -> list[Shape]:
        card, ink = self.board.cards[seat.card], PALE if seat.faint else INK
        edge = (PALE if seat.faint else INK) if card.actual else RULE
        fill = tint(colour, 0.05) if seat.faint else PAPER
        left, right, bottom = x + _INSET, x + self.width - _INSET, y + self.height - 10
        shapes: list[Shape] = [
            Box(x, y, self.width, self.height, 6, fill, edge, 1.6 if card.actual else 1, seat.faint),
            Text(left, y + 17, card.heading, 11, PALE if seat.faint else MUTED),
            *[
                Text(left, y + 36 + _LINE * at, line, 13, ink, code=True)
                for at, line in enumerate(card.lines)
            ],
            Text(right, bottom, seat.chance, 13, PALE if seat.faint else colour, "end", True, not seat.faint),
        ]
        if card.actual:
            shapes.append(star(right - 5, y + 13, 7))
        if seat.share is not None:
            shapes += _bar(left, bottom - 7.5, right - left - self.label - 8, seat.share, colour)
        return shapes

    def panel(self, panel: Panel, left: float, top: float) -> list[Shape]:
        shapes: list[Shape] = [text for text in _heading(panel, left, top) if text.text]
        along, down = self.step
        for spot, cell in zip(_pack(panel, self.across), panel.cells, strict=True):
            x, y = left + spot.column * along, top + _HEADING + spot.row * down
            shapes.append(_outline(x, y, spot.columns * along - _GAP, spot.rows * down - _GAP, panel.colour))
            for place, seat in enumerate(cell):
                row, column = divmod(place, spot.columns)
                shapes += self.card(seat, panel.colour, x + _PAD + column * along, y + _PAD + row * down)
        return shapes

    def drawing(self) -> Drawing:
        places, width, height = self._places(self.across)
        shapes = [
            shape
            for panel, (x, y) in zip(self.board.panels, places, strict=True)
            for shape in self.panel(panel, _MARGIN + x, _MARGIN - 4 + y)
        ]
        y = _MARGIN + height + 2
        for entries in [("", text) for text in self.board.caption], list(legend(self.board).items()):
            x, y = 0.0, y + 20
            for mark, text in entries:
                label = Text(0, 0, text, 12, MUTED if mark else INK)
                indent = {"": 0, "star": 18}.get(mark, 28)
                if x and x + indent + label.width > max(width, 420):
                    x, y = 0, y + 20
                shapes += [*_mark(mark, _MARGIN + 2 + x, y), label._replace(x=_MARGIN + 2 + x + indent, y=y)]
                width = max(width, ceil(x + indent + label.width))
                x += indent + label.width + 10
        panels = [f"{panel.name}: {panel.remark or 'all worlds'}" for panel in self.board.panels]
        description = "; ".join([f"A sample space of {self.board.caption[0]}", *panels])
        return Drawing(width + 2 * _MARGIN, y + _MARGIN - 2, description, shapes)


def _outline(x: float, y: float, width: float, height: float, colour: str) -> Box:
    return Box(x, y, width, height, min(12, height / 3), tint(colour, 0.1), colour, 2 if height > 20 else 1.5)


def _bar(x: float, y: float, width: float, share: float, colour: str) -> list[Shape]:
    filled = [Box(x, y, max(2, width * share), 6, 3, colour)] if share else []
    return [Box(x, y, width, 6, 3, tint(colour, 0.18)), *filled]


def _mark(mark: str, x: float, y: float) -> list[Shape]:
    if mark == "bar":
        return _bar(x, y - 7, 22, 0.6, MUTED)
    marks: dict[str, list[Shape]] = {
        "cell": [_outline(x, y - 11, 22, 14, MUTED)],
        "star": [star(x + 7, y - 4, 7)],
        "faint": [Box(x, y - 11, 22, 14, 3, None, PALE, 1, True)],
    }
    return marks.get(mark, [])


def space_drawing(board: Board) -> Drawing:
    return _Layout(board).drawing()
