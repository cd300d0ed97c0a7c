"""What goes into reading and what comes out: options, results and errors."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Self, TypedDict

from mcfv.episodes import EpisodeError, Episodes, Ints, Progress

SPLITS = {
    "file": "One episode a file",
    "line": "One episode a line",
    "wrapped": "Lines may run on",
    "blank": "Empty rows end episodes",
    "chain": "End where the next state does not follow",
    "done": "End at done flags",
    "id": "Same id, same episode",
    "runs": "A new episode whenever the id changes",
}
CHOICES = {
    "split": SPLITS,
    "reward_on": {"leaving": "On leaving the state", "arrival": "On arriving in the state"},
    "order": {"rows": "As the rows stand", "steps": "By step or time"},
    "totals": {
        "none": "Every number is a reward",
        "rows": "Totals and remarks are left out",
        "running": "Rewards are running totals",
    },
    "doubts": {"accept": "Doubtful places are read as they stand"},
}
"""The options that take one of a few words, and what each word means."""
MOST_BINS = 1000
FIELD_ROLES = {
    "s": "state",
    "a": "action",
    "r": "reward",
    "n": "next state",
    "d": "done",
    "c": "cut off",
    "e": "episode",
    "t": "step",
    "_": "skipped",
}
EXAMPLE = "An episode looks like A, 0, B, 1 or A+3 -> B-4."
LOG_OF_TOTALS = "this looks like a log of totals, which has no states. Values need every step."
UNUSED_COUNT = (
    "{} is not used. If it says how often each episode happened, write an episode a line with its "
    "count, as in A, 1, B, 2 (x3)."
)
_FIELD_SPELLINGS = {role: letter for letter, role in FIELD_ROLES.items()} | {"s'": "n", "sp": "n"}
MOST_LISTED = 50
"""How many doubts, and how many lines that were left out, are told."""
MOST_OFFERED = 3
"""How many columns of one kind a question offers as answers."""
LONGEST_SHOWN, _LONGEST_QUOTED = 200, 40
"""How much of a user's text a list shows, and how much a message quotes."""


class Keywords(TypedDict, total=False):
    """The options, as `read` and `parse` take them. docs/formats.md explains each."""

    state: str | list[str] | tuple[str, ...] | None
    reward: str | None
    episode: str | None
    fields: str | None
    split: str | None
    reward_on: str | None
    run: str | None
    sheet: str | None
    order: str | None
    totals: str | None
    doubts: str | None
    bins: int | None
    time_limit: int | None


@dataclass(frozen=True)
class Options:
    """How to read the data. Whatever is left out is decided from the data itself."""

    state: tuple[str, ...] = ()
    reward: str | None = None
    episode: str | None = None
    fields: str | None = None
    split: str | None = None
    reward_on: str | None = None
    run: str | None = None
    sheet: str | None = None
    order: str | None = None
    totals: str | None = None
    doubts: str | None = None
    bins: int | None = None
    time_limit: int | None = None

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                raise EpisodeError(f"{name} must be one of {listed(allowed)}, not {quote(value)}.")
        texts = (*self.state, self.reward, self.episode, self.fields, self.run, self.sheet)
        if not all(isinstance(text, str | None) for text in texts):
            raise EpisodeError('The options that name things take text, such as reward="r".')
        if self.bins is not None and self.bins not in range(2, MOST_BINS + 1):
            raise EpisodeError(f"bins must be a whole number from 2 to {MOST_BINS:,}.")
        if self.time_limit is not None and not _is_count(self.time_limit):
            raise EpisodeError("time_limit must be a whole number of steps, such as 200.")
        letters = self.letters
        is_valid = set(letters) <= set(FIELD_ROLES) and all(letters.count(x) < 2 for x in "rnet")
        if self.fields is not None and not (is_valid and "r" in letters):
            key = ", ".join(f"{letter} {role}" for letter, role in FIELD_ROLES.items())
            raise EpisodeError(
                f'fields names each field of a step, with one r, such as "s,a,r" ({key}). '
                f"{quote(self.fields)} does not."
            )

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> Self:
        given = dict(keywords)
        state = given.pop("state", None)
        if not isinstance(state, list | tuple):
            state = () if state is None else (state,)
        return cls(tuple(state), **given)

    @property
    def letters(self) -> list[str]:
        """`fields` as keys of FIELD_ROLES."""
        words = [word.strip() for word in self.fields.lower().split(",")] if self.fields else []
        return [_FIELD_SPELLINGS.get(word, word) for word in words]


@dataclass(frozen=True)
class Preview:
    """The first few rows of fields. Named columns are chosen by name, others with `fields`."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    named: bool
    sheets: tuple[str, ...] = ()
    source: str = ""
    """The name of the first file."""
    is_marked: bool = False
    """Whether the notation itself shows where episodes end."""


class Notice(str):
    """Something to know about a reading. It may offer a wording and the options that settle it."""

    offer: tuple[str, dict[str, Any]] | None

    def __new__(cls, text: str, offer: tuple[str, dict[str, Any]] | None = None) -> Self:
        notice = super().__new__(cls, text)
        notice.offer = offer
        return notice

    def with_option(self) -> str:
        """The notice for someone who sets options by name."""
        return (
            f"{self} {self.offer[0]} with {_spelled(self.offer[1])}." if self.offer else str(self)
        )


@dataclass(frozen=True)
class Reading:
    """Episodes, how they were read, and what the user should know about them."""

    episodes: Episodes
    summary: str
    notices: tuple[Notice, ...]
    gamma: float | None
    preview: Preview
    left_out: tuple[str, ...]
    """The first of the lines and notes that are not steps, each with its place."""
    doubts: tuple[str, ...]
    """The first of the doubts that were accepted."""
    totals: tuple[str, ...]
    """The first of the possible totals and remarks that the option `totals` decided on."""


class ReadError(EpisodeError):
    """The input can't be read. There is a preview if reading got as far as rows of fields."""

    preview: Preview | None = None


class Ambiguous(ReadError):
    """The input has several readings. Each choice is a wording and the options that select it."""

    question: str = ""
    choices: tuple[tuple[str, Options], ...] = ()


@dataclass
class Job:
    """The reading of one file: its options, and what turns up on the way."""

    options: Options
    progress: Progress
    notices: list[str] = field(default_factory=list)
    gammas: set[float] = field(default_factory=set)
    left_out: list[tuple[int, str]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    totals: list[str] = field(default_factory=list)
    unsure_lines: list[tuple[int, str]] = field(default_factory=list)
    preview: Preview | None = None
    remarks: list[str] = field(default_factory=list)
    """What the file's format left out, for the job that decides what its rows mean."""

    def ask(self, question: str, answers: dict[str, dict[str, Any]], hint: str = "") -> Ambiguous:
        """The error that puts a question. Each answer is a wording and the options that it sets."""
        ways = [f"{_spelled(change)} ({text})" for text, change in answers.items()]
        error = Ambiguous(f"{question} {hint or 'Set the option ' + ' or '.join(ways) + '.'}")
        error.question = question
        error.choices = tuple(
            (text[0].upper() + text[1:], replace(self.options, **change))
            for text, change in answers.items()
        )
        return error

    def doubt(self, text: str) -> None:
        """Say how something was read that may mean something else, and how to write that.

        Reading goes on, but gives no episodes until the user has seen the doubts and accepted them.
        """
        if len(self.doubts) < MOST_LISTED and text not in self.doubts:
            self.doubts.append(text)

    def leave_out(self, line: int, text: object, *, could_be_steps: bool) -> None:
        """Record what is not read as steps. What could be steps gets a notice too."""
        if len(self.left_out) < MOST_LISTED:
            self.left_out.append((int(line), str(text).strip()[:LONGEST_SHOWN]))
        if could_be_steps:
            self.unsure_lines.append((int(line), str(text)[:LONGEST_SHOWN]))

    def leave_out_as_told(self, line: int, text: str) -> None:
        """Record what would be a step, but for `totals="rows"`."""
        self.leave_out(line, text, could_be_steps=False)
        if len(self.totals) < MOST_LISTED:
            self.totals.append(text)

    def adopt(self, trial: "Job") -> None:
        """Take over what turned up in a trial reading, which had no doubts."""
        self.notices += trial.notices
        self.gammas |= trial.gammas
        self.left_out += trial.left_out
        self.unsure_lines += trial.unsure_lines

    def all_notices(self) -> list[str]:
        notices = list(dict.fromkeys(self.doubts + self.notices))
        if self.unsure_lines:
            (line, text), others = min(self.unsure_lines), len(self.unsure_lines) - 1
            more = f", and {others:,} more" if others else ""
            notices.append(f"Skipped line {line}, {quote(text)}{more}: not steps.")
        return notices


def name_episodes(episodes: Ints) -> str:
    """Such as "Episode 2" or "Episodes 2, 5, 6 and 40 more", for episodes counted from 0."""
    more = f" and {len(episodes) - 3:,} more" if len(episodes) > 3 else ""
    first = ", ".join(str(episode + 1) for episode in episodes[:3])
    return f"Episode{'s' if len(episodes) > 1 else ''} {first}{more}"


def quote(text: object) -> str:
    """A user's text for a message: on one line, short, and in quotes."""
    short = " ".join(str(text)[:LONGEST_SHOWN].split())
    if len(short) > _LONGEST_QUOTED:
        short = short[: _LONGEST_QUOTED - 1] + "…"
    return f'"{short}"'


def listed(names: Iterable[str]) -> str:
    """All the names, but of a numbered family such as x0, x1, … only the first and the last."""
    parts = []
    for _, group in groupby(names, lambda name: re.sub(r"\d+", "0", name)):
        family = list(map(quote, group))
        parts += family if len(family) < 6 else [f"{family[0]} … {family[-1]}"]
    return ", ".join(parts)


def _spelled(change: dict[str, Any]) -> str:
    """Options as they are written in Python, such as `split="line"`."""
    values = {name: v[0] if isinstance(v, tuple) else v for name, v in change.items()}
    texts = {name: v if isinstance(v, int) else quote(v) for name, v in values.items()}
    return " with ".join(f"{name}={text}" for name, text in texts.items())


def _is_count(value: object) -> bool:
    return isinstance(value, int) and value > 0
