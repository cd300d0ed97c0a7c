"""A learner's answer: reading it as typed or printed, and deciding whether a number matches."""

import re
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeAlias

from mcfv.episodes import EpisodeError
from mcfv.reading import clean_label

MAX_CHARACTERS = 5_000_000

Answer: TypeAlias = str | Mapping[Any, Any] | Sequence[Any]

_PLAIN_DIGITS = str.maketrans("−–₀₁₂₃₄₅₆₇₈₉", "--0123456789")
_DECIMAL = r"[-+]?(?:\d{1,120}(?:[.,]\d{0,120})?|[.,]\d{1,120})(?:[eE][-+]?\d{1,3})?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?", re.ASCII)
_NUMPY = re.compile(r"\b(?:np|numpy)\.\w{1,12}\(([^()]{0,220})\)")
_DICT_WRAPPER = re.compile(r"[^{}'\"\[]{0,200}(?:'\w+'>, )?\{(.*)\}\)?", re.DOTALL)
# Headings, and what pandas prints around a Series.
_NOT_VALUES = re.compile(r"^(?:[^:\n]*:|state|(?:Name|dtype): [A-Za-z].*)$", re.MULTILINE)
_LIST = re.compile(r"(?:(?:G|[A-Za-z_]{2,30}) ?[=:] ?)?([^=:≈]*)")
# The sum in `V(A) = (1 + 2)/2 = 1.5`. In `0=1/2 -1=3`, the two numbers in a row show it is none.
_WORKING = re.compile(
    r"=(?=[^=\n]{0,200}[+*/×])(?![^=\n]{0,200}[\d)] +[-−]?[\d(])[-−+*/×·^().\d ]{1,200}(?=[=≈])"
)
_SIGN = r"[ \t]{0,20}[=:≈]"
_ITEM = re.compile(
    rf"""(?: (?P<quote>["'])(?P<quoted>.{{0,200}}?)(?P=quote)
           | [Vv](?:_?(?:π|pi))?(?: \[(?P<indexed>.{{1,200}}?)\] | \((?P<called>.{{1,200}}?)\) )
           | (?P<bare> [(\[][^\n=:]{{0,200}}?[)\]] | [^\n=:≈,;]{{1,200}}? )
         ) {_SIGN} \s*
         # A comma between digits is a decimal comma, unless a name comes after it.
         (?P<value> [^\s,;]+ (?: ,\d+ (?![\w.]*{_SIGN}) [^\s,;]* )? ) [\s,;]*""",
    re.VERBOSE,
)


class AnswerError(EpisodeError):
    """The answer can't be checked. The message says why."""


@dataclass(frozen=True)
class Typed:
    """A number as it was written, with the precision that implies."""

    text: str
    value: float
    unit: float
    """One unit of its last decimal place, or 0 for a fraction."""

    @classmethod
    def read(cls, text: str) -> "Typed":
        match = _NUMBER.fullmatch(re.sub(" ?/ ?", "/", text.strip()).translate(_PLAIN_DIGITS))
        parts = [Decimal(p.replace(",", ".")) for p in match.groups() if p] if match else []
        if len(parts) == 1:
            return cls(text, float(parts[0]), 10.0 ** min(int(parts[0].as_tuple().exponent), 0))
        if len(parts) == 2 and parts[1]:
            return cls(text, float(parts[0] / parts[1]), 0.0)
        raise AnswerError(
            f"{reprlib.repr(text)} is not a number. Write it like 8.03, -2, 8,03 or 1/3."
        )

    def matches(self, value: float, noise: float, units: float = 1) -> bool:
        """Whether the value is strictly within this many units, counting at least two places.

        `noise` is the rounding error that the value may have. Taking it off the tolerance makes
        the comparison decimal: 8.02 is a whole unit from 8.03, though floats say a little less.
        """
        gap, tolerance = abs(self.value - value), units * min(self.unit, 0.01)
        return gap <= max(1e-9 * abs(value), noise) or gap < tolerance * (1 - 1e-9) - noise

    def is_close(self, value: float) -> bool:
        """Whether it is the value rounded too far, or within 1% of it."""
        gap = abs(self.value - value)
        return gap <= max(self.unit / 2, 0.01 * abs(value)) and gap <= 0.25 * abs(value)


def read_values(answer: Answer) -> dict[str, Typed]:
    """The numbers by name, from `A = 1.5`, `V[A]=1.5`, a printed dict, or lines like `A 1.5`."""
    if hasattr(answer, "items"):
        return {str(name): Typed.read(str(value)) for name, value in answer.items()}
    text = _tidy(str(answer))
    if not re.search("[=:≈]", text):
        text = re.sub(r"(?m)(?<=[^\s,;])[ \t]+(?=\S+$)", "=", text)
    elif wrapped := _DICT_WRAPPER.fullmatch(text):
        text = wrapped[1].strip()

    values: dict[str, Typed] = {}
    at = 0
    while at < len(text):
        item = _ITEM.match(text, at)
        if not item:
            raise AnswerError(
                f"Can't read {reprlib.repr(text[at:].splitlines()[0])}. "
                "Give only values, each with its name, like A = 8.03, B = 8.41."
            )
        name = item["quoted"] or item["bare"] or item["indexed"] or item["called"] or ""
        if re.fullmatch(r"[^(]*,.*", item["called"] or ""):  # V(0, 1)
            name = f"({name})"
        if not item["quote"]:
            name = re.sub(r"""^(["'])(.*)\1$""", r"\2", name.strip())
        name, typed = clean_label(name), Typed.read(item["value"].removesuffix("."))
        if values.setdefault(name, typed).value != typed.value:
            raise AnswerError(f"{reprlib.repr(name)} is given two different values. Keep one.")
        at = item.end()
    return values


def read_returns(answer: Answer, steps: int) -> dict[str, Typed]:
    """The numbers by step ("0", "1", …), from `G0 = 4.45, G1 = 1.61` or a list in step order."""
    if not isinstance(answer, str) and not hasattr(answer, "items"):
        answer = dict(enumerate(answer))
    if isinstance(answer, str) and (listed := _LIST.fullmatch(_tidy(answer))):
        text = re.sub(r"^array\(|[\[\]()]", " ", listed[1])
        words = [word for word in re.split(r",?[\s;]+", text + " ") if word]
        if len(words) == 1 and (steps == 2 or not _NUMBER.fullmatch(words[0])):
            words = words[0].split(",")
        return {str(k): Typed.read(word) for k, word in enumerate(words)}
    return {
        re.sub(r"^[Gg]_?[\[({]?(\d+)[\])}]?$", r"\1", name.translate(_PLAIN_DIGITS)): typed
        for name, typed in read_values(answer).items()
    }


def _tidy(text: str) -> str:
    """The text without headings, working, NumPy's wrappers and spaces inside fractions."""
    if len(text) > MAX_CHARACTERS:
        raise AnswerError(f"The answer is over {MAX_CHARACTERS:,} characters. Give fewer states.")
    text = _NOT_VALUES.sub("", "\n".join(line.strip() for line in text.splitlines()))
    return re.sub(r"(?<=\d) ?/ ?(?=\d)", "/", _WORKING.sub("", _NUMPY.sub(r"\1", text))).strip()
