"""A learner's answer, as typed, printed or held in Python, turned into numbers by state or step.

Text becomes `words`, and its `sums` are worked out. Then it is one of the bare `lists`, or else
`scanning` pairs its `names` with numbers, leaving out `asides`.
"""

import reprlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from mcfv.basics.progress import Progress, unwatched
from mcfv.labels import label_of
from mcfv.practice.answers.lists import NO_VALUE, bare_list, returns_in_order, values_in_order
from mcfv.practice.answers.names import Names
from mcfv.practice.answers.scanning import Entry, scan
from mcfv.practice.answers.sums import with_sums_worked
from mcfv.practice.answers.words import tokens_of
from mcfv.practice.typed import AnswerError, Typed
from mcfv.practice.verdict import listed
from mcfv.practice.work import Work
from mcfv.reading.text.numbers import number_of

MAX_CHARACTERS = 5_000_000

Answer: TypeAlias = (
    "str | Mapping[Any, Any] | Sequence[Any] | np.ndarray[Any, Any] | pd.Series[Any] | pd.DataFrame"
)


@dataclass(frozen=True)
class Understood:
    given: dict[int, Typed]
    """The numbers by state code or, for returns, by step."""
    strays: list[Entry]
    """The numbers for names that the episodes don't have."""
    notes: list[str]
    why_empty: str
    """If nothing is given, the cause."""


def understand(answer: Answer, right: Work, progress: Progress = unwatched) -> Understood:
    """The right work gives the names to look for, and shows which way round a list runs."""
    noun, labels = "state", list(right.episodes.labels)
    if right.task == "returns":
        noun, labels = "step", [str(k) for k in range(right.episodes.n_steps)]
    entries, notes = _entries(answer, Names(labels), right, progress)

    given: dict[int, Typed] = {}
    strays = []
    is_exact = any(entry.name in labels[entry.place or 0] for entry in entries)
    for entry in entries:
        if entry.number in NO_VALUE:
            continue
        typed = Typed.read(entry.number)
        if entry.place is None or (is_exact and _is_filler(entry, labels[entry.place])):
            strays.append(entry)
        elif given.setdefault(entry.place, typed).value != typed.value:
            raise AnswerError(
                f"{reprlib.repr(entry.name)} is given two different values. Keep one."
            )

    notes += _stray_notes(strays, noun)
    return Understood(given, strays, notes, "" if given else _why_empty(strays, noun, labels))


def _why_empty(strays: list[Entry], noun: str, labels: list[str]) -> str:
    cause = "The answer has no value to check"
    if unknown := [entry.name for entry in strays if number_of(entry.number) != 0]:
        cause = f"There is no {noun} {reprlib.repr(unknown[0])}"
    return f"{cause}. The {noun}s are {listed(labels)}. Write a number after each one's name."


def _is_filler(entry: Entry, label: str) -> bool:
    """Whether it is a 0 under another letter case, which may be a state that was never updated."""
    is_other_case = entry.name != label and entry.name.casefold() == label.casefold()
    return is_other_case and number_of(entry.number) == 0


def _stray_notes(strays: list[Entry], noun: str) -> list[str]:
    notes = []
    if zeros := [entry.name for entry in strays if number_of(entry.number) == 0]:
        notes.append(
            f"The 0 for {listed(zeros)} is accepted: many courses write 0 for a terminal or "
            f"unvisited {noun}, which has no estimate here."
        )
    if others := [f"{e.name} = {e.number}" for e in strays if number_of(e.number) != 0]:
        notes.append(f"Left out, as no {noun} has that name: {listed(others)}.")
    return notes


def _entries(
    answer: Any, names: Names, right: Work, progress: Progress
) -> tuple[list[Entry], list[str]]:
    if isinstance(answer, pd.DataFrame):
        answer = _value_column(answer)
    if hasattr(answer, "items"):
        return [_entry(key, str(value), names) for key, value in answer.items()], []
    text = _as_text(answer)
    if len(text) > MAX_CHARACTERS:
        raise AnswerError(f"The answer is over {MAX_CHARACTERS:,} characters. Give fewer states.")
    tokens = tokens_of("\n".join(_with_dittos_filled(text, right.episodes.labels[0])))
    tokens = with_sums_worked(tokens, names)

    cells = bare_list(tokens, names)
    if cells and right.task == "returns":
        return returns_in_order(list(cells.values()), right)
    if cells:
        return values_in_order(cells, names)
    entries = list(scan(tokens, names, progress))
    has_names = any(entry.place is not None for entry in entries)
    if right.task == "returns" and not has_names and len(entries) == len(names.places):
        return returns_in_order([entry.number for entry in entries], right)
    if right.task == "returns" and _counts_from_one(entries, len(names.places)):
        shifted = [Entry(str(k), entry.number, k) for k, entry in enumerate(entries)]
        return shifted, ["Your steps count from 1. Here they count from 0, so your G₁ is G₀."]
    return entries, []


def _counts_from_one(entries: list[Entry], steps: int) -> bool:
    """Whether the returns are G1 to one past the last step, which is not the 0 after the end."""
    places = [entry.place for entry in entries]
    if places != [*range(1, steps), None] or steps < 2:
        return False
    return entries[-1].name.endswith(str(steps)) and number_of(entries[-1].number) != 0


def _entry(key: object, number: str, names: Names) -> Entry:
    label = str(key) if str(key) in names.places else label_of(key)
    place = names.places.get(label)
    if place is None:
        place = next((entry.place for entry in scan(tokens_of(f"{label} = 0"), names)), None)
    return Entry(label, number, place)


def _value_column(frame: pd.DataFrame) -> "pd.Series[Any]":
    frame = frame.rename(columns=lambda column: str(column).casefold())
    if "state" in frame:
        frame = frame.set_index("state")
    if frame.shape[1] == 1:
        return frame.iloc[:, 0]
    for column in ("value", "v", "return"):
        if column in frame:
            return frame[column]
    raise AnswerError("The table has several columns. Give the one that holds the values.")


def _as_text(answer: Any) -> str:
    if hasattr(answer, "tolist"):  # printing an array would round it, and cut a long one short
        answer = answer.tolist()
    if isinstance(answer, str | Mapping) or not hasattr(answer, "__iter__"):
        return str(answer)
    return f"[{', '.join(map(_as_text, answer))}]"


def _with_dittos_filled(text: str, label: str) -> Iterator[str]:
    """The lines, with the fields of a tuple state that pandas leaves blank when they repeat."""
    above: list[str] = []
    width = label.count(",") + 2 if label.startswith("(") else 0
    for line in text.splitlines():
        words = line.split()
        if line.startswith(" ") and 1 < len(words) < width == len(above) and ":" not in line:
            words = above[: width - len(words)] + words
            line = " ".join(words)
        above = words
        yield line
