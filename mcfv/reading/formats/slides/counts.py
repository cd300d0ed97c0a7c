"""The ways to say that one line stands for several episodes."""

import re

from mcfv.reading.text.words import EPISODE, NUMBER_WORDS
from mcfv.spelling import either

_VALUES = {word: n for n, word in enumerate(NUMBER_WORDS, 1)} | {"once": 1, "twice": 2, "thrice": 3}
_N = rf"[1-9]\d{{0,11}}|{'|'.join(NUMBER_WORDS)}"
_EPISODES = rf"(?:{EPISODE}s|trajectories)"
_TIMES = r"[x×*]|times|time$|copies|-?mal|fois|veces|vezes|volte|[次回]"
_UNIT = rf"{_TIMES}|(?:\w+ )?{EPISODE}s?|trajectories"
_SIGN = r"\bx|[×*]|\b(?:repeat\w*|times|count|n) ?[:=]?"
_WAYS = either(
    rf"\b({_N}) ?(?:{_UNIT})(?!\w)",  # 3 times
    rf"(?:{_SIGN}) ?({_N})\b",  # x3
    r"\b(once|twice|thrice)\b",
)
_FILLER = either(
    "this|the|following|next|last|other|one|it|in|episode|is|was",
    r"seen|observed|appears|repeat\w*|occur\w*|happen\w*",
)
_TO = r"-+|to|through|\.\.+"

COUNT = re.compile(rf"(?i:{_WAYS})")
RANGE = re.compile(rf"(?i:(?:{EPISODE}s? ?)?(\d{{1,12}}) ?(?:{_TO}) ?(\d{{1,12}}))")
_ONLY_A_COUNT = re.compile(rf"(?i)(?:{_FILLER} )*{COUNT.pattern}(?: in a row| in all| in total)?")
_LISTED = re.compile(rf"(?i){_EPISODES} \d+(?:(?:,| and|, and| &) ?\d+)+")


def repeats_in(words: str) -> int:
    """The count that these words are, or 0. `seen twice` is one, and `A is seen twice` is not."""
    if not (count := _ONLY_A_COUNT.fullmatch(words)):
        return 0
    word = (count[1] or count[2] or count[3]).lower()
    return _VALUES.get(word) or int(word)


def episodes_named(label: str) -> int:
    """How many episodes `Episodes 2-4`, `Episodes 2 and 3` or `3 episodes` stands for, or 0."""
    if span := RANGE.fullmatch(label):
        return max(int(span[2]) - int(span[1]) + 1, 0)
    if _LISTED.fullmatch(label):
        return len(re.findall(r"\d+", label))
    return repeats_in(label)
