"""Read episodes as people write and log them. Nothing is ever evaluated.

A reading is accepted when it accounts for the whole input and no other reading does. Otherwise
the user is asked, or told what could not be read.

    loading   files to episodes, through the two stages below
    meaning/  what rows mean: shapes, boundaries, order and timing. Only this stage asks.
    formats/  bytes or objects to `rows`: tables, literals, slides and data in memory
    text/     tokens, numbers, labels and known words
"""

from mcfv.reading.limits import MAX_BYTES
from mcfv.reading.loading import HINTS, load, parse, read, read_bytes
from mcfv.reading.model import (
    CHOICES,
    MOST_BINS,
    Ambiguous,
    Notice,
    Options,
    Preview,
    ReadError,
    Reading,
)

__all__ = [
    "CHOICES",
    "HINTS",
    "MAX_BYTES",
    "MOST_BINS",
    "Ambiguous",
    "Notice",
    "Options",
    "Preview",
    "ReadError",
    "Reading",
    "load",
    "parse",
    "read",
    "read_bytes",
]
