"""Shapes on a page, in pixels from its top left corner. Every format draws the same ones."""

from __future__ import annotations

import math
from typing import NamedTuple
from unicodedata import combining, east_asian_width

INK = "#1f2328"
MUTED = "#59636e"
PALE = "#767f89"
RULE = "#c4cbd3"
PAPER = "#ffffff"
SUBSCRIPT = 0.75  # of the size of its text


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    radius: float = 0
    fill: str | None = None
    stroke: str | None = None
    thickness: float = 1
    dashed: bool = False


class Circle(NamedTuple):
    x: float
    y: float
    radius: float
    fill: str
    stroke: str
    thickness: float = 1


class Path(NamedTuple):
    """A line through the points or, with a `fill`, the shape that they enclose."""

    points: list[tuple[float, float]]
    stroke: str | None = None
    fill: str | None = None
    thickness: float = 1
    dashed: bool = False


class Text(NamedTuple):
    """`y` is the baseline. Values and formulas are `code`, in a fixed width."""

    x: float
    y: float
    text: str
    size: float = 13
    colour: str = INK
    anchor: str = "start"  # or middle, or end
    code: bool = False
    bold: bool = False
    subscript: str = ""

    @property
    def width(self) -> float:
        """No less than it takes in the usual fonts, which a picture cannot measure."""
        return self.size * (self._ems(self.text) + SUBSCRIPT * self._ems(self.subscript))

    def _ems(self, text: str) -> float:
        total = 0.0
        for c in text:
            if east_asian_width(c) in "WF":
                total += 1.25
            elif self.code or combining(c):
                total += 0 if combining(c) else 0.61 if c.isascii() else 0.8
            else:
                wide = 1.0 if c in "mwMW@%" or not c.isascii() else 0.76 if c.isupper() else 0.6
                total += (0.34 if c in " .,:;ijlft[]r" else wide) * (1.12 if self.bold else 1)
        return total


Shape = Box | Circle | Path | Text


class Drawing(NamedTuple):
    width: float
    height: float
    description: str  # for those who cannot see it
    shapes: list[Shape]


def tint(colour: str, strength: float) -> str:
    """The colour mixed into white."""
    return "#" + bytes(round(255 - (255 - part) * strength) for part in bytes.fromhex(colour[1:])).hex()


def star(x: float, y: float, radius: float) -> Path:
    """Drawn, since fonts and TeX cannot be relied on to have one."""
    reaches = [(radius * (0.42 if tip % 2 else 1), tip * math.pi / 5) for tip in range(10)]
    return Path(
        [(x + reach * math.sin(turn), y - reach * math.cos(turn)) for reach, turn in reaches], fill=INK
    )


def rounded(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")
