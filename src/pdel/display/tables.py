"""A scenario's worlds and an agent's cells as text."""

from __future__ import annotations

from pdel.display.snapshot import Snapshot
from pdel.display.text import columns, count_text, printable, short, some, value_text

_NAMES = 8  # in a list of variables
_CELLS = 64


def worlds_text(view: Snapshot) -> str:
    """Each world's values and its probability for the narrator, with its rank and whether it is actual."""
    ranked = any(world.rank for world in view.worlds)
    rows = [[*view.variables, "probability", *["rank"] * ranked, *["actual"] * view.narrowed]]
    for world in view.worlds:
        marks = [str(world.rank)] * ranked + ["yes" if world.actual else "no"] * view.narrowed
        rows.append([*map(short, world.values), value_text(world.probability), *marks])
    constants = [f"{name} = {short(value, 30)}" for name, value in view.constants.items()]
    lines = [count_text(view.size, "world") + _projection(view), *_table(rows)]
    lines += [f"in every world: {some(constants, _NAMES)}"] * bool(constants)
    return printable("\n".join(lines + _left_out(view, ":worlds X, Y")))


def cells_text(view: Snapshot, agent: str) -> str:
    """Each cell's worlds, with the agent's probability for each."""
    cells = view.cells(agent)
    rows = [["cell", *view.variables, "probability", *["actual"] * view.narrowed]]
    for number, cell in enumerate(cells[:_CELLS], 1):
        for position in cell.worlds:
            world, chance = view.worlds[position], cell.posterior.get(position)
            rows.append(
                [
                    str(number) * (position == cell.worlds[0]),
                    *map(short, world.values),
                    "0 (unsuspected)" if chance is None else value_text(chance),
                    *["yes" if world.actual else "no"] * view.narrowed,
                ]
            )
    if view.projected:
        title = f"{'the' if view.complete else 'some'} cells of {agent}{_projection(view)}"
    else:
        title = f"{agent} has {count_text(len(cells), 'cell')}"
    lines = [title, *_table(rows)]
    lines += [f"… and {count_text(len(cells) - _CELLS, 'more cell')}"] * (len(cells) > _CELLS)
    lines += ["cells that look alike here are listed once"] * view.projected
    return printable("\n".join(lines + _left_out(view, f":cells {agent} on X, Y")))


def _table(rows: list[list[str]]) -> list[str]:
    return columns([[printable(entry) for entry in row] for row in rows], "  ")


def _projection(view: Snapshot) -> str:
    return f", projected on {some(view.variables, _NAMES) or 'no variable'}" if view.projected else ""


def _left_out(view: Snapshot, example: str) -> list[str]:
    return [f"left out: {some(view.omitted, _NAMES)} (choose with `{example}`)"] * bool(view.omitted)
