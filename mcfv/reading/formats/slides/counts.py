"""The ways to say that one line stands for several episodes."""

import re

from mcfv.reading.model import ReadError, quote
from mcfv.reading.text.words import EPISODE, NUMBER_WORDS

_VALUES = {word: n for n, word in enumerate(NUMBER_WORDS, 1)} | {"once": 1, "twice": 2, "thrice": 3}
_N = rf"\d+|{'|'.join(NUMBER_WORDS)}"
_EPISODES = rf"(?:{EPISODE}s|trajectories)"
_TIMES = r"[x×*]|times|time$|copies|-?mal|fois|veces|vezes|volte|[次回]"
_BEFORE_A_UNIT = rf"\b({_N}) ?(?:{_TIMES}|(?:\w+ )?{EPISODE}s?|trajectories)(?!\w)"
_AFTER_A_SIGN = rf"(?:\bx|[×*]|\b(?:repeat\w*|times|count|n) ?[:=]?) ?({_N})\b"
_COUNT = rf"{_BEFORE_A_UNIT}|{_AFTER_A_SIGN}|\b(once|twice|thrice)\b"
_FILLER = r"this|one|it|in|episode|is|was|seen|observed|occur\w*|happen\w*|appears|repeat\w*"
_HOW_OFTEN = r"times|repeat\w*|again|each|same|ditto|half|often|duplicate\w*|probability|weight"

COUNT = re.compile(f"(?i){_COUNT}")
ONLY_A_COUNT = re.compile(rf"(?i)(?:(?:{_FILLER}) )*(?:{_COUNT})(?: in a row| in all| in total)?")
"""`seen twice` is one. `A is visited twice` is not."""
RANGE = re.compile(rf"(?i)(?:{EPISODE}s? ?)?(\d+) ?(?:-+|to|through|\.\.+) ?(\d+)")
_LISTED = re.compile(rf"(?i){_EPISODES} \d+(?:(?:,| and|, and| &) ?\d+)+")
OF_EPISODES = re.compile(rf"(?i)\b(?:{_N})\b[\w ]{{0,20}}\b{_EPISODES}")
SOUNDS_LIKE_A_COUNT = re.compile(rf"(?i)\b(?:{_HOW_OFTEN}|{_EPISODES} .*\d)\b|{_COUNT}")
NUMBER_OF_THINGS = re.compile(r"(?i)\d+ (?!(?:time ?)?steps?$)[^\W\d]{3,}")
"""Such as `5 patients`, which may or may not count episodes."""


class UnclearCount(ValueError):
    """Words that seem to repeat an episode, but don't say how often."""

    def on_line(self, number: int) -> ReadError:
        return ReadError(
            f"Line {number}: it is not clear how many episodes {quote(self)} stands for. "
            "Put a count after the episode, as in A, 1, B, 2 (x3)."
        )


def repeats_in_note(text: str) -> int | None:
    """As `repeats_in`, for words in brackets, where a count could be of something else."""
    if SOUNDS_LIKE_A_COUNT.search(text) and not ONLY_A_COUNT.fullmatch(text):
        raise UnclearCount(text)
    return repeats_in(text) if COUNT.search(text) else None


def repeats_in(text: str) -> int | None:
    """How many episodes a label stands for, if it says."""
    if span := RANGE.fullmatch(text):
        repeats = int(span[2][:12]) - int(span[1][:12]) + 1
    elif _LISTED.fullmatch(text):
        repeats = len(re.findall(r"\d+", text))
    elif count := COUNT.search(text):
        word = (count[1] or count[2] or count[3]).lower()
        repeats = _VALUES.get(word) or int(word[:12])
    elif SOUNDS_LIKE_A_COUNT.search(text) or NUMBER_OF_THINGS.fullmatch(text):
        repeats = 0
    else:
        return None
    if repeats < 1:
        raise UnclearCount(text)
    return repeats
