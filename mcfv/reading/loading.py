"""From files, text or data in memory to episodes: each one's format, its meaning, and the join."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeAlias, Unpack

import numpy as np

from mcfv.episodes import Episodes, Progress
from mcfv.reading.formats import detect
from mcfv.reading.limits import MAX_BYTES, check_size, check_steps
from mcfv.reading.meaning import doubts, sheets, states, steps, time_limits
from mcfv.reading.model import (
    LONGEST_SHOWN,
    Ambiguous,
    Job,
    Keywords,
    Notice,
    Options,
    Preview,
    ReadError,
    Reading,
    listed,
    name_episodes,
    quote,
)

Path: TypeAlias = str | os.PathLike[str]

HINTS = {
    "An episode a line": "A+3 -> A+2 -> B-4\nB-2 -> A+3 -> B-3",
    "A table": "episode,state,reward\n1,A,3\n1,B,-4\n2,B,-2",
    "Python or JSON lists": "[[('A', 3), ('B', -4)],\n [('B', -2), ('A', 3)]]",
}
_DEFAULTS = Options()
_NO_EPISODES = "There are no episodes. One looks like A, 0, B, 1 or A+3 -> B-4."
_NO_ROWS = Preview((), (), named=True)
_MOST_NOTICES = 6
_ENOUGH_TO_AVERAGE = 20  # steps


def read(data: Any, *more: Any, **options: Unpack[Keywords]) -> Episodes:
    """The episodes in files, or in data in memory. What you should know comes as a warning.

    Each argument is a path, a DataFrame, a dict of arrays, or lists of step tuples or dicts.
    docs/formats.md explains the options.
    """
    sources = [
        (os.path.basename(each), read_bytes(each))
        if isinstance(each, str | os.PathLike)
        else (f"argument {number}", each)
        for number, each in enumerate((data, *more), 1)
    ]
    return _with_warnings(load(sources, Options.of(options)))


def parse(text: Any, **options: Unpack[Keywords]) -> Episodes:
    """The episodes in a text, or in anything else that `read` takes but a path."""
    return _with_warnings(load([("", text)], Options.of(options)))


def read_bytes(path: Path) -> bytes:
    """A file's content, unless it is too large."""
    try:
        with open(path, "rb") as file:
            check_size(os.fstat(file.fileno()).st_size)
            data = file.read(MAX_BYTES + 1)  # a pipe has no size until it is read
    except OSError as error:
        name = os.fspath(path)[:LONGEST_SHOWN]
        raise ReadError(f"Can't read {name}: {error.strerror}.") from None
    check_size(len(data))
    return data


def load(
    sources: Sequence[tuple[str, object]],
    options: Options = _DEFAULTS,
    progress: Progress | None = None,
) -> Reading:
    """Read sources, given as (name, content), into one set of episodes."""
    sizes = [len(content) if isinstance(content, str | bytes) else 1 for _, content in sources]
    check_size(sum(sizes))
    parts: list[steps.Steps] = []
    jobs: list[tuple[str, Job]] = []
    sheet_names: list[str] = []

    def shown(preview: Preview | None) -> Preview | None:
        if preview or sheet_names:
            sheets = tuple(dict.fromkeys(sheet_names))
            return replace(preview or _NO_ROWS, sheets=sheets, source=sources[0][0])
        return None

    for index, (name, content) in enumerate(sources):
        prefix = f"{quote(name)}: " if len(sources) > 1 else ""
        job = Job(options, _share(progress, sum(sizes[:index]), sizes[index], sum(sizes)))
        jobs.append((prefix, job))
        with _naming(prefix, job, shown):
            found = detect.read(content, job)
            sheet_names += filter(None, found)
            chosen = sheets.choose(found, job)
        remarks = [text for _, text in job.left_out]
        for sheet, rows in chosen.items():
            place = f"{prefix}Sheet {quote(sheet)}: " if len(chosen) > 1 else prefix
            jobs.append((place, job := Job(options, job.progress, remarks=remarks)))
            with _naming(place, job, shown):
                part = steps.arrange(rows, job, is_alone=len(sources) == len(chosen) == 1)
            if part:
                if len(chosen) > 1:
                    sheets.doubt_a_copy(part, parts, job)
                parts.append(part)
            else:
                job.notices.append("There are no episodes in it.")
        check_steps(sum(len(part.codes) for part in parts))

    preview = next((job.preview for _, job in jobs if job.preview), None)
    doubted = tuple(place + text for place, job in jobs for text in job.doubts)
    with _naming("", job := Job(options, jobs[0][1].progress, preview=preview), shown):
        if options.sheet and not sheet_names:
            raise ReadError("The option sheet needs a workbook. Leave it out.")
        if not any(len(part.codes) for part in parts):
            raise ReadError(f"No state has a reward. {_NO_EPISODES}" if parts else _NO_EPISODES)
        doubts.settle(doubted, job)
        episodes = states.joined(parts, options.bins)
        if options.time_limit:
            episodes = time_limits.marked(episodes, options.time_limit)

    gammas = {gamma for _, job in jobs for gamma in job.gammas}
    notices = _notices(jobs, gammas)
    notices += _about(episodes, options, all(part.knows_ends for part in parts))
    others = " (in the first file)" if len({part.description for part in parts}) > 1 else ""
    if len(sources) == 1 and len(chosen) > 1:
        others += f"; from the sheets {listed(chosen)}"
    _share(progress, 0, 1, 1)(1)
    return Reading(
        episodes,
        f"{episodes.describe()}; {parts[0].description}{others}",
        tuple(notices),
        gammas.pop() if len(gammas) == 1 else None,
        shown(preview) or _NO_ROWS,
        tuple(f"{place}Line {n}: {text}" for place, job in jobs for n, text in job.left_out),
        doubted,
        tuple(text for _, job in jobs for text in job.totals),
    )


def _notices(jobs: list[tuple[str, Job]], gammas: set[float]) -> list[Notice]:
    """What turned up in the files, each with its place."""
    notices = [Notice(place + text) for place, job in jobs for text in job.all_notices()]
    if len(notices) > _MOST_NOTICES:
        more = len(notices) - _MOST_NOTICES
        notices[_MOST_NOTICES:] = [Notice(f"There are {more:,} more notices like these.")]
    if len(gammas) > 1:
        notices.append(Notice("The text gives more than one γ, so none is used."))
    return notices


def _about(episodes: Episodes, options: Options, knows_ends: bool) -> Iterator[Notice]:
    """What is worth knowing about the episodes as a whole."""
    if len(cut := np.flatnonzero(episodes.cut_off)):
        verb = "was cut off, so its" if len(cut) == 1 else "were cut off, so their"
        yield Notice(f"{name_episodes(cut)} {verb} returns are incomplete.")
    elif not knows_ends and (limit := time_limits.suspected(episodes)):
        stopped = np.count_nonzero(episodes.lengths == limit)
        yield Notice(
            f"{stopped:,} episodes stop at exactly {limit:,} steps, which looks like a time limit.",
            ("Mark them as cut off", {"time_limit": limit}),
        )
    if twins := states.near_twins(episodes):
        yield Notice(twins)
    if episodes.n_steps >= _ENOUGH_TO_AVERAGE and len(episodes.labels) > 0.9 * episodes.n_steps:
        text = "Almost every state is seen only once, so there is little to average."
        if states.are_numeric(episodes) and not options.bins:
            yield Notice(text, ("Put continuous states in bins", {"bins": 10}))
        else:
            yield Notice(f"{text} Check the state column, or use fewer bins.")
    if len(episodes) == episodes.n_steps > 2 and not options.split:
        yield Notice("Every episode has one step, so γ has no effect. Check where episodes end.")


def _share(progress: Progress | None, done: int, size: int, total: int) -> Progress:
    """The progress of one file, told as a share of all."""
    return lambda share: progress((done + share * size) / max(total, 1)) if progress else None


@contextmanager
def _naming(
    place: str, job: Job, shown: Callable[[Preview | None], Preview | None]
) -> Iterator[None]:
    """Give errors the name of their file, and the preview that lets a page offer controls."""
    try:
        yield
    except ReadError as error:
        error.args = (f"{place}{error}",)
        error.preview = shown(job.preview)
        if isinstance(error, Ambiguous):
            error.question = place + error.question
        raise


def _with_warnings(reading: Reading) -> Episodes:
    for notice in reading.notices:
        where = " Options go to mcfv.read or mcfv.parse." if notice.offer else ""
        warnings.warn(notice.with_option() + where, stacklevel=3)
    return reading.episodes
