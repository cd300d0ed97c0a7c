"""Tables as text: CSV, TSV, Markdown, and columns aligned with spaces."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from mcfv.episodes import Ints, count
from mcfv.reading.formats.tables import headers
from mcfv.reading.limits import BATCH, CELLS_A_BYTE, SAMPLE, check_shape
from mcfv.reading.model import Job, ReadError
from mcfv.reading.rows import Rows, table
from mcfv.reading.text.arrays import Text, as_cell, as_text, rewrite, trim
from mcfv.reading.text.words import ASIDE
from mcfv.spelling import either

_TUPLE = either(
    r"\((?:[^()\n]|\([^()\n]*\))*\)",  # (0, (1, 2))
    r"\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\]",  # [0, [1, 2]]
    r"\{[^{}\n]*\}",  # {'prob': 1}
)
_MARKDOWN = either(
    r"^(?:\*\*|\\text\w*\{)(.+)(?:\*\*|\})$",  # **A** or \textbf{A}
    r"^`(.+)`$",
    r"^\$([^$]+)\$$",
)
_SPARE_CELLS = 10**6  # so that no small table is refused for its short rows
_EXAMPLE = 'A row looks like 1,"(0, 1)",-0.5.'

Record = tuple[int, Sequence[str]]
"""A row's line number and its cells."""


def read(text: str, index: int, separator: str, job: Job) -> Rows:
    """The table whose header is on the line with this index."""
    if not separator.isascii():
        text, separator = text.replace(separator, ","), ","
    *titles, top, rest = (text if text.endswith("\n") else f"{text}\n").split("\n", index + 1)
    names, body = headers.split(top.removeprefix("# "), separator), rest.encode()
    check_shape(0, len(names))
    if separator == "," and _has_bare_tuples(body):
        body = (
            rewrite(as_cell(body), rf"(?m)(^|,) *([\w.]*(?:{_TUPLE}))", r'\1"\2"')[0]
            .as_py()
            .encode()
        )

    if regular := read_regular(body, separator, len(names)):
        columns, lines = regular
        lines += index + 2
    else:
        rows = records(body, separator, index + 2, job)
        if separator in headers.SPACES:  # pandas and R print row names that have no heading
            first = list(islice(rows, 1))
            names = ["", *names] if first and len(first[0][1]) == len(names) + 1 else names
            rows = chain(first, rows)
        budget = CELLS_A_BYTE * len(body) + _SPARE_CELLS
        columns, lines = gather(rows, len(names), budget, is_strict=separator in headers.SPACES)
    if separator == "|":
        columns = [rewrite(trim(column), _MARKDOWN, r"\1\2\3") for column in columns]
    found = table(names, columns, lines)
    found.titles = [headers.split(line, separator) for line in titles]
    return found


def _has_bare_tuples(body: bytes) -> bool:
    """Whether brackets stand outside quotes, so that the commas in them would split cells."""
    if b'"' not in body:
        return b"(" in body or b"[" in body or b"{" in body
    return bool(re.search(rb"[(\[{]", re.sub(rb'"[^"]*"', b"", body[: body.find(b"\n", BATCH)])))


def read_regular(body: bytes, separator: str, width: int) -> tuple[list[Text], Ints] | None:
    """What `gather(records(…))` gives, much faster, if every line is empty or has all its cells."""
    if separator in headers.SPACES or (b'"' in body and re.search(rb'(?m)(?:^|[,;|\t]) +"', body)):
        return None
    is_end = np.frombuffer(body, np.uint8) == ord("\n")
    size = int(np.count_nonzero(is_end))
    is_full = None
    if body.startswith(b"\n") or (is_end[1:] & is_end[:-1]).any():
        is_full = np.diff(np.flatnonzero(is_end), prepend=-1) > 1
    lines = np.arange(size) if is_full is None else np.flatnonzero(is_full)
    check_shape(len(lines), 1)
    names = [str(k) for k in range(width)]
    with suppress(pa.ArrowInvalid):
        found = pyarrow.csv.read_csv(
            pa.py_buffer(body),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=separator),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
        columns = [column.combine_chunks() for column in found.columns]
        # A quote that is never closed would swallow rows without a word.
        if len(found) == len(lines):
            return columns, lines
    return None


def records(body: bytes, separator: str, first_line: int, job: Job) -> Iterator[Record]:
    """Each row that is not an empty line, however many cells it has."""
    file = io.BytesIO(body)
    lines = map(bytes.decode, file)
    reader = csv.reader(lines, delimiter=separator[0], skipinitialspace=True)
    is_aligned = separator in headers.SPACES
    done = 0
    try:
        for row in (headers.split(line, separator) for line in lines) if is_aligned else reader:
            if done % SAMPLE == 0:
                job.progress(0.6 * file.tell() / len(body))
            if reader.line_num > done + 1:  # a note may run over several lines, but rows may not
                later = "".join(cell.partition("\n")[2] for cell in row)
                if later.count(separator) >= len(row) - 1 or '"' in later[-1:]:
                    raise csv.Error
            if row:
                yield first_line + done, row
            done = max(reader.line_num, done + 1)
    except csv.Error:
        problem = "a quote is not closed, or a cell is far too long"
        raise ReadError(f"Line {first_line + done}: {problem}. {_EXAMPLE}") from None


def gather(
    rows: Iterable[Record], width: int, budget: int, *, is_strict: bool = False
) -> tuple[list[Text], Ints]:
    """The columns, and each row's line. Short rows are filled up, unless `is_strict`."""
    parts, sizes, lines = [as_text([])], [], []
    rows = iter(rows)
    while batch := list(islice(rows, 1 + BATCH // width)):
        cells: list[str] = []
        for line, row in batch:
            if len(row) != width:
                row = _fitted(line, row, width, is_strict)
            if row:
                cells += row
                sizes.append(len(row))
                lines.append(line)
        parts.append(as_text(cells))
        check_shape(len(lines), 1)
    lengths = np.array(sizes, np.intp)
    used = int(lengths.max(initial=0))
    if len(lengths) * used > budget:
        raise ReadError("Most rows are far shorter than the header. Keep only the filled columns.")
    flat, firsts = pa.concat_arrays([*parts, as_text([""])]), lengths.cumsum() - lengths
    columns = [flat.take(np.where(k < lengths, firsts + k, len(flat) - 1)) for k in range(used)]
    empty = pa.repeat("", len(lengths))
    return columns + [empty] * (width - used), np.array(lines, np.intp)


def _fitted(line: int, row: Sequence[str], width: int, is_strict: bool) -> Sequence[str]:
    """A row that is not as wide as the header, cut down to it, or else as one cell of text."""
    text = " ".join(row).strip()
    if not text:
        return []
    if not (any(map(str.strip, row[width:])) or (is_strict and len(row) < width)):
        return row[:width]
    if not re.search(ASIDE, text):
        raise ReadError(
            f"Line {line} has {count(len(row), 'field')}, but the header has {width}. {_EXAMPLE}"
        )
    return [text]
