"""Read episodes as people write and log them. Nothing is ever evaluated.

Three grammars turn a file into `rows` of fields, and `loading` chooses among them:

- `literals`, for JSON and Python, with `brackets` and `captions`
- `tables`, with `headers`, `workbooks` and `parquet`
- `sequences`, for an episode a line, with `lines` and `flat`

Then `layout` decides what the rows mean, with `fields`, `boundaries` and `ordering`.
"""

from mcfv.reading.cells import clean_label
from mcfv.reading.loading import HINTS, load, parse, read, read_bytes
from mcfv.reading.model import MAX_BYTES, SPLITS, Ambiguous, Options, Preview, ReadError, Reading

__all__ = [
    "HINTS",
    "MAX_BYTES",
    "SPLITS",
    "Ambiguous",
    "Options",
    "Preview",
    "ReadError",
    "Reading",
    "clean_label",
    "load",
    "parse",
    "read",
    "read_bytes",
]
