"""Results as CSV that is safe to open in a spreadsheet, and episodes as JSON that reads back."""

import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mcfv.episodes import Episodes
from mcfv.spelling import NUMBER

_FORMULA = r"^\s*[-+=@＝＋－＠]|^[\t\r]"


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 CSV. A `state` that a spreadsheet would run as a formula gets a leading apostrophe."""
    states = frame["state"]
    is_formula = states.str.contains(_FORMULA) & ~states.str.contains(f"^{NUMBER}$")
    if is_formula.any():
        frame = frame.assign(state=states.mask(is_formula, "'" + states))
    file = io.BytesIO()
    options = pyarrow.csv.WriteOptions(quoting_header="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(frame, preserve_index=False), file, options)
    return file.getvalue()


def to_json(episodes: Episodes) -> bytes:
    """A list of episodes, one a line, each a list of [label, reward] pairs.

    If any was cut off, each is instead {"steps": that list, "truncated": true or false}.
    """
    if not len(episodes):
        return b"[]\n"
    text = pa.large_string()
    labels = pa.array([json.dumps(label, ensure_ascii=False) for label in episodes.labels], text)
    rewards = pa.array(episodes.rewards).cast(text)  # the shortest digits that read back exactly
    steps = pc.binary_join_element_wise(labels.take(episodes.codes), rewards, pa.scalar(",", text))
    lists = pa.LargeListArray.from_arrays(episodes.offsets, steps)
    lines = pc.binary_join(lists, pa.scalar("],[", text)).to_pylist()
    if episodes.cut_off.any():
        flags = np.where(episodes.cut_off, "true", "false").tolist()
        objects = (
            f'{{"steps": [[{line}]], "truncated": {flag}}}'
            for line, flag in zip(lines, flags, strict=True)
        )
        return ("[" + ",\n".join(objects) + "]\n").encode()
    return ("[[[" + "]],\n[[".join(lines) + "]]]\n").encode()
