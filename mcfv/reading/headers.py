"""Finding a table's header among its first lines, and the separator that goes with it."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from mcfv.reading.cells import is_number
from mcfv.reading.model import MAX_COLUMNS, Options
from mcfv.reading.words import role_of

HEAD = 60
"""The header must be among this many first lines."""
SPACES = ("  ", " ")
_SEPARATORS = ("\t", ";", ",", "|", *SPACES)
_NOT_A_NAME = re.compile(r"->|=>|→|\\to\b|arrow|^\w+ ?[:=] *\S|^[A-Z][-+−]\d|^[(\[]['\"(\[]|,$")


class Header(NamedTuple):
    """A row that may be the header. Its fields are the evidence, strongest first."""

    is_known: bool
    """Whether its names mean something, as `state` and `reward` do."""
    fits: bool
    """Whether the first row of numbers below it is as wide."""
    names: int
    rows_alike: int
    row: int


def find_in_text(lines: list[str], options: Options) -> tuple[int, str] | None:
    """The index of the header's line, and the separator."""
    found = []
    for separator in _SEPARATORS:
        if any(separator in line for line in lines):
            header = find([split(line, separator) for line in lines], options)
            if header and (header.is_known or separator != " "):
                found.append((header, separator))
    if not found:
        return None
    header, separator = max(found, key=lambda f: (f[0][:3], f[1] not in SPACES, f[0].rows_alike))
    return header.row, separator


def find(rows: Sequence[Sequence[str]], options: Options) -> Header | None:
    chosen = {*options.state, options.reward, options.episode}
    words = [[cell.strip() for cell in row[:MAX_COLUMNS] if cell.strip()] for row in rows]
    numbers = [sum(map(is_number, row[:50])) for row in words]
    found, has_data = [], False
    for index, names in enumerate(words):
        below = [words[k] for k in range(index + 1, len(words)) if numbers[k]][:20]
        alike = sum(len(row) == len(below[0]) for row in below)
        fits = any(len(row) - len(names) in (0, 1) for row in below[:2])  # rows may have an index
        fits = fits and not any(cell.endswith(",") for cell in below[0][:-1])
        could_be = len(names) > 1 and not any(map(_NOT_A_NAME.search, names))
        could_be = could_be and names[0].endswith(":") == names[-1].endswith(":")
        if could_be and numbers[index] < len(names[:50]) - 1:
            roles = {"_" + name if name in chosen else role_of(name) for name in names} - {None}
            is_known = len(roles) > 1 and not roles <= {*"atdcn"}
            if numbers[index]:  # pandas may number some columns, but "S, 1, R, 2" is an episode
                is_known &= sum(len(name) > 4 and bool(role_of(name)) for name in names) > 1
            if is_known and (fits or (2 * len(roles) > len(names) and not has_data)):
                found.append(Header(True, fits, len(roles), alike, index))
            elif fits and 2 * alike > len(below) and not (numbers[index] or has_data):
                is_remark = re.search("[:=#]", "".join(names))
                found += [] if is_remark else [Header(False, fits, len(names), alike, index)]
        has_data |= numbers[index] > (not fits) and len(names) > 1
    # A header may repeat further down, and a title may be as wide as the header.
    return max(found, key=lambda h: (h[:3], -h.row if h.is_known else h.row), default=None)


def split(line: str, separator: str) -> list[str]:
    """The cells of one line."""
    line = line[:20_000]
    if separator == "  ":
        return re.split(r"\s\s+", line.strip()) if line.strip() else []
    if separator == " ":
        found = re.findall(r'"([^"]{0,999})"|([(\[][^()\[\]]*[)\]](?!\S)|\S+)', line)
        return [quoted or bare for quoted, bare in found]
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
