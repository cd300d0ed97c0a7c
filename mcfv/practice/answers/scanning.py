"""Finding known names in text, and the number that goes with each.

No form of answer has a pattern here. The names are marked first, and asides are left out. Then
each name takes the next number, if only linking words and punctuation come between.
"""

import reprlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mcfv.basics.progress import Progress, unwatched
from mcfv.practice.answers.asides import without_asides
from mcfv.practice.answers.names import Item, Names, marked
from mcfv.practice.answers.words import BREAKS, OPERATORS, SIGNS, is_decimal_comma
from mcfv.practice.typed import AnswerError
from mcfv.reading.text.tokens import Token, text_of
from mcfv.spelling import CLOSING, OPENING

_LINKS = {*SIGNS, *OPENING, *CLOSING, ",", "\t", "|", "-", "--", "~", "dots"}
_SMALL_WORDS = {"is", "it", "has", "a", "an", "the", "of", "with", "equals", "about"}
_WORDS_FOR_VALUE = {"v", "g", "value", "return", "estimate", "mean", "average"}
_LINKING_WORDS = {*_SMALL_WORDS, *_WORDS_FOR_VALUE, "approximately", "estimated"}
_NAMING_WORDS = {"state", "s", "step", "t", "k"}
_BEFORE_A_NAME = _NAMING_WORDS | _WORDS_FOR_VALUE
_ALSO_PUNCTUATION = {"-", "*", "/", "·"}  # as in `A = 1.5 - the mean of two`
_PADDING = [Item("\n", "\n")] * 8
"""After the last item, so that looking ahead is always safe."""


@dataclass(frozen=True)
class Entry:
    """A name and its number, as they were written."""

    name: str
    number: str
    place: int | None
    """Which of the known names it is."""


def scan(tokens: Sequence[Token], names: Names, progress: Progress = unwatched) -> Iterator[Entry]:
    """Each known name that has a number, and each other name that is set equal to one."""
    items = without_asides(marked(tokens, names, progress)) + _PADDING
    at = start = 0
    while at < len(items) - len(_PADDING):
        item = items[at]
        if (owner := _name_after(items, at)) is not None:
            yield Entry(items[owner].text, _number_at(items, at)[0], items[owner].place)
            start = at = owner + 1
        elif item.place is not None and (found := _number_after(items, at)) is not None:
            number, at = _number_at(items, found)
            _check_alone(items, at, item)
            yield Entry(item.text, number, item.place)
            start = at
        elif _is_stray(items, at):
            name = text_of(items[start:at])
            number, at = _number_at(items, at + 1)
            yield Entry(name, number, None)
            start = at
        else:
            at += 1
            if item.kind in BREAKS and not _in_tuple(items[max(start, at - 20) : at]):
                start = at


def _number_after(items: list[Item], name: int) -> int | None:
    """Where a name's number stands, if nothing but links comes between."""
    for at in range(name + 1, min(name + 12, len(items))):
        item = items[at]
        if item.kind == "number":  # unless it is part of another name, or is for one
            return None if items[at + 1].kind in SIGNS or _name_after(items, at) else at
        if item.kind == "\n":
            goes_on = items[at - 1].kind == "," or items[name].is_state
            if not goes_on or items[at - 1].kind not in {*SIGNS, ","}:
                break
        elif item.kind == "name":
            is_link = item.text.casefold() in _LINKING_WORDS
            if not is_link or (item.is_state and items[at + 1].kind != "name"):
                break
        elif item.kind not in _LINKS:
            break
    return None


def _name_after(items: list[Item], number: int) -> int | None:
    """Where the name stands that a number is for, as in `4.67 for state A`."""
    if items[number].kind != "number":
        return None
    _, end = _number_at(items, number)
    if items[end].text != "for":
        return None
    for at in range(end + 1, end + 5):
        if items[at].place is not None and _ends_phrase(items, at + 1):
            return at
        if items[at].kind not in OPENING and items[at].text.casefold() not in _BEFORE_A_NAME:
            break
    return None


def _ends_phrase(items: list[Item], at: int) -> bool:
    """Whether no sign or word comes next, as one does after the 2 in `for 2 episodes`."""
    while items[at].kind in CLOSING:
        at += 1
    return items[at].text == "and" or items[at].kind not in {*SIGNS, "name"}


def _number_at(items: list[Item], at: int) -> tuple[str, int]:
    """The number that starts here, and where it ends."""
    start, end = at, at + 1
    if items[at - 1].kind == "-" and items[at - 2].kind in SIGNS:
        start -= 1
    if is_decimal_comma(items, end) and items[end + 2].kind not in SIGNS:
        end += 2
    if items[end].kind == "/" and items[end + 1].kind == "number":
        end += 2
    elif items[end].kind == "%":
        end += 1
    return "".join([item.text for item in items[start:end]]), end


def _check_alone(items: list[Item], end: int, name: Item) -> None:
    """Refuse a number that is only the start of a sum, or one of a row."""
    if _sum_goes_on(items, end + 1 if items[end].kind == ")" else end):
        raise AnswerError(
            f"The sum after {reprlib.repr(name.text)} can't be worked out. Put = before it and a "
            "comma after, and use only numbers, + − × / ^ and round brackets. Or end the working "
            "with = and the result."
        )
    has_extra_point = items[end].kind == "." and not items[end + 1].gap
    at = end + 1 if has_extra_point or items[end].kind in ("\t", "|", ",") else end
    is_another = items[at].kind == "number" and items[at].place is None
    if is_another and items[at + 1].kind not in SIGNS and not _name_after(items, at):
        raise AnswerError(
            f"More than one number follows {reprlib.repr(name.text)}. Give only its value."
        )


def _sum_goes_on(items: list[Item], at: int) -> bool:
    item, following = items[at : at + 2]
    if item.kind in _ALSO_PUNCTUATION and following.kind == "name":
        return following.text in ("γ", "gamma")
    is_term = item.kind == "number" or (item.kind, following.kind) == ("(", "number")
    return item.kind in OPERATORS or (is_term and not item.gap)


def _is_stray(items: list[Item], at: int) -> bool:
    """Whether this sign gives a number to something that is not a known name."""
    if at == 0 or items[at].kind not in SIGNS or items[at + 1].kind != "number":
        return False
    names_a_state = items[at - 1].text.casefold() in _NAMING_WORDS
    return not (names_a_state or items[at + 2].kind in SIGNS or _name_after(items, at + 1))


def _in_tuple(items: list[Item]) -> bool:
    kinds = [item.kind for item in items]
    return kinds[-1] == "," and kinds.count("(") > kinds.count(")")
