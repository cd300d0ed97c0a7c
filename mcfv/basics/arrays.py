"""The kinds of array that the core passes around, and fast ways to make them."""

import struct
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]


def packed(numbers: list[Any], code: str) -> NDArray[Any]:
    """An array of numbers. This is faster than NumPy's own way, and refuses text and None."""
    return np.frombuffer(struct.Struct(f"{len(numbers)}{code}").pack(*numbers), code)


def narrow(numbers: Ints) -> Ints:
    """The same in as few bytes as they need. NumPy sorts up to 16 bits in linear time."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def text_index(texts: Sequence[str], name: str) -> "pd.Index[str]":
    """A pandas index, made in pieces, since other threads must wait while each is converted."""
    pieces = [texts[i : i + 100_000] for i in range(0, len(texts), 100_000)]
    kind = pa.large_string()
    text = pa.chunked_array([pa.array(piece, kind) for piece in pieces], kind).combine_chunks()
    return pd.Index(pd.array(text, dtype="str"), name=name)
