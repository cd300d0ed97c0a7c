"""Finding a table's header among its first lines, and the separator that goes with it."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from mcfv.reading.limits import FIRST_CELLS, MAX_COLUMNS, NEIGHBOURS
from mcfv.reading.model import Options
from mcfv.reading.text.numbers import is_number
from mcfv.reading.text.words import RULE, role_of
from mcfv.spelling import ARROW, either

SPACES = ("  ", " ")
_WIDEST_TITLE = 10
_LONGEST_HEADER = 100_000  # characters, which is within what the csv module takes in one cell
_SEPARATORS = ("\t", ";", ",", "，", "|", *SPACES)
_PART_OF_AN_EPISODE = re.compile(
    either(
        ARROW,
        r"\\xrightarrow",
        r"^\w+ ?[:=：] *\S",  # A: 1
        r"[^_t\s{] ?[+−]\d",  # A+1, but not r_t+1
        r"^[A-Z]-\d",  # B-4
        r"^[(\[]['\"(\[]",  # [('A'
        r",$",
        r"^[-.\d]+,? [-.\d]",  # 0, 1
    )
)
_WHOLE_EPISODE = re.compile(
    either(
        rf"^\D*\d.{{0,200}}(?:{ARROW})",  # A+1 ->
        r", ?-?\d[\d.]*,",  # A, 1, B
    )
)


class Header(NamedTuple):
    """A row that may be the header. Its fields are the evidence, strongest first."""

    is_known: bool
    """Whether its names mean something, as `state` and `reward` do."""
    fits: bool
    """Whether the first rows of numbers below it are as wide."""
    names: int
    row: int


def find_in_text(lines: list[str], options: Options) -> tuple[int, str] | None:
    """The index of the header's line, and the separator."""
    found = []
    for separator in _SEPARATORS:
        if any(separator in line for line in lines):
            header = find([split(line, separator) for line in lines], options)
            if header and (separator != " " or _is_parted_by_spaces(header, lines[header.row])):
                found.append((header, separator))
    if not found:
        return None
    header, separator = max(found, key=lambda each: each[0][:3])
    return header.row, separator


def _is_parted_by_spaces(header: Header, line: str) -> bool:
    """Any line of words has spaces, so it takes known names, and no commas, to show cells."""
    return header.is_known and "," not in line and (header.fits or "\t" not in line)


def find(rows: Sequence[Sequence[str]], options: Options) -> Header | None:
    """The first row of known names or, failing that, the row of words just above the numbers."""
    words = [[cell.strip() for cell in row[:MAX_COLUMNS] if cell.strip()] for row in rows]
    has_numbers = [any(map(is_number, row[:FIRST_CELLS])) for row in words]
    known, unknown, is_above_data = [], None, True
    for index, names in enumerate(words):
        below = [words[k] for k in range(index + 1, len(words)) if has_numbers[k]][:NEIGHBOURS]
        fits = _fits(names, below)
        if _could_be_names(names):
            roles = _roles(names, options)
            is_plain = roles > 2 or 2 * roles > len(names) or len(names) > _WIDEST_TITLE
            if roles and (fits or (is_plain and is_above_data)):
                known.append(Header(True, fits, roles, index))
            elif fits and is_above_data and not has_numbers[index] and _is_regular(names, below):
                unknown = Header(False, fits, len(names), index)
        # One number in a row as wide as the next may be a title's, as in "Week 3, 2024".
        if len(names) > 1 and sum(map(is_number, names[:FIRST_CELLS])) > (0 if fits else 1):
            is_above_data = False
    return max(known, key=lambda header: header[:3], default=unknown or _over_episodes(words))


def _over_episodes(words: list[list[str]]) -> Header | None:
    """A first row of plain words, over a row as wide that has a whole episode in one cell."""
    rows = [row for row in words if row and not re.match(RULE, " ".join(row))]
    if len(rows) < 2 or not _could_be_names(rows[0]) or re.search(r"[\d#]", "".join(rows[0])):
        return None
    # A cell with no comma, before others, may be only the start of a line of steps.
    cells = [cell for cell in rows[1] if "," in cell or cell is rows[1][-1]]
    if len(rows[1]) == len(rows[0]) and any(map(_WHOLE_EPISODE.search, cells)):
        return Header(False, True, len(rows[0]), words.index(rows[0]))
    return None


def _could_be_names(cells: list[str]) -> bool:
    if (
        len(cells) < 2
        or re.match(RULE, " ".join(cells[:FIRST_CELLS]))
        or any(map(_PART_OF_AN_EPISODE.search, cells[:FIRST_CELLS]))
    ):
        return False
    is_a_label = len({cell.endswith(":") for cell in cells}) > 1  # as in `State: A`
    return not is_a_label and sum(not is_number(cell) for cell in cells[:FIRST_CELLS]) > 1


def _roles(names: list[str], options: Options) -> int:
    """How many roles the names give, or 0 if that is too few to show a header."""
    chosen = {*options.state, options.reward, options.episode}
    if {"from", "to"} <= set(map(str.lower, names[:FIRST_CELLS])):  # as in a table of transitions
        return 3
    roles = {f"={name}" if name in chosen else role_of(name) for name in names} - {None}
    if len(roles) < 2 or roles <= {*"atdcn"}:
        return 0
    # pandas may number some columns, but "S, 1, R, 2" is an episode.
    is_spelled_out = sum(len(name) > 4 and bool(role_of(name)) for name in names) > 1
    numbers = [name for name in names[:FIRST_CELLS] if is_number(name)]
    is_numbered = numbers == [str(k) for k in range(len(numbers))]
    return len(roles) if not numbers or (is_spelled_out and is_numbered) else 0


def _fits(names: list[str], below: list[list[str]]) -> bool:
    """Whether one of the next two rows has a cell for each name, and perhaps an index."""
    is_as_wide = any(len(row) - len(names) in (0, 1) for row in below[:2])
    return is_as_wide and not any(cell.endswith(",") for cell in below[0][:-1])


def _is_regular(names: list[str], below: list[list[str]]) -> bool:
    is_remark = re.search("[:=]|^# ", " ".join(names[:FIRST_CELLS])) and names[0] != "#"
    return not is_remark and 2 * sum(len(row) == len(below[0]) for row in below) > len(below)


def split(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    if separator == "  ":
        return re.split(r"\s\s+", line.strip()) if line.strip() else []
    if separator == " ":
        found = re.findall(r'"([^"]{0,999})"|([(\[][^()\[\]]*[)\]](?!\S)|\S+)', line)
        return [quoted or bare for quoted, bare in found]
    reader = csv.reader([line[:_LONGEST_HEADER]], delimiter=separator, skipinitialspace=True)
    return next(reader, [])
