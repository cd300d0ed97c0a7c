"""A world as a Graphviz diagram: squares if its states form a small grid, otherwise arrows.

Nodes are numbered, and a state's name appears only as escaped text.
"""

import html
import math
import re
import textwrap
from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction
from itertools import product
from typing import NamedTuple, TypeAlias

from mcfv.basics.rounding import number, rounded, signed
from mcfv.episodes import count
from mcfv.worlds import END, Move, World

Exits: TypeAlias = dict[Hashable, list[Move]]
Squares: TypeAlias = dict[Hashable, tuple[int, int]]
"""Each state's row and column as drawn, counted from the top left."""

_MOST_ARROWS = 40
_ARROWS_IN_A_PART = 16
_LONGEST_SIDE = 6
_SIDE = 0.8  # of a square, in inches
_STYLE = 'color="#8C8C8C" fontname="sans-serif"'
_PAIR = re.compile(r"\((-?\d+), ?(-?\d+)\)")


class Diagram(NamedTuple):
    dot: str
    """Empty if even the first moves are too many to draw."""
    legend: str
    """Markdown that says how to read it, or why there is none. It names no state."""


def diagram(world: World) -> Diagram:
    exits: Exits = defaultdict(list)
    for move in world.moves():
        exits[move.state].append(move)
    states = count(len(world.states), "state")
    if squares := _squares(world, exits):
        lines = _grid(exits, squares)
        legend = "Each square has its reward and its likeliest move, if any."
        legend += " Grey is a wall or an end."
    elif drawn := _states_to_draw(exits):
        lines = _arrows(exits, drawn)
        legend = "Each arrow has its probability, and any reward in **bold**."
        if len(drawn) < len(exits):
            legend += f" Of {states}, these are nearest the start, and it goes on from dashed ones."
    else:
        return Diagram("", f"Too large to draw: {states} and {count(len(world.moves()), 'move')}.")
    return Diagram("\n".join(["digraph {", "bgcolor=transparent", *lines, "}"]), legend)


def _states_to_draw(exits: Exits) -> list[Hashable]:
    """END, for the start, and all the states or, if there are too many arrows, the nearest."""
    if sum(map(len, exits.values())) <= _MOST_ARROWS:
        return list(exits)
    nearest: list[Hashable] = [END]
    arrows = 0
    for i, state in enumerate(nearest):  # it grows as states are found
        arrows += len(exits[state])
        if arrows > _ARROWS_IN_A_PART:
            return nearest[:i] if i > 1 else []
        for move in exits[state]:
            if move.following not in nearest:
                nearest.append(move.following)
    return nearest


def _arrows(exits: Exits, drawn: list[Hashable]) -> list[str]:
    moves = [move for state in drawn for move in exits[state]]
    states = dict.fromkeys([*drawn, *(move.following for move in moves)])
    nodes = {state: f"state{i}" for i, state in enumerate(states) if state is not END}
    lines = [
        "ranksep=0.1 nodesep=0.2",
        f"node [{_STYLE} fontsize=18 shape=box style=rounded height=0.3 width=0.4 margin=0.06]",
        f"edge [{_STYLE} fontsize=16 arrowsize=0.7]",
        "start [shape=plain]",
    ]
    for state, node in nodes.items():
        style = "rounded" if state in drawn else "rounded,dashed"
        lines.append(f'{node} [label="{_text(state)}" style="{style}"]')
    for i, move in enumerate(moves):
        source, target = nodes.get(move.state, "start"), nodes.get(move.following, f"end{i}")
        if move.following is END:
            lines.append(f"{target} [label=end shape=plain]")
        if move.state is END and len(exits[END]) == 1:
            lines.append(f"{source} -> {target}")
            continue
        words = _chance(move.probability)
        if move.reward:
            words += f"<br/><b>{signed(move.reward)}</b>"
        label = f'<table border="0"><tr><td>{words}</td></tr></table>'
        lines.append(f"{source} -> {target} [label=<{label}>]")
    return lines


def _chance(probability: float) -> str:
    """A decimal or, where that would be rounded, a simple fraction such as 1/3."""
    fraction = Fraction(probability).limit_denominator(100)
    if math.isclose(fraction, probability) and not math.isclose(rounded(probability), probability):
        return str(fraction)
    return number(probability)


def _text(state: Hashable) -> str:
    """A name for a quoted label, in which Graphviz expands entities, \\N and the like."""
    lines = textwrap.wrap(str(state), 24)
    return "\\n".join(html.escape(line).replace("\\", "\\\\") for line in lines)


def _squares(world: World, exits: Exits) -> Squares:
    """Where the states lie, if they are whole-number pairs that mostly fill a small grid."""
    layout, squares = world.layout, {}
    for state in exits.keys() - {END}:
        if not (pair := _PAIR.fullmatch(str(state))):
            return {}
        row, column = map(int, pair.groups()[::-1] if layout.swap else pair.groups())
        squares[state] = (
            -row if layout.flip_rows else row,
            -column if layout.flip_columns else column,
        )
    rows, columns = zip(*squares.values(), strict=True)
    top, left = min(rows), min(columns)
    height, width = max(rows) - top + 1, max(columns) - left + 1
    is_grid = max(height, width) <= _LONGEST_SIDE and 2 * len(squares) > height * width
    # Squares say less than arrows do, so they are only for worlds with many moves.
    if not is_grid or len(world.moves()) <= _ARROWS_IN_A_PART:
        return {}
    return {state: (row - top, column - left) for state, (row, column) in squares.items()}


def _grid(exits: Exits, squares: Squares) -> list[str]:
    def at(row: float, column: float) -> str:
        return f'pos="{_SIDE * column:.3f},{-_SIDE * row:.3f}!"'

    lines = [
        "layout=neato",
        f"node [{_STYLE} fontsize=12 shape=square fixedsize=true width={_SIDE}]",
        f"edge [{_STYLE} penwidth=2 arrowsize=0.6]",
    ]
    state_at = {place: state for state, place in squares.items()}
    height, width = (max(places) + 1 for places in zip(*state_at, strict=True))
    for i, (row, column) in enumerate(product(range(height), range(width))):
        if (row, column) not in state_at:
            lines.append(f'wall{i} [{at(row, column)} label="" style=filled fillcolor="#8C8C8C80"]')
            continue
        state = state_at[row, column]
        rewards = {move.reward for move in exits[state]}
        reward = signed(rewards.pop()) if len(rewards) == 1 else "varies"
        likeliest = _likeliest(exits[state])
        middle = "end" if likeliest is END else " "
        lines.append(f'state{i} [{at(row, column)} label="{_text(state)}\\n{middle}\\n{reward}"]')
        to_row, to_column = squares.get(likeliest, (row, column))
        down, right = to_row - row, to_column - column
        if abs(down) + abs(right) == 1:
            for name, side in ("tail", -1), ("head", 1):
                tip = at(row + 0.13 * side * down, column + 0.22 * side * right)
                lines.append(f"{name}{i} [{tip} shape=point width=0.01 style=invis]")
            lines.append(f"tail{i} -> head{i}")
    return lines


def _likeliest(moves: list[Move]) -> Hashable:
    """Where one state's moves most often lead or, if there is a tie, the state itself."""
    chances: dict[Hashable, float] = defaultdict(float)
    for move in moves:
        chances[move.following] += move.probability
    best = [state for state, chance in chances.items() if chance > max(chances.values()) - 1e-9]
    return best[0] if len(best) == 1 else moves[0].state
