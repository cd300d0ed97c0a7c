"""Data as programs hold it: DataFrames, arrays by name, and lists of step tuples or dicts."""

import io
import zipfile
from collections.abc import Iterable, Mapping, Sized
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from mcfv.basics.pairs import factorize
from mcfv.labels import label_of
from mcfv.reading.limits import check_shape, check_size
from mcfv.reading.model import Job, ReadError, quote
from mcfv.reading.rows import Rows, side_by_side, which_are_cut_off
from mcfv.reading.text.arrays import Text, as_text, plain, run_starts
from mcfv.reading.text.words import is_reward

_EXAMPLE = "Episodes look like [[('A', 1), ('B', 0)], [('B', 2)]], or are a DataFrame."


def read(data: object, job: Job) -> Rows:
    if isinstance(data, pd.DataFrame):
        rows = _frame(data, job)
    elif hasattr(data, "__arrow_c_stream__") and hasattr(data, "columns"):  # Polars or Arrow
        rows = _frame(pa.table(data).to_pandas(), job)
    elif isinstance(data, Mapping):
        rows = _parallel([{name: _flat(value) for name, value in data.items()}], job)
    elif isinstance(data, np.ndarray) and data.dtype.names:
        rows = _parallel([{name: data[name] for name in data.dtype.names}], job)
    elif isinstance(data, Iterable):
        rows = _sequence(list(data), job)
    else:
        raise ReadError(f"A {type(data).__name__} holds no episodes. {_EXAMPLE}")
    rows.exact, rows.unit, rows.line = set(range(len(rows.columns))), "Row", int
    return rows


def read_npz(data: bytes, job: Job) -> Rows:
    """NumPy's archive of arrays by name. Arrays of objects are pickles, and are never opened."""
    try:
        check_size(sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()))
        arrays = dict(np.load(io.BytesIO(data), allow_pickle=False))
    except ReadError:
        raise
    except Exception:  # the zip, its compression and each array's header have their own errors
        raise ReadError(
            "The .npz file is damaged, or holds Python objects, which are never opened. Save flat "
            "arrays of numbers or text, with an episode or done array to part the episodes."
        ) from None
    return read(arrays if len(arrays) != 1 else next(iter(arrays.values())), job)


def _frame(frame: pd.DataFrame, job: Job) -> Rows:
    check_shape(len(frame), 1)
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names = [str(name) for name in frame.columns]
    rewards = [k for k, name in enumerate(names) if is_reward(name, job)]
    if len(frame) and rewards and _is_list(frame.iat[0, rewards[0]]):  # an episode a row
        return _parallel(frame.to_dict("records"), job)
    return Rows([_column(frame.iloc[:, k]) for k in range(len(names))], int, names)


def _sequence(items: list[Any], job: Job) -> Rows:
    """Rows from a list of steps, or of episodes."""
    items = [
        item if isinstance(item, Sized) or not _is_list(item) else list(item) for item in items
    ]
    first = next((item for item in items if not isinstance(item, Sized) or len(item)), None)
    if first is None:
        return Rows([], int)
    if isinstance(first, pd.DataFrame):
        rows = _frame(pd.concat(items), job)
        rows.starts, rows.marked_by = run_starts(np.array(list(map(len, items)))), "DataFrame"
        return rows
    if isinstance(first, Mapping) and _holds_lists(first, job):
        return _parallel(items, job)
    if _is_step(first):
        return _steps(items, [len(items)])
    if not all(map(_is_list, items)):
        raise ReadError(f"Each episode must be a list of steps. {_EXAMPLE}")
    return _steps(list(chain.from_iterable(items)), list(map(len, items)))


def _steps(steps: list[Any], lengths: list[int]) -> Rows:
    check_shape(len(steps), 1)
    kinds = set(map(type, steps))
    if all(issubclass(kind, Mapping) for kind in kinds):
        keys = list(dict.fromkeys(chain.from_iterable(steps)))
        check_shape(len(steps), len(keys))
        names, columns = list(map(str, keys)), [[step.get(key) for step in steps] for key in keys]
    elif all(issubclass(kind, tuple | list | np.ndarray) for kind in kinds):
        if len(widths := set(map(len, steps))) > 1:
            raise ReadError(f"Steps have from {min(widths)} to {max(widths)} fields. {_EXAMPLE}")
        names = list(getattr(steps[0], "_fields", ()))
        columns = [[step[k] for step in steps] for k in range(min(widths))]
    else:
        raise ReadError(f"Each step must be a tuple, or each a dict. {_EXAMPLE}")
    starts = run_starts(np.array(lengths))
    return Rows(list(map(_column, columns)), int, names or None, starts, "lists")


def _parallel(episodes: list[Any], job: Job) -> Rows:
    """Rows from dicts of parallel lists. One dict may hold many episodes, flat or as lists."""
    if not all(
        isinstance(each, Mapping) and each.keys() == episodes[0].keys() for each in episodes
    ):
        raise ReadError("Each episode must be a dict with the same keys.")
    listed = [key for key, value in episodes[0].items() if _is_list(value)]
    if not listed:
        raise ReadError(f"A dict must hold lists, such as states and rewards. {_EXAMPLE}")
    rewards = [episodes[0][key] for key in listed if is_reward(str(key), job)]
    if len(episodes) == 1 and rewards and len(rewards[0]) and _is_list(next(iter(rewards[0]))):
        if len({len(episodes[0][key]) for key in listed}) > 1 or isinstance(rewards[0], np.ndarray):
            raise ReadError(
                "The rewards have more than one dimension. Give flat arrays with an episode or "
                "done array, or a list for each episode."
            )
        each = zip(*(episodes[0][key] for key in listed), strict=True)
        return _parallel([dict(zip(listed, values, strict=True)) for values in each], job)

    lists = {}
    for key in listed:
        parts = [each[key] for each in episodes]
        if not all(map(_is_list, parts)):
            raise ReadError(f"{quote(key)} is a list in some episodes, but not in all.")
        cells = _column(parts[0] if len(parts) == 1 else list(chain.from_iterable(parts)))
        lists[str(key)] = cells, np.array(list(map(len, parts)))
    rows = side_by_side(lists, lambda episode: episode + 1, "Episode")
    details = {str(key): [each[key] for each in episodes] for key in episodes[0].keys() - listed}
    cut_off = which_are_cut_off({k: plain(_column(each)) for k, each in details.items()}, job)
    if cut_off is not None:
        rows.cut_off = np.repeat(cut_off, np.max([sizes for _, sizes in lists.values()], axis=0))
    return rows


def _column(values: Any) -> Text:
    """Numbers and flags stay as they are. Other values become labels."""
    if isinstance(values, pd.Series) and isinstance(values.dtype, pd.StringDtype):
        return pa.chunked_array(pa.array(values)).combine_chunks().fill_null("").cast(pa.string())
    if isinstance(values, pd.Series | np.ndarray):
        values = np.asarray(values if values.dtype != "category" else values.astype(object))
        if values.ndim == 1 and values.dtype.kind in "biuf":
            return pa.array(values.astype(np.float32) if values.dtype == np.float16 else values)
        if values.ndim == 2 and values.dtype.kind in "biuf":
            fields = pd.DataFrame(values)
            groups = fields.groupby([*fields.columns], sort=False, dropna=False).ngroup()
            firsts = as_text(map(label_of, values[~groups.duplicated()]))
            return pa.DictionaryArray.from_arrays(groups.to_numpy(), firsts)
    values = list(values)
    if set(map(type, values)) == {float}:
        return pa.array(values)
    if values and isinstance(values[0], Mapping):  # such as Gymnasium's info
        values = list(map(str, values))
    codes, distinct = factorize(values)
    labels = ["" if value is None or value is pd.NA else label_of(value) for value in distinct]
    return pa.DictionaryArray.from_arrays(codes, as_text(labels))


def _flat(value: object) -> object:
    """An array of shape (n, 1), in which some libraries keep a number a step, as one of (n,)."""
    return value[:, 0] if isinstance(value, np.ndarray) and value.shape[1:] == (1,) else value


def _is_list(value: object) -> bool:
    is_scalar = isinstance(value, np.ndarray) and value.ndim == 0
    return isinstance(value, Iterable) and not (
        isinstance(value, str | bytes | Mapping) or is_scalar
    )


def _is_step(item: Any) -> bool:
    """Whether it is a step, and not a list of steps: some field of it is a plain value."""
    if isinstance(item, Mapping):
        return True
    return _is_list(item) and any(not (_is_list(f) or isinstance(f, Mapping)) for f in item)


def _holds_lists(item: Mapping[Any, Any], job: Job) -> bool:
    rewards = [value for key, value in item.items() if is_reward(str(key), job)]
    return all(map(_is_list, rewards or item.values()))
