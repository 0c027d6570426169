"""Drawings as SVG."""

from __future__ import annotations

from html import escape

from pdel.display.drawings import PAPER, SUBSCRIPT, Box, Circle, Drawing, Path, Shape, Text, rounded

_PLAIN = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_CODE = "Menlo, Consolas, 'DejaVu Sans Mono', monospace"


def _element(tag: str, content: str | None = None, **attributes: str | float | None) -> str:
    written = "".join(
        f' {name.replace("_", "-")}="{value if isinstance(value, str) else rounded(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    return f"<{tag}{written}/>" if content is None else f"<{tag}{written}>{content}</{tag}>"


def _text(text: Text) -> str:
    content = escape(text.text, quote=False)
    if text.subscript:
        below = escape(text.subscript, quote=False)
        content += _element("tspan", below, dy=text.size / 4, font_size=text.size * SUBSCRIPT)
    return _element(
        "text",
        content,
        x=text.x,
        y=text.y,
        fill=text.colour,
        font_size=text.size,
        font_family=_CODE if text.code else None,
        font_weight="bold" if text.bold else None,
        text_anchor=None if text.anchor == "start" else text.anchor,
    )


def _shape(shape: Shape) -> str:
    if isinstance(shape, Text):
        return _text(shape)
    paint: dict[str, str | float | None] = {"fill": shape.fill or "none"}
    if shape.stroke:
        dashed = not isinstance(shape, Circle) and shape.dashed
        paint |= {
            "stroke": shape.stroke,
            "stroke_width": shape.thickness,
            "stroke_dasharray": "4 3" if dashed else None,
        }
    match shape:
        case Box(x, y, width, height, radius):
            return _element("rect", None, x=x, y=y, width=width, height=height, rx=radius or None, **paint)
        case Circle(x, y, radius):
            return _element("circle", None, cx=x, cy=y, r=radius, **paint)
        case Path(points):
            listed = " ".join(f"{rounded(x)},{rounded(y)}" for x, y in points)
            return _element("polygon" if shape.fill else "polyline", None, points=listed, **paint)


def svg(drawing: Drawing) -> str:
    width, height = drawing.width, drawing.height
    # Its own paper keeps it legible on a dark page.
    shapes = [Box(0, 0, width, height, 8, PAPER), *drawing.shapes]
    lines = ["", _element("title", escape(drawing.description, quote=False)), *map(_shape, shapes), ""]
    frame = f"0 0 {rounded(width)} {rounded(height)}"
    return (
        _element(
            "svg",
            "\n".join(lines),
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=frame,
            role="img",
            font_family=_PLAIN,
        )
        + "\n"
    )
