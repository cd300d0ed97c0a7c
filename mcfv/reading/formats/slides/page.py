"""A text once its decoration is off: the runs of steps that the notations then read."""

from dataclasses import dataclass, field

from mcfv.reading.text.tokens import Token


@dataclass(slots=True)
class Run:
    """The steps of one line, or of a line and those that it runs on to."""

    line: int
    tokens: list[Token]
    section: int
    """Changes at each heading."""
    paragraph: int
    repeats: int | None
    is_cut_off: bool
    has_prefix: bool


@dataclass
class Page:
    runs: list[Run] = field(default_factory=list)
    has_headings: bool = False
    has_word_labels: bool = False
    marks_ends: bool = False
    """Whether the last line and another end in a word such as `end`."""
    open_line: int = 0
    """The first line that may or may not run on to the next."""
    prefixes: dict[str, int] = field(default_factory=dict)
    """What was taken off the start of lines, and where, so that the states can be checked."""
    settings: dict[str, tuple[int, str]] = field(default_factory=dict)
    """By its mark, a line such as `γ = 0.9` or `Total: 3`. Steps must not look the same."""
    loose: dict[int, str] = field(default_factory=dict)
    """The lines that could as well be remarks as steps."""
