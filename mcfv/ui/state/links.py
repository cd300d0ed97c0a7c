"""The view as query parameters, and back. Links are stored by users: never change a meaning."""

import reprlib
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any, TypeAlias
from urllib.parse import quote_plus

from mcfv.charts.comparisons import MEASURES
from mcfv.episodes import MAX_STEPS, EpisodeError
from mcfv.practice import LEVELS, TASKS
from mcfv.ui.state.samples import SAMPLES
from mcfv.ui.state.view import MOST_LINES, MOST_REPEATS, MOST_RUN_EPISODES, Place, Source, View
from mcfv.worlds import MAX_SEED, WORLDS

MAX_TEXT = 6_000
"""Encoded characters of pasted text in a link. Proxies commonly stop at 8,192 for the whole."""
_MAX_TEXT_OPENED = 8_000

Query: TypeAlias = dict[str, list[str]]
Reader: TypeAlias = Callable[[str], Any]


def _one_of(choices: Mapping[str, Any] | Iterable[Any]) -> Reader:
    by_text = choices if isinstance(choices, Mapping) else {str(c): c for c in choices}

    def read(text: str) -> Any:
        if text not in by_text:
            raise ValueError(f"one of {', '.join(by_text)}")
        return by_text[text]

    return read


def _between(low: float, high: float, kind: type[float] | type[int] = int) -> Reader:
    def read(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text) + 0
        except ValueError:
            pass
        raise ValueError(f"a {'whole ' * (kind is int)}number from {low:,} to {high:,}")

    return read


# Parameter: the attribute that it sets, and how its text is read. Defaults stay out of links.
_VIEW: dict[str, tuple[str, Reader]] = {
    "sample": ("sample", _one_of(list(SAMPLES))),
    "world": ("world", _one_of(list(WORLDS))),
    "n": ("n", _between(1, MAX_STEPS)),
    "seed": ("seed", _between(0, MAX_SEED)),
    "gamma": ("gamma", _between(0, 1, float)),
    "every": ("every", _one_of({"0": False, "1": True})),
    "log": ("log", _one_of({"0": False, "1": True})),
    "map": ("heat_map", _one_of({"0": False, "1": True})),
    "view": ("question", _one_of(["gamma", "methods", "bias"])),
    "alpha": ("alpha", _between(0, 1, float)),
    "rms": ("errors", _one_of({"0": False, "1": True})),
    "measure": ("measure", _one_of(list(MEASURES))),
    "length": ("run_episodes", _between(2, MOST_RUN_EPISODES)),
    "repeats": ("repeats", _between(10, MOST_REPEATS)),
    "task": ("task", _one_of(list(TASKS))),
    "level": ("level", _one_of(list(LEVELS))),
    "problem": ("problem", _between(0, MAX_SEED)),
}
_PLACE: dict[str, tuple[str, Reader]] = {
    "episode": ("episode", _between(1, MAX_STEPS)),
    "step": ("step", _between(0, MAX_STEPS)),
    "walk": ("move", _between(0, 2 * MAX_STEPS)),
    "focus": ("focus", str),
}
_OPTIONS = {
    "state_column": "state",
    "reward_column": "reward",
    "episode_column": "episode",
    "fields": "fields",
    "split": "split",
    "reward_on": "reward_on",
}
_SOURCES: dict[str, Source] = {"sample": "sample", "episodes": "paste", "world": "world"}
_KNOWN = {*_VIEW, *_PLACE, *_OPTIONS, *_SOURCES, "source", "show", "check"}
_TRACKING = ("utm_", "fbclid", "gclid")


def text_fits(text: str) -> bool:
    return len(text) <= MAX_TEXT and len(quote_plus(text)) <= MAX_TEXT


def to_query(view: View) -> Query:
    """The parameters that reproduce the view."""
    place = view.place
    always = {"sample": ["sample"], "world": ["world", "n", "seed"]}.get(view.source, [])
    always += ["walk"] * view.walking + ["level"] * (view.problem is not None)
    if view.gamma_from_link or place.identity is not None:  # else the source may yet suggest one
        always.append("gamma")
    never = {"sample", "world", "n", "seed", "walk"}
    values: dict[str, Any] = {}
    for table, owner, default in (_VIEW, view, View()), (_PLACE, place, Place()):
        for key, (name, _) in table.items():
            value = getattr(owner, name)
            if key in always or (key not in never and value != getattr(default, name)):
                values[key] = int(value) if isinstance(value, bool) else value
    options = asdict(place.options)
    values |= {key: options[name] for key, name in _OPTIONS.items() if options[name]}
    values["show"] = place.states
    if view.source == "upload":  # the names of its states are uploaded data too
        values = {key: value for key, value in values.items() if key not in ("focus", "show")}
    if view.source == "paste" and view.text and text_fits(view.text):
        # The text comes last, so a link that is cut short keeps the checksum that shows it.
        values |= {"source": "paste", "check": _checksum(view.text), "episodes": view.text}
    elif view.source in ("paste", "upload"):
        values["source"] = view.source
    values = dict(sorted(values.items(), key=lambda item: item[0] != "source"))
    lists = {key: v if isinstance(v, list | tuple) else [v] for key, v in values.items()}
    return {key: list(map(str, items)) for key, items in lists.items() if items}


def from_query(query: Query) -> View:
    """The view that a link describes. What is wrong with the link goes in `link_fault`."""
    view, faults = View(), []
    last = {key: values[-1] for key, values in query.items()}
    sources = {source for key, source in _SOURCES.items() if key in query}
    if "source" in query:
        sources.add(last["source"])  # type: ignore[arg-type]
    if len(sources) > 1 or not sources <= {"sample", "paste", "upload", "world"}:
        faults.append("It should name one source: sample, episodes or world.")
    elif sources:
        view.source = sources.pop()
    elif query.keys() & {"n", "seed", "check"}:
        faults.append("It has settings for episodes that it does not name.")

    for table, owner in (_VIEW, view), (_PLACE, view.place):
        for key in table.keys() & query.keys():
            name, read = table[key]
            try:
                setattr(owner, name, read(last[key]))
            except ValueError as error:
                faults.append(f"{key} is {reprlib.repr(last[key])}, but must be {error}.")
    view.walking, view.gamma_from_link = "walk" in query, "gamma" in query
    view.place.states = list(dict.fromkeys(query.get("show", [])))[:MOST_LINES]
    if view.n > (most := WORLDS[view.world].most_episodes):
        faults.append(f"n is {view.n:,}, but this world allows at most {most:,} episodes.")
        view.n = most
    options: dict[str, Any] = {name: last.get(key) for key, name in _OPTIONS.items()}
    try:
        options["state"] = tuple(query.get("state_column", ()))
        view.place.options = replace(view.place.options, **options)
    except EpisodeError as error:
        faults.append(str(error))

    view.text = last.get("episodes", "")
    if len(quote_plus(view.text)) > _MAX_TEXT_OPENED:
        faults.append(f"Its episodes are longer than the {MAX_TEXT:,} characters a link can carry.")
    elif last.get("check", _checksum(view.text)) != _checksum(view.text):
        faults.append("Its episodes were cut short or changed after the link was made.")
    faults += [
        f"It gives {key} more than once."
        for key in sorted(query.keys() & _KNOWN - {"show", "state_column"})
        if len(set(query[key])) > 1
    ]
    if unknown := [key for key in query if key not in _KNOWN and not key.startswith(_TRACKING)]:
        faults.append(f"It has unknown parts: {reprlib.repr(unknown)}.")
    view.link_fault = " ".join(sorted(faults))
    return view


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
