"""Finding known names in text, and the number that goes with each.

No form of answer has a pattern here. The names are marked first. Then notes and working are set
aside, and each name takes the next number, if only linking words and punctuation come between.
"""

import contextlib
import re
import reprlib
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mcfv.episodes import Progress
from mcfv.practice.typed import AnswerError
from mcfv.reading.text.markup import MARKUP, without_markup
from mcfv.reading.text.tokens import BracketError, Token, text_of, tokenise
from mcfv.spelling import CLOSING, OPENING, WRAPPER

_EQUALS = {"=", "≈"}
_SIGNS = {*_EQUALS, ":", "arrow"}
_OPERATORS = {"+", "-", "*", "**", "/", "×", "·", "÷", "^"}
_BREAKS = {"\n", ",", ";", "{", "\t", "|"}
_LINKS = {*_SIGNS, *OPENING, *CLOSING, ",", "\t", "|", "-", "--", "~", "dots"}
_LINKING_WORDS = {
    "is",
    "it",
    "has",
    "a",
    "an",
    "the",
    "of",
    "with",
    "equals",
    "about",
    "approximately",
}
_LINKING_WORDS |= {"v", "g", "value", "return", "estimate", "estimated", "mean", "average"}
_COUNTING_WORDS = {"n", "count", "visits"}
_NAMING_WORDS = {"state", "s", "step", "t", "k"}
_SYMBOL = re.compile(r"^[vgs](?:_|(?=\d))")  # as in V_A, G0 and s_3
_ITEMS_A_REPORT = 2_000
_END = Token("\n", "\n")


@dataclass(frozen=True)
class Entry:
    """A name and its number, as they were written."""

    name: str
    number: str
    place: int | None
    """Which of the known names it is."""


class Names:
    """The known names, to be looked up by their tokens."""

    def __init__(self, labels: Sequence[str]) -> None:
        self.places = {label: place for place, label in enumerate(labels)}
        self.exact: dict[str, int] = {}
        self.loose: dict[str, int | None] = {}
        self.starts: set[str] = set()
        for place, label in enumerate(labels):
            tokens = list(_unquoted(tokenise(label)))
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


@dataclass(frozen=True, slots=True)
class Item:
    """A token, or all the tokens of a known name. A number may be a name too."""

    token: Token
    place: int | None = None

    @property
    def kind(self) -> str:
        return self.token.kind

    @property
    def is_state(self) -> bool:
        """Whether it can only be a name."""
        return self.place is not None and self.kind != "number"


def tokens_of(text: str) -> list[Token]:
    """What the text displays, without NumPy's wrappers, markup and quotation marks."""
    tokens = tokenise(re.sub(WRAPPER, r"\1", "\n".join(text.splitlines())))
    if MARKUP.search(text):
        with contextlib.suppress(BracketError):  # then it is not markup
            tokens = tokenise(text_of(without_markup(tokens)))
    return list(_unquoted(tokens))


def scan(
    tokens: Sequence[Token], names: Names, progress: Progress | None = None
) -> Iterator[Entry]:
    """Each known name that has a number, and each other name that is set equal to one."""
    items = _without_counts(_without_working(_without_notes(_marked(tokens, names, progress))))
    items += [Item(_END)] * 4  # so that looking ahead is always safe
    at = start = 0
    while at < len(items) - 4:
        item = items[at]
        if item.place is not None and (found := _number_after(items, at)) is not None:
            number, at = _number_at(items, found, item)
            yield Entry(item.token.text, number, item.place)
            start = at
        elif _is_stray(items, at):
            name = text_of([i.token for i in items[start:at]])
            number, at = _number_at(items, at + 1, None)
            yield Entry(name, number, None)
            start = at
        else:
            at += 1
            if item.kind in _BREAKS and not _in_tuple(items[max(start, at - 20) : at]):
                start = at


def _key(tokens: Sequence[Token]) -> str:
    return " ".join([token.text for token in tokens]).replace("[", "(").replace("]", ")")


def _loosely(key: str) -> str:
    return unicodedata.normalize("NFKC", key).casefold()


def _unquoted(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.kind == "string":
            yield from tokenise(" " + token.text[1:-1])
        else:
            yield token


def _marked(tokens: Sequence[Token], names: Names, progress: Progress | None) -> list[Item]:
    items, at = [], 0
    while at < len(tokens):
        place, end = names.longest(tokens, at)
        token = tokens[at]
        if end > at + 1:
            token = Token("name", text_of(tokens[at:end]), token.gap)
        items.append(Item(token, place))
        at = end
        if progress and len(items) % _ITEMS_A_REPORT == 0:
            progress(at / len(tokens))
    return items


def _without_notes(items: list[Item]) -> list[Item]:
    """Without remarks in brackets, such as (n=3) or (2 visits)."""
    kept: list[Item] = []
    opened = None
    for item in items:
        if item.kind == "(" and item.token.gap:
            opened = len(kept)
        elif item.is_state or item.kind in {*OPENING, *_OPERATORS, "\n"}:
            opened = None
        kept.append(item)
        if item.kind == ")" and opened is not None:
            if any(i.kind == "name" for i in kept[opened:]):
                del kept[opened:]
            opened = None
    return kept


def _without_counts(items: list[Item]) -> list[Item]:
    """Without counts, such as n=3."""
    kept: list[Item] = []
    for item in items:
        follows_sign = item.kind == "number" and len(kept) > 1 and kept[-1].kind in _SIGNS
        if (
            follows_sign
            and not kept[-2].is_state
            and kept[-2].token.text.lower() in _COUNTING_WORDS
        ):
            del kept[-2:]
        else:
            kept.append(item)
    return kept


def _without_working(items: list[Item]) -> list[Item]:
    """Without the sums between two equals signs, as in `A = (1 + 2)/2 = 1.5`."""
    kept: list[Item] = []
    equals = None
    for item in items:
        if item.kind in _EQUALS:
            while kept and kept[-1].kind == "\n":  # the working goes on from the line before
                kept.pop()
            if equals is not None and _is_sum(kept[equals + 1 :]):
                del kept[equals:]
            equals = len(kept)
        kept.append(item)
    return kept


def _is_sum(items: list[Item]) -> bool:
    """Whether the items are one expression, rather than a number and then the next name."""
    depth, after_term = 0, False
    has_operator = any(item.kind in _OPERATORS for item in items)
    for at, item in enumerate(items):
        outside = depth == 0
        if item.kind in OPENING:
            depth += 1
        elif item.kind in CLOSING:
            depth -= 1
        if not outside:
            continue
        if item.kind in _OPERATORS or (has_operator and _is_decimal_comma(items, at)):
            after_term = False
        elif (
            depth < 0
            or item.kind in _BREAKS | _SIGNS
            or (after_term and item.token.gap and not _continues_sum(item, items))
        ):
            return False
        else:
            after_term = True
    return bool(items) and depth == 0 and not (len(items) == 1 and items[0].is_state)


def _continues_sum(item: Item, items: list[Item]) -> bool:
    """Whether it is a term with its sign, as in `3 -1`, and not the name before an equals sign."""
    return item.token.text[0] in "+-" and not (item is items[-1] and item.place is not None)


def _is_decimal_comma(items: Sequence[Item], at: int) -> bool:
    if not 0 < at < len(items) - 1 or items[at].kind != ",":
        return False
    whole, comma, decimals = (item.token for item in items[at - 1 : at + 2])
    is_digits = whole.text.lstrip("+-").isdigit() and decimals.text[0].isdigit()
    return is_digits and "." not in decimals.text and not comma.gap and not decimals.gap


def _number_after(items: list[Item], name: int) -> int | None:
    """Where a name's number stands, if nothing but links comes between."""
    for at in range(name + 1, min(name + 12, len(items))):
        item = items[at]
        if item.kind == "number":  # unless it is part of another name, or is for one
            after = items[at + 1].token
            return None if after.kind in _SIGNS or after.text == "for" else at
        if item.kind == "\n":
            goes_on = items[at - 1].kind == "," or items[name].is_state
            if not goes_on or items[at - 1].kind not in {*_SIGNS, ","}:
                break
        elif item.kind == "name":
            is_link = item.token.text.casefold() in _LINKING_WORDS
            if not is_link or (item.is_state and items[at + 1].kind != "name"):
                break
        elif item.kind not in _LINKS:
            break
    return None


def _number_at(items: list[Item], at: int, name: Item | None) -> tuple[str, int]:
    """The number that starts here, and where it ends."""
    start, end = at, at + 1
    if items[at - 1].kind == "-" and items[at - 2].kind in _SIGNS:
        start -= 1
    if _is_decimal_comma(items, end) and items[end + 2].kind not in _SIGNS:
        end += 2
    if items[end].kind == "/" and items[end + 1].kind == "number":
        end += 2
    elif items[end].kind == "%":
        end += 1
    if name is not None:
        _check_alone(items, end, name)
    return "".join([item.token.text for item in items[start:end]]), end


def _check_alone(items: list[Item], end: int, name: Item) -> None:
    """Refuse a number that is only the start of a sum, or one of a row."""
    at = end + 1 if items[end].kind in ("\t", "|", ",") else end
    is_another = items[at].kind == "number" and items[at].place is None
    goes_on = items[end].kind in _OPERATORS and items[end + 1].kind != "name"
    if goes_on or (is_another and items[at + 1].kind not in _SIGNS):
        raise AnswerError(
            f"More than one number follows {reprlib.repr(name.token.text)}. "
            "Give only its value, or end the working with = and the result."
        )


def _is_stray(items: list[Item], at: int) -> bool:
    """Whether this sign gives a number to something that is not a known name."""
    if at == 0 or items[at].kind not in _SIGNS or items[at + 1].kind != "number":
        return False
    names_a_state = items[at - 1].token.text.casefold() in _NAMING_WORDS
    return not names_a_state and items[at + 2].kind not in _SIGNS


def _in_tuple(items: list[Item]) -> bool:
    kinds = [item.kind for item in items]
    return kinds[-1] == "," and kinds.count("(") > kinds.count(")")
