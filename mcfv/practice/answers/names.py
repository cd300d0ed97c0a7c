"""The names of the states or steps, and where they stand in an answer."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from mcfv.basics.progress import Progress
from mcfv.practice.answers.words import unquoted
from mcfv.reading.text.tokens import Token, text_of, tokenise

_SYMBOL = re.compile(r"^[vgs](?:_|(?=\d))")  # as in V_A, G0 and s_3
_ITEMS_A_REPORT = 2_000


class Names:
    """The known names, to be looked up by their tokens."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.places = {label: place for place, label in enumerate(labels)}
        self.exact: dict[str, int] = {}
        self.loose: dict[str, int | None] = {}
        self.starts: set[str] = set()
        for place, label in enumerate(labels):
            tokens = list(unquoted(tokenise(label)))
            self._add(tokens, place)
            if label.startswith("(") and "," in label:  # pandas and NumPy print fields bare
                self._add([t for t in tokens if t.kind not in ("(", ",", ")")], place)

    def _add(self, tokens: list[Token], place: int) -> None:
        self.starts.update(_loosely(_key(tokens[:n])) for n in range(1, len(tokens)))
        self.exact.setdefault(_key(tokens), place)
        loose = _loosely(_key(tokens))
        self.loose[loose] = place if self.loose.get(loose, place) == place else None

    def find(self, tokens: Sequence[Token]) -> int | None:
        """The name that these tokens spell, in any letter case if that leaves no doubt."""
        key = _key(tokens)
        if key in self.exact:
            return self.exact[key]
        loose = _loosely(key)
        return self.loose.get(loose, self.loose.get(_SYMBOL.sub("", loose)))

    def longest(self, tokens: Sequence[Token], at: int) -> tuple[int | None, int]:
        """The longest name that starts here, if any, and where it ends."""
        found: tuple[int | None, int] = None, at + 1
        for end in range(at + 1, len(tokens) + 1):
            if (place := self.find(tokens[at:end])) is not None:
                found = place, end
            if _loosely(_key(tokens[at:end])) not in self.starts:
                break
        return found


@dataclass(slots=True, eq=False)
class Item(Token):
    """A token, or all the tokens of a known name. A number may be a name too."""

    place: int | None = None
    """Which of the known names it is."""

    @property
    def is_state(self) -> bool:
        """Whether it can only be a name."""
        return self.place is not None and self.kind != "number"


def marked(tokens: Sequence[Token], names: Names, progress: Progress) -> list[Item]:
    """The tokens, with each known name as one item."""
    items, at = [], 0
    while at < len(tokens):
        place, end = names.longest(tokens, at)
        kind = tokens[at].kind if end == at + 1 else "name"
        items.append(Item(kind, text_of(tokens[at:end]), tokens[at].gap, place=place))
        at = end
        if len(items) % _ITEMS_A_REPORT == 0:
            progress(at / len(tokens))
    return items


def _key(tokens: Sequence[Token]) -> str:
    return " ".join([token.text for token in tokens]).replace("[", "(").replace("]", ")")


def _loosely(key: str) -> str:
    return unicodedata.normalize("NFKC", key).casefold()
