"""From files or text to episodes: choose each file's grammar, lay out its rows, join the files."""

import math
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import charset_normalizer
import numpy as np

from mcfv.episodes import Episodes, Progress
from mcfv.reading import headers, layout, literals, parquet, sequences, tables, workbooks
from mcfv.reading.model import (
    MAX_BYTES,
    Ambiguous,
    Job,
    Options,
    Preview,
    ReadError,
    Reading,
    check_size,
    check_steps,
    quote,
)
from mcfv.reading.rows import Rows

Path: TypeAlias = str | os.PathLike[str]

HINTS = {
    "An episode a line": "A+3 -> A+2 -> B-4\nB-2 -> A+3 -> B-3",
    "A table": "episode,state,reward\n1,A,3\n1,B,-4\n2,B,-2",
    "Python or JSON lists": "[[('A', 3), ('B', -4)],\n [('B', -2), ('A', 3)]]",
}
_DEFAULTS = Options()
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NO_EPISODES = "There are no episodes. One looks like A, 0, B, 1 or A+3 -> B-4."
_NESTED = re.compile(r"\[\s{0,99}[(\[{]|\{\s{0,99}[\"']|\w\(\w+=[^\n=]{1,99}=")
_OPENING = re.compile(r"^[^,(\[{$\\]*+(?:[\[{]|\( *\( *\(|\($)")
_ARROW = re.compile(r"->|=>|[→⟶⇒]|\\to\b|arrow")


def load(
    files: Sequence[tuple[str, bytes]],
    options: Options = _DEFAULTS,
    progress: Progress | None = None,
) -> Reading:
    """Read files, given as (name, content), into one set of episodes."""
    total = sum(len(data) for _, data in files)
    check_size(total)
    parts: list[layout.Steps] = []
    notices: list[str] = []
    gammas: set[float] = set()
    previews: list[Preview] = []
    done = 0
    for name, data in files:
        prefix = f"{quote(name)}: " if len(files) > 1 else ""
        job = Job(options, _share(progress, done, len(data), total), gammas=gammas)
        with _naming(prefix, None):
            sheets = _rows(data, job)
        for sheet, rows in sheets.items():
            place = f"{prefix}Sheet {quote(sheet)}: " if len(sheets) > 1 else prefix
            previews.append(rows.preview())
            if len(rows):
                with _naming(place, previews[-1]):
                    parts.append(layout.arrange(rows, job, is_alone=len(files) == len(sheets) == 1))
            else:
                previews.pop()
                job.notices.append(f"{place.removeprefix(prefix)}There are no episodes in it.")
        notices += [prefix + notice for notice in dict.fromkeys(job.notices)]
        check_steps(sum(len(part.codes) for part in parts))
        done += len(data)

    if not any(len(part.codes) for part in parts):
        with _naming("", previews[0] if previews else None):
            raise ReadError(_NO_EPISODES if not parts else f"No state has a reward. {_NO_EPISODES}")
    episodes = _joined(parts)
    if len(notices) > 6:
        notices[5:] = [f"There are {len(notices) - 5:,} more notices like these."]
    if len(gammas) > 1:
        notices.append("The text gives more than one γ, so none is used.")
    if episodes.n_steps >= 20 and len(episodes.labels) > 0.9 * episodes.n_steps:
        notices.append(
            "Almost every state is seen only once, so there is little to average. "
            "Check the state column, or round continuous states."
        )
    if len(episodes) == episodes.n_steps > 2 and not options.split:
        notices.append("Every episode has one step, so γ has no effect. Check where episodes end.")
    others = " (in the first file)" if len({part.description for part in parts}) > 1 else ""
    summary = f"{episodes.describe()}; {parts[0].description}{others}"
    gamma = gammas.pop() if len(gammas) == 1 else None
    _share(progress, 0, 1, 1)(1)
    return Reading(episodes, summary, tuple(notices), gamma, previews[0])


def read(
    path: Path,
    *more_paths: Path,
    state: str | Sequence[str] | None = None,
    reward: str | None = None,
    episode: str | None = None,
    fields: str | None = None,
    split: str | None = None,
    reward_on: str | None = None,
) -> Episodes:
    """The episodes in one or more files. Anything that you should know comes as a warning.

    `state`, `reward` and `episode` name columns, and `fields` says what unnamed fields are, as in
    "s,a,r". `split` says where episodes end (see SPLITS). `reward_on` is "leaving" or "arrival".
    """
    options = Options(_names(state), reward, episode, fields, split, reward_on)
    files = [(os.path.basename(each), read_bytes(each)) for each in (path, *more_paths)]
    return _with_warnings(load(files, options))


def parse(
    text: str,
    *,
    state: str | Sequence[str] | None = None,
    reward: str | None = None,
    episode: str | None = None,
    fields: str | None = None,
    split: str | None = None,
    reward_on: str | None = None,
) -> Episodes:
    """The episodes in a text. The options are those of `read`."""
    options = Options(_names(state), reward, episode, fields, split, reward_on)
    check_size(len(text))
    return _with_warnings(load([("", text.encode("utf-8-sig", "replace"))], options))


def read_bytes(path: Path) -> bytes:
    """A file's content, unless it is too large."""
    try:
        with open(path, "rb") as file:
            check_size(os.fstat(file.fileno()).st_size)
            data = file.read(MAX_BYTES + 1)  # a pipe has no size until it is read
    except OSError as error:
        raise ReadError(f"Can't read {os.fspath(path)[:200]}: {error.strerror}.") from None
    check_size(len(data))
    return data


def _rows(data: bytes, job: Job) -> dict[str, Rows]:
    """The rows of a file, or of each of its sheets."""
    job.progress(0)
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return workbooks.read(data, job)
    if data.startswith(b"PAR1\x15"):
        return {"": parquet.read(data, job)}
    return {"": _text_rows(_as_utf8(data), job)}


def _text_rows(data: bytes, job: Job) -> Rows:
    """The rows of a text, by the grammar that its first lines call for."""
    head = data[: 2**18].decode(errors="ignore").split("\n", 500)[:500]
    lines = [line[:5000] for line in head]
    if sequences.is_claimed(lines[: headers.HEAD]):
        return sequences.read(data, job)
    code = ["" if line.lstrip().startswith("#") else line for line in lines]
    nested = next((k for k, line in enumerate(code) if _NESTED.search(line)), len(code))
    # A table's cells may hold lists, but its header comes before them.
    if nested and (header := headers.find_in_text(lines[: headers.HEAD], job.options)):
        index, separator = header
        if index < nested and not lines[index].lstrip().startswith(("[", "{")):
            return tables.read(data, index, separator, job)
    has_lists = any(map(_OPENING.match, code)) and not any(map(_ARROW.search, code))
    if nested < len(code) or has_lists:
        return literals.read(data, job)
    return sequences.read(data, job)


def _as_utf8(data: bytes) -> bytes:
    # Left to rank them, the library takes some short UTF-8 texts for cp1252.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match and (match.encoding != "utf_8" or match.bom):
        data = str(match).encode()
    if match is None or b"\0" in data:
        raise ReadError("This is not text, an .xlsx workbook or a Parquet file. Save it as CSV.")
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _joined(parts: list[layout.Steps]) -> Episodes:
    if len(parts) == 1:
        return Episodes.from_arrays(*parts[0][:4])
    firsts = np.cumsum([0, *(len(part.labels) for part in parts)])
    return Episodes.from_arrays(
        np.concatenate([part.codes + first for part, first in zip(parts, firsts, strict=False)]),
        np.concatenate([part.rewards for part in parts]),
        np.concatenate([part.lengths for part in parts]),
        [label for part in parts for label in part.labels],
    )


def _share(progress: Progress | None, done: int, size: int, total: int) -> Progress:
    """The progress of one file, told as a share of all."""
    return lambda share: progress((done + share * size) / max(total, 1)) if progress else None


@contextmanager
def _naming(place: str, preview: Preview | None) -> Iterator[None]:
    """Give errors the name of their file, and the preview that lets a page offer controls."""
    try:
        yield
    except ReadError as error:
        error.args = (f"{place}{error}",)
        error.showing(preview)
        if isinstance(error, Ambiguous):
            error.question = place + error.question
        raise


def _names(state: Any) -> tuple[str, ...]:
    if state is None:
        return ()
    return tuple(state) if isinstance(state, list | tuple) else (state,)


def _with_warnings(reading: Reading) -> Episodes:
    for notice in reading.notices:
        warnings.warn(notice, stacklevel=3)
    return reading.episodes
