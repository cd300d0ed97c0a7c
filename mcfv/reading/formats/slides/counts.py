"""The ways to say that one line stands for several episodes."""

import re

from mcfv.reading.text.words import EPISODE, NUMBER_WORDS

_N = rf"\d+|{'|'.join(NUMBER_WORDS)}"
_BEFORE_A_UNIT = rf"\b({_N}) ?(?:[x×*]|times|copies|(?:\w+ )?{EPISODE}s?|trajectories)(?!\w)"
_AFTER_A_SIGN = rf"(?:\bx|[×*]|\b(?:repeat\w*|count|n) ?[:=]?) ?({_N})\b"
COUNT = re.compile(rf"(?i){_BEFORE_A_UNIT}|{_AFTER_A_SIGN}|\b(once|twice)\b")
RANGE = re.compile(rf"(?i)(?:{EPISODE}s? ?)?(\d+) ?(?:-+|to|through|\.\.+) ?(\d+)")
_SOUNDS_LIKE_A_COUNT = re.compile(rf"(?i)\b(?:times|repeat\w*|again|each|{EPISODE}s .*\d)")
_VALUES = {word: n for n, word in enumerate(NUMBER_WORDS, 1)} | {"once": 1, "twice": 2}


class UnclearCount(ValueError):
    """Words that seem to repeat an episode, but don't say how often."""


def repeats_in(text: str) -> int | None:
    """How many episodes a label or a note stands for, if it says."""
    if span := RANGE.fullmatch(text):
        repeats = int(span[2][:12]) - int(span[1][:12]) + 1
    elif count := COUNT.search(text):
        word = (count[1] or count[2] or count[3]).lower()
        repeats = _VALUES.get(word) or int(word[:12])
    elif _SOUNDS_LIKE_A_COUNT.search(text):
        repeats = 0
    else:
        return None
    if repeats < 1:
        raise UnclearCount(text)
    return repeats
