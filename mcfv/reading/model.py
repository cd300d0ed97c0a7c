"""What goes into reading and what comes out: options, results, errors and limits."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from mcfv.episodes import MAX_STEPS, EpisodeError, Episodes, Ints

MAX_BYTES = 100 * 2**20
MAX_DEPTH = 16
MAX_LABEL = 200
MAX_COLUMNS = 2000

SPLITS = {
    "file": "One episode a file",
    "line": "One episode a line",
    "blank": "Empty rows end episodes",
    "chain": "End where the next state does not follow",
    "id": "Same id, same episode",
    "runs": "A new episode whenever the id changes",
}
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
_FIELD_SPELLINGS = {role: letter for letter, role in FIELD_ROLES.items()} | {"s'": "n", "sp": "n"}


@dataclass(frozen=True)
class Options:
    """How to read the data. Whatever is left out is decided from the data itself."""

    state: tuple[str, ...] = ()
    reward: str | None = None
    episode: str | None = None
    fields: str | None = None
    split: str | None = None
    reward_on: str | None = None

    def __post_init__(self) -> None:
        for name, allowed in ("split", tuple(SPLITS)), ("reward_on", ("leaving", "arrival")):
            if (value := getattr(self, name)) not in (None, *allowed):
                raise EpisodeError(f"{name} must be one of {listed(allowed)}, not {quote(value)}.")
        given = [v for v in (self.reward, self.episode, self.fields) if v is not None]
        if not all(isinstance(value, str) for value in (*self.state, *given)):
            raise EpisodeError('state, reward, episode and fields take text, such as reward="r".')
        letters = self.letters
        is_valid = set(letters) <= set(FIELD_ROLES) and all(letters.count(x) < 2 for x in "rnet")
        if self.fields is not None and not (is_valid and "r" in letters):
            key = ", ".join(f"{letter} {role}" for letter, role in FIELD_ROLES.items())
            raise EpisodeError(
                f'fields names each field of a step, with one r, such as "s,a,r" ({key}). '
                f"{quote(self.fields)} does not."
            )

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


@dataclass(frozen=True)
class Reading:
    """Episodes, how they were read, and what the user should know about them."""

    episodes: Episodes
    summary: str
    notices: tuple[str, ...]
    gamma: float | None
    preview: Preview


class ReadError(EpisodeError):
    """The input can't be read. There is a preview if reading got as far as rows of fields."""

    preview: Preview | None = None

    def showing(self, preview: Preview | None) -> Self:
        self.preview = self.preview or preview
        return self


class Ambiguous(ReadError):
    """The input has several readings. Each choice is a wording and the options that select it."""

    question: str = ""
    choices: tuple[tuple[str, Options], ...] = ()


@dataclass
class Job:
    """The reading of one file: its options, and what turns up on the way."""

    options: Options
    progress: Callable[[float], None]
    notices: list[str] = field(default_factory=list)
    gammas: set[float] = field(default_factory=set)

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

    def skipped(self, lines: int, first_line: int, text: str) -> None:
        """Announce lines that were left out, by the first of them."""
        more = f", and {lines - 1:,} more" if lines > 1 else ""
        self.notices.append(f"Skipped line {first_line}, {quote(text)}{more}: not steps.")

    def cut_off(self, episodes: Ints) -> None:
        """Announce episodes, counted from 0, that stop before their end."""
        if len(episodes):
            verb = "was cut off, so its" if len(episodes) == 1 else "were cut off, so their"
            self.notices.append(f"{name_episodes(episodes)} {verb} returns are incomplete.")


def name_episodes(episodes: Ints) -> str:
    """Such as "Episode 2" or "Episodes 2, 5, 6 and 40 more", for episodes counted from 0."""
    more = f" and {len(episodes) - 3:,} more" if len(episodes) > 3 else ""
    first = ", ".join(str(episode + 1) for episode in episodes[:3])
    return f"Episode{'s' * (len(episodes) > 1)} {first}{more}"


def check_size(size: int, is_unpacked: bool = False) -> None:
    if size > MAX_BYTES:
        limit = f"{MAX_BYTES >> 20} MB{' once unpacked' * is_unpacked}"
        raise ReadError(f"The data is over the limit of {limit}. Use fewer episodes.")


def check_steps(steps: int) -> None:
    if steps > MAX_STEPS:
        raise ReadError(f"The data is over the limit of {MAX_STEPS:,} steps. Use fewer episodes.")


def quote(text: object) -> str:
    """A user's text for a message: on one line, short, and in quotes."""
    short = " ".join(str(text)[:200].split())
    return f'"{short[:39]}…"' if len(short) > 40 else f'"{short}"'


def listed(names: Iterable[str]) -> str:
    shown = list(names)
    return ", ".join(map(quote, shown[:12])) + (", …" if len(shown) > 12 else "")


def _spelled(change: dict[str, Any]) -> str:
    values = {name: v[0] if isinstance(v, tuple) else v for name, v in change.items()}
    return " with ".join(f"{name}={quote(value)}" for name, value in values.items())
