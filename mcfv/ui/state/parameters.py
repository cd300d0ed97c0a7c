"""The kinds of row in the table of link parameters, and how their values are read."""

import reprlib
import zlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, TypeAlias
from urllib.parse import quote_plus

from mcfv.practice.links import MAX_TEXT
from mcfv.reading import Options
from mcfv.ui.state.view import View

_MAX_TEXT_OPENED = 8_000
_USUAL = View()
"""To compare with, and never to change."""

Query: TypeAlias = dict[str, list[str]]
Reader: TypeAlias = Callable[[str], Any]
"""Turns a parameter's text into its value, or raises a ValueError that says what it must be."""
Condition: TypeAlias = Callable[[View], bool]


@dataclass(frozen=True)
class Choice:
    """A parameter that stands for one attribute of the view."""

    key: str
    path: str
    """Such as "compare.alpha"."""
    reader: Reader
    shown: Condition
    """When links hold it. Any link may give it."""
    always: bool = False
    """Whether links hold even its default."""
    most: int = 1
    """How many values it takes. More than 1 makes a list, given by repeating the parameter."""

    @property
    def keys(self) -> list[str]:
        return [self.key]

    def write(self, view: View) -> Query:
        value = attrgetter(self.path)(view)
        if value == attrgetter(self.path)(_USUAL) and not self.always:
            return {}
        values = value if self.most > 1 else [value]
        return {self.key: list(map(_spelled, values))}

    def read(self, view: View, query: Query) -> None:
        if self.key in query:
            self._set(view, self._value(query))
        elif self.shown(view):
            self._set(view, self._default())

    def _default(self) -> Any:
        return attrgetter(self.path)(View())

    def _value(self, query: Query) -> Any:
        if self.most == 1:
            return self._parse(_only(query, self.key))
        texts = list(dict.fromkeys(query[self.key]))[: self.most]
        return type(self._default())(map(self._parse, texts))

    def _parse(self, text: str) -> Any:
        try:
            return self.reader(text)
        except ValueError as error:
            raise ValueError(f"{self.key} is {reprlib.repr(text)}, but must be {error}.") from None

    def _set(self, view: View, value: Any) -> None:
        path, _, name = self.path.rpartition(".")
        owner = attrgetter(path)(view) if path else view
        if isinstance(owner, Options):  # which is frozen
            view.place.options = replace(owner, **{name: value})
        else:
            setattr(owner, name, value)


@dataclass(frozen=True)
class Text:
    """A parameter that carries the kept text of the same name, if it is short enough."""

    key: str
    check: str
    """The parameter with its checksum. It comes first, so that it shows a link cut short."""
    shown: Condition

    @property
    def keys(self) -> list[str]:
        return [self.check, self.key]

    def write(self, view: View) -> Query:
        text = view.texts[self.key]
        return {self.check: [checksum(text)], self.key: [text]} if text and fits(text) else {}

    def read(self, view: View, query: Query) -> None:
        text = _only(query, self.key)
        if text:
            view.texts.displace(self.key, text)
        if len(quote_plus(text)) > _MAX_TEXT_OPENED:
            raise ValueError(f"Its text is over the {MAX_TEXT:,} characters that a link can carry.")
        if self.check in query and _only(query, self.check) != checksum(text):
            raise ValueError("Its text was cut short or changed after the link was made.")


def fits(text: str) -> bool:
    return len(text) <= MAX_TEXT and len(quote_plus(text)) <= MAX_TEXT


def one_of(choices: Iterable[Any]) -> Reader:
    by_text = {str(choice): choice for choice in choices}

    def read(text: str) -> Any:
        if text not in by_text:
            raise ValueError(f"one of {', '.join(by_text)}")
        return by_text[text]

    return read


def switch(text: str) -> bool:
    return bool(one_of([0, 1])(text))


def between(low: float, high: float, kind: type[float] | type[int] = int) -> Reader:
    def read(text: str) -> float:
        try:
            if low <= kind(text) <= high:
                return kind(text) + 0  # turns -0.0 into 0.0
        except ValueError:
            pass
        number = "a whole number" if kind is int else "a number"
        raise ValueError(f"{number} from {low:,} to {high:,}")

    return read


def several(reader: Reader, most: int) -> Reader:
    """A tuple, written with commas between its values, or as `none`."""

    def read(text: str) -> tuple[Any, ...]:
        parts = [] if text == "none" else text.split(",")
        if len(parts) > most:
            raise ValueError(f"at most {most} values")
        return tuple(dict.fromkeys(map(reader, parts)))

    return read


def _spelled(value: Any) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_spelled, value)) or "none"
    return str(int(value) if isinstance(value, bool) else value)


def _only(query: Query, key: str) -> str:
    texts = query.get(key, [""])
    if len(set(texts)) > 1:
        raise ValueError(f"It gives {key} more than once.")
    return texts[0]


def checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode()):08x}"
