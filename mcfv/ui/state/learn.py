"""What a visitor has done on the Learn page. A link holds only the lesson."""

from dataclasses import dataclass, field

LESSONS = 6


@dataclass(frozen=True)
class Reply:
    """What a try at a question is told."""

    text: str
    settled: bool
    """Whether the question is over, as after a right answer."""


@dataclass
class Learn:
    lesson: int = 1
    replies: dict[str, Reply] = field(default_factory=dict)
    """The latest, by the name of the question."""
    drawn: int = 0
    """How many episodes the first lesson has drawn."""
    gamma: float | None = None
    """The γ being tried in the second."""
    tapped: set[int] = field(default_factory=set)
    """The steps tapped in the third."""
    guess: str | None = None
    added: int = 0
    """How many episodes the fifth has added, after that guess."""
    line: str | None = None
    """The line of code last chosen in the sixth."""

    def is_settled(self, question: str) -> bool:
        return question in self.replies and self.replies[question].settled
