"""Drawings as TikZ."""

from __future__ import annotations

import unicodedata
from math import ceil

from pdel.display.drawings import SUBSCRIPT, Box, Circle, Drawing, Path, Shape, Text, rounded

_POINT = 0.75  # of a pixel
_LARGEST = 16_000  # points; TeX has no greater length
_ANCHORS = {"start": "base west", "middle": "base", "end": "base east"}
_MATHS = {
    "≈": "approx", "≤": "leq", "≥": "geq", "≠": "neq", "¬": "neg", "∧": "wedge", "∨": "vee", "⊕": "oplus",
    "→": "to", "↔": "leftrightarrow", "∈": "in", "∉": "notin", "×": "times", "·": "cdot", "…": "ldots",
    "♠": "spadesuit", "♥": "heartsuit", "♦": "diamondsuit", "♣": "clubsuit", "λ": "lambda", "Λ": "Lambda",
}  # fmt: skip
_GREEK = "αβγδεζηθικμνξπρστυφχψωΓΔΘΞΠΣΦΨΩ"  # whose commands are their names in Unicode
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327")


def _character(c: str) -> str:
    if c.isascii():
        # By number, so that no character is a command, an active one or half of a ligature.
        return c if c.isalnum() or c in ".()=+/" else "\\ " if c == " " else f"{{\\char{ord(c)}}}"
    if c in _MATHS:
        return f"$\\{_MATHS[c]}$"
    if c in _GREEK:
        name = unicodedata.name(c).split()[-1]
        return f"$\\{name.title() if c.isupper() else name.lower()}$"
    if c == "−":
        return "$-$"
    parts = unicodedata.normalize("NFD", c)
    if c in "ßæÆøØœŒłŁ" or (c < "ƀ" and parts[0].isascii() and _ACCENTS.issuperset(parts[1:])):
        return c
    return f"\\pdelchar{{{c}}}"


def _escaped(text: str) -> str:
    return "".join(map(_character, text))


def _colour(colour: str) -> str:
    return f"pdel{colour[1:]}"


def _point(x: float, y: float) -> str:
    return f"({rounded(x)},{rounded(y)})"


def _font(size: float) -> str:
    return f"\\fontsize{{{size:.2f}}}{{{size:.2f}}}\\selectfont"


def _shape(shape: Shape, unit: float) -> str:
    if isinstance(shape, Text):
        font = (
            _font(shape.size * unit)
            + (r"\ttfamily" if shape.code else r"\sffamily")
            + r"\bfseries" * shape.bold
        )
        text = _escaped(shape.text)
        if shape.subscript:
            below = _font(shape.size * unit * SUBSCRIPT) + " " + _escaped(shape.subscript)
            text += f"\\raisebox{{-0.25em}}{{{below}}}"
        options = f"anchor={_ANCHORS[shape.anchor]}, text={_colour(shape.colour)}, font={font}"
        return f"\\node[{options}] at {_point(shape.x, shape.y)} {{{text}}};"
    paint = [f"fill={_colour(shape.fill)}"] if shape.fill else []
    if shape.stroke:
        paint += [f"draw={_colour(shape.stroke)}", f"line width={shape.thickness * unit:.2f}pt"]
        paint += ["dashed"] * (not isinstance(shape, Circle) and shape.dashed)
    match shape:
        case Box(x, y, width, height, radius):
            paint += [f"rounded corners={min(radius, width / 2, height / 2) * unit:.2f}pt"] * bool(radius)
            outline = f"{_point(x, y)} rectangle {_point(x + width, y + height)}"
        case Circle(x, y, radius):
            outline = f"{_point(x, y)} circle[radius={radius * unit:.2f}pt]"
        case Path(points):
            outline = " -- ".join([_point(*point) for point in points] + ["cycle"] * bool(shape.fill))
    return f"\\path[{', '.join(paint)}] {outline};"


def _unit(drawing: Drawing) -> float:
    return min(_POINT, _LARGEST / max(drawing.width, drawing.height))


def tikz(drawing: Drawing) -> str:
    """A `tikzpicture`, for a document that loads `tikz` and uses the font encoding T1 or Unicode."""
    unit = _unit(drawing)
    used = {getattr(shape, part, None) for shape in drawing.shapes for part in ("fill", "stroke", "colour")}
    lines = [
        f"\\begin{{tikzpicture}}[x={unit:.4g}pt, y=-{unit:.4g}pt, inner sep=0pt]",
        "% pdfLaTeX stops at a character that it has not, so there it becomes a question mark.",
        r"\ifdefined\Umathchar\def\pdelchar#1{#1}\else\def\pdelchar#1{?}\fi",
        *[
            f"\\definecolor{{{_colour(each)}}}{{HTML}}{{{each[1:].upper()}}}"
            for each in sorted(filter(None, used))
        ],
        f"\\useasboundingbox (0,0) rectangle {_point(drawing.width, drawing.height)};",
        *[_shape(shape, unit) for shape in drawing.shapes],
        r"\end{tikzpicture}",
    ]
    return "\n".join(lines) + "\n"


def document(drawing: Drawing) -> str:
    """One page of the picture's size. The class `standalone` would do, but small installations lack it."""
    width, height = (ceil(side * _unit(drawing)) + 1 for side in (drawing.width, drawing.height))
    lines = [
        r"\documentclass{article}",
        r"\ifdefined\Umathchar\else\usepackage[T1]{fontenc}\fi",
        r"\usepackage{lmodern,tikz}",
        rf"\usepackage[papersize={{{width}pt,{height}pt}}, margin=0pt]{{geometry}}",
        r"\pagestyle{empty}",
        r"\begin{document}\noindent",
        tikz(drawing) + r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
