"""Setting aside what an answer holds beside its values: remarks, working and counts."""

from mcfv.practice.answers.names import Item
from mcfv.practice.answers.words import BREAKS, EQUALS, OPERATORS, SIGNS, is_decimal_comma
from mcfv.spelling import CLOSING, OPENING

_COUNTING_WORDS = {"n", "count", "visits"}


def without_asides(items: list[Item]) -> list[Item]:
    return _without_counts(_without_working(_without_notes(items)))


def _without_notes(items: list[Item]) -> list[Item]:
    """Without remarks in brackets, such as (n=3) or (2 visits)."""
    kept: list[Item] = []
    opened = None
    for item in items:
        if item.kind == "(" and item.gap:
            opened = len(kept)
        elif item.is_state or item.kind in {*OPENING, *OPERATORS, "\n"}:
            opened = None
        kept.append(item)
        if item.kind == ")" and opened is not None:
            if any(i.kind == "name" for i in kept[opened:]):
                del kept[opened:]
            opened = None
    return kept


def _without_working(items: list[Item]) -> list[Item]:
    """Without the sums between two equals signs, as in `A = (1 + 2)/2 = 1.5`."""
    kept: list[Item] = []
    equals = None
    for item in items:
        if item.kind in EQUALS:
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
    has_operator = any(item.kind in OPERATORS for item in items)
    for at, item in enumerate(items):
        outside = depth == 0
        if item.kind in OPENING:
            depth += 1
        elif item.kind in CLOSING:
            depth -= 1
        if not outside:
            continue
        if item.kind in OPERATORS or (has_operator and is_decimal_comma(items, at)):
            after_term = False
        elif (
            depth < 0
            or item.kind in BREAKS | SIGNS
            or (after_term and item.gap and not _continues_sum(item, items))
        ):
            return False
        else:
            after_term = True
    return bool(items) and depth == 0 and not (len(items) == 1 and items[0].is_state)


def _continues_sum(item: Item, items: list[Item]) -> bool:
    """Whether it is a term with its sign, as in `3 -1`, and not the name before an equals sign."""
    return item.text[0] in "+-" and not (item is items[-1] and item.place is not None)


def _without_counts(items: list[Item]) -> list[Item]:
    """Without counts, such as n=3."""
    kept: list[Item] = []
    for item in items:
        follows_sign = item.kind == "number" and len(kept) > 1 and kept[-1].kind in SIGNS
        if follows_sign and _names_a_count(kept[-2]):
            del kept[-2:]
        else:
            kept.append(item)
    return kept


def _names_a_count(item: Item) -> bool:
    return not item.is_state and item.text.lower() in _COUNTING_WORDS
