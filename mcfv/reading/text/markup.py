"""LaTeX and Markdown, turned into the tokens that they display."""

import re
from collections.abc import Sequence
from dataclasses import replace

from mcfv.reading.text.tokens import Token, nest, tokenise
from mcfv.spelling import UNSIGNED

MARKUP = re.compile(r"[\\$`&]|\*\*|_\{")
"""A line without any of these has no markup."""

_LAYOUT = {"**", "`", "$", "&", r"\left", r"\right", r"\item", r"\hline", r"\quad", r"\qquad"}
_LAYOUT |= {"\\" + symbol for symbol in "()[]\\,;:! "}
_SHOWN_AS = {r"\langle": "(", r"\rangle": ")", r"\{": "(", r"\}": ")", r"\%": "%", r"\_": "_"}
_SHOWN_AS |= {r"\gamma": "γ", r"\pi": "π", r"\bot": "⊥"}
_SHOWN_AS |= {r"\times": "×", r"\cdot": "·", r"\approx": "≈"}
_SHOWN_AS |= dict.fromkeys((r"\dots", r"\ldots", r"\cdots"), "...")
_FONT = re.compile(r"\\(text\w*|math\w+|operatorname|emph|boxed|hat)")
_FRACTION = re.compile(r"\\[dt]?frac")
_OVER_AN_ARROW = (r"\overset", r"\stackrel")


def without_markup(tokens: Sequence[Token]) -> list[Token]:
    """Nested tokens. An arrow with something written on it becomes `-(that)->`."""
    return nest(tokenise(_displayed(nest(without_layout(tokens)))))


def without_layout(tokens: Sequence[Token]) -> list[Token]:
    """The tokens without the markup that only sets their look, such as `$` and `**`."""
    dollars = [at for at, token in enumerate(tokens) if token.kind == "$"]
    after_last = tokens[dollars[-1] + 1 :] if dollars else []
    is_money = len(dollars) % 2 == 1 or bool(after_last and after_last[0].text[0].isdigit())
    kept: list[Token] = []
    gap = ""
    for token in tokens:
        is_text = (token.kind == "$" and is_money) or (
            token.kind == "&" and not (token.gap or not kept)
        )
        if token.text in _LAYOUT and not is_text:
            gap = " " if token.kind == "command" else gap or token.gap
        else:
            shown = tokenise(_SHOWN_AS[token.text])[0] if token.text in _SHOWN_AS else token
            gap = gap or token.gap
            kept.append(shown if shown.gap == gap else replace(shown, gap=gap))
            gap = ""
    return kept


def _displayed(tokens: Sequence[Token]) -> str:
    parts, at = [], 0
    while at < len(tokens):
        text, after = _construct(tokens, at)
        parts.append(tokens[at].gap + text)
        at = after
    return "".join(parts).strip()


def _construct(tokens: Sequence[Token], at: int) -> tuple[str, int]:
    """What the construct that starts here displays, and where the next one starts."""
    token = tokens[at]
    if token.kind == "group":
        return token.text[0] + _displayed(token.inner) + token.text[-1], at + 1
    groups = []
    for following in tokens[at + 1 : at + 3]:
        if following.kind != "group" or following.gap or following.text[0] == "(":
            break
        groups.append(following)
    if not groups or not (token.kind == "command" or token.text.endswith("_")):
        return token.text, at + 1

    first, last = _displayed(groups[0].inner), _displayed(groups[-1].inner)
    if token.text.endswith("_"):  # a subscript with a sign is a reward
        is_reward = first.startswith(("+", "-"))
        return (f"{token.text[:-1]} {first}" if is_reward else token.text + first), at + 2
    if _FONT.fullmatch(token.text):
        return first, at + 2
    if _FRACTION.fullmatch(token.text) and len(groups) == 2:
        is_simple = re.fullmatch(rf"-?{UNSIGNED}/{UNSIGNED}", f"{first}/{last}")
        return (f"{first}/{last}" if is_simple else f"({first})/({last})"), at + 3
    if token.text == r"\xrightarrow" and groups[0].text[0] == "[":  # [below]{above}
        return f" -({last}, {first})-> ", at + 3
    if token.text == r"\xrightarrow":
        return f" -({first})-> ", at + 2
    if token.text in _OVER_AN_ARROW:
        return f" -({first})-> ", at + 3
    return token.text, at + 1
