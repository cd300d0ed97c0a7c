"""Parquet files. A small one can hold gigabytes, so its size is checked as it is unpacked."""

from hashlib import sha256
from json import JSONDecodeError
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mcfv.reading.limits import MAX_BYTES, check_shape, check_size, check_steps
from mcfv.reading.model import Job, ReadError
from mcfv.reading.rows import Rows, table
from mcfv.reading.text.arrays import Text, as_text, join, plain, rewrite
from mcfv.reading.text.words import name_steps

_FEWEST_ROWS, _MOST_ROWS = 32, 2**16  # in a batch
_TEXTS = (pa.string(), pa.large_string(), pa.binary(), pa.large_binary())


def read(data: bytes, job: Job) -> Rows:
    try:
        file, batch_size = _open(data)
        names = file.schema_arrow.names
        parts: list[list[Text]] = [[as_text([])] for _ in names]
        size = done = 0
        for batch in file.iter_batches(batch_size):
            job.progress(0.5 * min(done / max(file.metadata.num_rows, 1), 1))
            batch.validate(full=True)
            done += len(batch)
            size += sum(map(_full_size, batch.columns))
            check_size(size)
            for part, column in zip(parts, batch.columns, strict=True):
                part.append(_as_cells(column))
        columns = [pa.concat_arrays(part) for part in parts]
        for name, column in _indexes(file, done).items():
            names, columns = [name, *names], [column, *columns]
    except (pa.ArrowException, OSError, KeyError, UnicodeError, JSONDecodeError):
        raise ReadError("The Parquet file is damaged. Write it again, or save it as CSV.") from None
    rows = table(names, columns, np.arange(1, done + 1))
    rows.unit = "Row"
    return rows


def _indexes(file: Any, size: int) -> dict[str, Text]:
    """A named index that counts up, which pandas keeps as metadata and not as a column."""
    return {
        str(index["name"]): plain(pa.array(index["start"] + index["step"] * np.arange(size)))
        for index in (file.schema_arrow.pandas_metadata or {}).get("index_columns", ())
        if isinstance(index, dict) and index["name"] is not None
    }


def _open(data: bytes) -> tuple[Any, int]:
    """The file, unless it says that it is too large, and how many rows are safe to read at once."""
    import pyarrow.parquet as pq

    about = pq.read_metadata(pa.BufferReader(data))
    check_steps(about.num_rows)
    check_shape(about.num_rows, about.num_columns)
    groups = map(about.row_group, range(about.num_row_groups))
    chunks = [group.column(k) for group in groups for k in range(about.num_columns)]
    size = sum(max(chunk.total_uncompressed_size, 4 * chunk.num_values) for chunk in chunks)
    check_size(size)
    # Text stays dictionary-encoded until its full size is known.
    texts = [chunk for chunk in chunks if "BYTE_ARRAY" in chunk.physical_type]
    encoded = {chunk.path_in_schema for chunk in texts if chunk.has_dictionary_page}
    # Values that share a prefix, or have a fixed size, can't be measured unread.
    unseen = [c for c in texts if "DELTA_BYTE_ARRAY" in c.encodings or "FIXED" in c.physical_type]
    batch_size = MAX_BYTES // (1 + sum(chunk.total_uncompressed_size for chunk in unseen))
    file = pq.ParquetFile(pa.BufferReader(data), read_dictionary=list(encoded))
    return file, min(max(batch_size, _FEWEST_ROWS), _MOST_ROWS)


def _is_list(array: Any) -> bool:
    return isinstance(array, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray)


def _full_size(array: Any) -> int:
    if pa.types.is_dictionary(array.type) and array.type.value_type in _TEXTS:
        return int(pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0)
    if pa.types.is_struct(array.type):
        return sum(map(_full_size, array.flatten()))
    return _full_size(array.values) if _is_list(array) else int(array.nbytes)


def _as_cells(array: Any) -> Text:
    """A column as the text that Python would print."""
    if isinstance(array, pa.ExtensionArray):
        return _as_cells(array.storage)
    if pa.types.is_map(array.type):
        array = array.cast(pa.list_(pa.struct([array.type.key_field, array.type.item_field])))
    if pa.types.is_boolean(array.type):
        array = plain(array)
    elif pa.types.is_struct(array.type):
        items, names = list(map(_as_items, array.flatten())), array.type.names
        if name_steps(names):
            items = [
                _between(f"{name!r}: ", item, "") for name, item in zip(names, items, strict=True)
            ]
            array = _between("{", join(items, ", "), "}")
        else:
            array = _between("[", join(items, ", "), "]")
    elif _is_list(array):
        offsets = np.append(0, np.cumsum(pc.list_value_length(array).fill_null(0)))
        items = _as_items(array.flatten())
        array = _between("[", pc.binary_join(pa.ListArray.from_arrays(offsets, items), ", "), "]")
    try:
        return array.cast(pa.string()).fill_null("")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # bytes, such as ids or images
        return as_text(["" if cell is None else _digest(cell) for cell in array.to_pylist()])


def _digest(cell: object) -> str:
    """Text that tells cells apart."""
    data = cell if isinstance(cell, bytes) else str(cell).encode()
    return data.hex() if len(data) <= sha256().digest_size else sha256(data).hexdigest()


def _as_items(array: Any) -> Text:
    """The same, for inside a list: text is in quotes, and nothing is None."""
    text = _as_cells(array)
    if array.type in _TEXTS or pa.types.is_dictionary(array.type):
        text = _between("'", rewrite(text, r"['\\]", r"\\\0"), "'")
    return pc.if_else(array.is_null(), "None", text)


def _between(left: str, text: Text, right: str) -> Text:
    return pc.binary_join_element_wise(left, text, right, "")
