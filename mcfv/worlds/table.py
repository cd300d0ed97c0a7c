"""A world as text: a table of from, to, probability and reward, read and written."""

import math
import re
from collections.abc import Hashable, Sequence
from fractions import Fraction
from reprlib import repr as quoted

import pyarrow as pa

from mcfv.episodes import MAX_REWARD, EpisodeError, count
from mcfv.labels import MAX_LABEL, clean_label
from mcfv.reading.text.labels import identities
from mcfv.reading.text.numbers import is_number, number_of
from mcfv.worlds.cells import as_cell, cells_by_line
from mcfv.worlds.moves import END, Move

NEW_WORLD = """\
from, to, probability, reward
start, A, 1
A, B, 2/3, 1
A, end, 1/3, 0
B, A, 0.5, -1
B, end, 0.5, 5
"""

_HEADINGS = {
    "from": "from, from state, state, current state, source, s, s_t",
    "to": "to, to state, next, next state, target, destination, s', s_t+1",
    "probability": "probability, probabilities, transition probability, prob, pr, p, chance",
    "reward": "reward, rewards, rew, r, r_t, r_t+1",
}
_COLUMNS = list(_HEADINGS)
_ROW = "A row is from, to, probability, reward, such as: A, B, 1/2, -1"


def read_table(text: str) -> tuple[list[Move], tuple[str, ...]]:
    """The moves that can happen, and any names that the header gives a tuple state's fields."""
    rows = cells_by_line(text, len(_COLUMNS))
    columns: Sequence[str | None] = _COLUMNS
    fields: tuple[str, ...] = ()
    first = min(rows, default=0)
    if rows and _is_header(rows[first]):
        header = rows.pop(first)
        columns = _columns(header)
        fields = _fields(header[columns.index("from")])
    if not rows:
        raise EpisodeError(f"The table has no rows. {_ROW}")

    moves, above = [], ""
    for number, cells in rows.items():
        try:
            row = _row(cells, columns)
            above = row["from"] or above  # as under a merged cell
            source, target = _label(above), _label(row["to"])
            move = _move(source, target, _probability(row["probability"]), _reward(row["reward"]))
        except EpisodeError as error:
            raise EpisodeError(f"Line {number}: {error}") from None
        if move and move.probability:
            moves.append(move)
    moves = _as_first_spelled(moves)
    states = {str(move.state) for move in moves if move.state is not END}
    fits = all(state.startswith("(") and state.count(",") + 1 == len(fields) for state in states)
    return moves, fields if fits else ()


def looks_like_table(text: str) -> bool:
    """Whether the text is rows of moves with a start or an end, sound as a world or not."""
    try:
        return any(END in (move.state, move.following) for move in read_table(text)[0])
    except EpisodeError:
        return False


def write_table(moves: Sequence[Move], fields: Sequence[str]) -> str:
    """Text from which `read_table` gets these moves, in this order, and these fields."""

    def name(state: Hashable, reserved: str) -> str:
        return reserved if state is END else as_cell(str(state))

    source = f"from ({', '.join(fields)})" if fields else "from"
    rows = [[source, *_COLUMNS[1:]]]
    for move in moves:
        row = [name(move.state, "start"), name(move.following, "end"), _written(move.probability)]
        rows.append(row if move.state is END else [*row, _written(move.reward)])
    return "".join(", ".join(row) + "\n" for row in rows)


def _key(heading: str) -> str:
    """A heading without letter case, punctuation or a note in brackets."""
    return re.sub(r"[^\w']|_", "", heading.partition("(")[0].casefold().replace("′", "'"))


_COLUMN_OF = {_key(h): column for column, names in _HEADINGS.items() for h in names.split(", ")}


def _is_header(cells: list[str]) -> bool:
    return not any(map(is_number, cells)) and any(_key(cell) in _COLUMN_OF for cell in cells[2:])


def _columns(header: list[str]) -> list[str | None]:
    """What each column holds. A first one with no heading only numbers the rows."""
    columns = [_COLUMN_OF.get(_key(heading)) for heading in header]
    for i, (heading, column) in enumerate(zip(header, columns, strict=True)):
        is_index = i == 0 and not heading
        if (column is None and not is_index) or columns.count(column) > 1:
            raise EpisodeError(
                f"The column {quoted(heading)} can't be used. The columns are from, to, "
                "probability and reward, once each, with any policy already in the probabilities."
            )
    for column in _COLUMNS[:3]:
        if column not in columns:
            raise EpisodeError(f"The header has no column '{column}'. {_ROW}")
    return columns


def _fields(heading: str) -> tuple[str, ...]:
    """The names in a heading such as `from (x, y)`."""
    names = heading.partition("(")[2].removesuffix(")").split(",")
    return tuple(name.strip() for name in names) if len(names) > 1 else ()


def _row(cells: list[str], columns: Sequence[str | None]) -> dict[str | None, str]:
    """The cells by column. Missing ones are blank."""
    filled = [cell for cell in cells if cell]
    if len(filled) == len(columns):  # any blanks only lined the columns up
        cells = filled
    if len(cells) < 3:
        raise EpisodeError(f"it has {count(len(cells), 'cell')}. {_ROW}")
    if any(cells[len(columns) :]):
        raise EpisodeError(
            f"it has {len(cells)} cells, but the table has {len(columns)} columns. With decimal "
            f"commas, or spaces in names, put ; between cells. {_ROW}"
        )
    return dict.fromkeys(_COLUMNS, "") | dict(zip(columns, cells, strict=False))


def _label(name: str) -> str:
    """The state's label, or "start" or "end"."""
    if not name:
        raise EpisodeError(f"a state is missing. {_ROW}")
    if len(name) > MAX_LABEL or not name.isprintable():
        raise EpisodeError(f"a state's name must be at most {MAX_LABEL} printable characters.")
    if name.casefold() in ("start", "end"):
        return name.casefold()
    return clean_label(name)


def _as_first_spelled(moves: list[Move]) -> list[Move]:
    """The moves, with one label for a state that is written both as 3 and as 3.0."""
    names = list(dict.fromkeys(name for move in moves for name in move[:2] if name is not END))
    first: dict[str | None, Hashable] = {}
    label: dict[Hashable, Hashable] = {END: END}
    for name, same in zip(names, identities(pa.array(names, pa.string())).to_pylist(), strict=True):
        label[name] = first.setdefault(same, name)
    return [
        move._replace(state=label[move.state], following=label[move.following]) for move in moves
    ]


def _probability(text: str) -> float:
    if not 0 <= (probability := number_of(text)) <= 1:
        raise EpisodeError(
            f"the probability is {quoted(text) if text else 'missing'}, but must be a number "
            f"from 0 to 1, such as 0.25, 1/4 or 25%. {_ROW}"
        )
    return probability


def _reward(text: str) -> float:
    if re.fullmatch(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}", text):
        thousands, decimal = text.replace(",", ""), text.replace(",", ".")
        raise EpisodeError(
            f"the reward {text} could be {thousands} or {decimal}. Write one of them."
        )
    if not abs(reward := number_of(text or "0")) <= MAX_REWARD:
        raise EpisodeError(f"the reward {quoted(text)} is not a number within ±1e100.")
    return reward


def _move(source: str, target: str, probability: float, reward: float) -> Move | None:
    """A row's move, or None if it only says that the end leads to itself."""
    if (source, target, reward) == ("end", "end", 0):
        return None
    if source == "end":
        raise EpisodeError("nothing follows 'end'. If it is a state, give it another name.")
    if target == "start":
        raise EpisodeError("no move leads to 'start'. If it is a state, give it another name.")
    if source == "start" and (reward or target == "end"):
        raise EpisodeError(
            "'start' only chooses the first state, so it has no reward and can't lead to 'end'. "
            "If it is a state, give it another name."
        )
    return Move(
        END if source == "start" else source,
        END if target == "end" else target,
        probability,
        reward,
    )


def _written(x: float) -> str:
    """The number as a decimal, or as a fraction where that is shorter, such as 1/13."""
    decimal, fraction = repr(float(x)).removesuffix(".0"), Fraction(x).limit_denominator(100_000)
    is_better = len(decimal) > 8 and len(str(fraction)) < len(decimal)
    return str(fraction) if is_better and math.isclose(fraction, x, rel_tol=1e-14) else decimal
