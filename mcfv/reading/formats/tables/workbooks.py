"""Excel workbooks. A small one can hold gigabytes, so it is measured before it is opened."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.episodes import Ints
from mcfv.reading.formats.tables import delimited, headers
from mcfv.reading.limits import HEAD, LINE_START, MAX_BYTES, SAMPLE, check_size
from mcfv.reading.model import Job, ReadError
from mcfv.reading.rows import Rows, table
from mcfv.reading.text.arrays import matches, rewrite
from mcfv.reading.text.words import NOT_CALCULATED
from mcfv.spelling import visible

_DAMAGED = "The workbook is damaged, or is not .xlsx. Save it as .xlsx or CSV."
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)
_CELL_BYTES = 8
"""What a cell counts for, even an empty one."""
_FORMULA = rb'<c (r="\w+")[^>]*><f\b[^>]*?(?:/>|>[^<]*</f>)'


def read(data: bytes, job: Job) -> dict[str, Rows] | str:
    """The table on each sheet that is not empty. A sheet with no header has no columns.

    If the only sheet has no header, this gives its text, as if it were copied.
    """
    result, sheets = {}, _open(_unzip(data))
    for name, (sheet, is_hidden) in sheets.items():
        head = [cells for _, cells in islice(_records(sheet, job), HEAD)]
        result[name] = Rows([], int, titles=head)
        if header := headers.find(head, job.options):
            names, body = list(head[header.row]), islice(_records(sheet, job), header.row + 1, None)
            result[name] = table(names, *delimited.gather(body, len(names), MAX_BYTES))
            result[name].titles = head[: header.row]
        elif len(sheets) == 1:
            return "\n".join("\t".join(cells).rstrip() for _, cells in _records(sheet, job))
        result[name].is_hidden, result[name].has_formulas = is_hidden, True
    return result


def _records(sheet: Any, job: Job) -> Iterator[delimited.Record]:
    for done, row in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        if done % SAMPLE == 0:
            job.progress(0.6 * min(done / sheet.height, 1))
        yield done, [_cell_text(cell) for cell in row]


def _cell_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return visible(str(getattr(cell, "value", cell)))  # an error such as #DIV/0! has a value


def _unzip(data: bytes) -> dict[str, bytes]:
    """The workbook's parts. None is read beyond the size that it declares."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_FAULTS:
        raise ReadError(_DAMAGED) from None
    check_size(sum(member.file_size for member in archive.infolist()))
    try:
        return {m.filename: archive.open(m).read(m.file_size) for m in archive.infolist()}
    except _ZIP_FAULTS:
        raise ReadError(_DAMAGED) from None


def _open(parts: dict[str, bytes]) -> dict[str, tuple[Any, bool]]:
    """Each sheet, and whether it is hidden. The library sees only the parts that were measured."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    shared = b"".join(xml for name, xml in parts.items() if "sharedstrings" in name.lower())
    lengths = np.append(pc.binary_length(_after(shared, "si")), [0])
    grids = [xml for xml in parts.values() if b"sheetData" in xml]
    check_size(sum(_full_size(xml, lengths) for xml in grids))
    if "xl/workbook.xml" not in parts:
        raise ReadError(_DAMAGED)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in filter(None, parts):
            archive.writestr(name, _marked(parts[name], parts["xl/workbook.xml"]))
    file.seek(0)
    sheets, size = {}, 0
    try:
        book = CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            if sheet.height:
                sheets[about.name] = sheet, about.visible != SheetVisibleEnum.Visible
            size += _CELL_BYTES * sheet.height * sheet.width
            check_size(size)
    except (CalamineError, OSError):
        raise ReadError(_DAMAGED) from None
    return sheets


def _marked(xml: bytes, book: bytes) -> bytes:
    """A sheet with a mark in place of each formula that was never calculated.

    A program that writes formulas leaves out their results, or makes them all 0 and asks for them
    to be calculated on opening.
    """
    if b"<f" not in xml:
        return xml
    results = set(re.findall(rb"(?:</f>|<f\b[^>]*/>)<v>([^<]+)", xml))
    is_waiting = results == {b"0"} and re.search(rb'fullCalcOnLoad="(?:1|true)"', book)
    no_result = rb"(?:<v>0</v>)?</c>" if is_waiting else rb"(?:<v ?/>|<v></v>)?</c>"
    mark = rb'<c \1 t="str"><v>' + NOT_CALCULATED.encode() + b"</v></c>"
    return re.sub(rb'(?!<c [^>]*t="str")' + _FORMULA + no_result, mark, xml)


def _full_size(xml: bytes, shared_lengths: Ints) -> int:
    """A sheet's size as a full grid of cells, with its shared texts written out."""
    rows, cells = _after(xml, "row"), _after(xml, "c")
    cells = cells.filter(~matches(cells, r"^[^>]*/>"))  # a cell with only a style takes no room
    height = 0 if matches(rows[:1], r"^[^>]*\br=").all() else len(rows)
    for tags in rows.filter(matches(rows, r"</c>")), cells:
        numbers = _found(tags, r"""r=["'][A-Za-z]*(?P<x>\d{1,18})""").cast(pa.int64())
        height = max(height, pc.max(numbers).as_py() or 0)
    width = pc.max(pc.count_substring(rows, "</c>")).as_py() or 0
    for letters in _found(cells, r"""r=["'](?P<x>[A-Za-z]{1,9})""").unique().to_pylist():
        column = sum((ord(letter) - 64) * 26**k for k, letter in enumerate(letters.upper()[::-1]))
        width = max(width, column)
    uses = _found(cells, r"""t=["']s["'][^>]*>\s*<v>(?P<x>\d{1,18})""").cast(pa.int64())
    return int(_CELL_BYTES * width * height + int(shared_lengths.take(uses, mode="clip").sum()))


def _after(xml: bytes, tag: str) -> Any:
    """What follows each opening tag of this name, whatever its namespace."""
    text = pa.array([xml], pa.binary())
    if re.search(rb"<\w+:(?:sst|worksheet)\b", xml[:LINE_START]):
        text = rewrite(text, r"<\w+:", "<")
    return pc.split_pattern_regex(text, rf"<{tag}\b").flatten()[1:]


def _found(tags: Any, attribute: str) -> Any:
    """The group `x`, from each tag that has the attribute."""
    return pc.extract_regex(tags, rf"^[^>]*?\b{attribute}").drop_null().field("x").cast(pa.string())
