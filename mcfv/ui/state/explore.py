"""What a visitor has chosen on the Explore page."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mcfv.results.walkthrough import Cursor

SUBJECTS = "episode", "chart"


@dataclass
class Explore:
    heat_map: bool = False
    walking: bool = False
    code: bool = False
    subject: str | None = None
    """What fills the screen in Present mode. None until it is chosen."""
    moves: list[Callable[[Cursor], Cursor]] = field(default_factory=list)
    """The walk-through's moves that have been asked for, and not yet made."""
    presses: int = 0
    """Counts the walk-through's presses, so that strip.js hears even of one that moves nothing."""
    next_play: float | None = None
    """While the walk-through is playing, the time at which it adds episodes."""

    @property
    def playing(self) -> bool:
        return self.next_play is not None

    def pause(self) -> None:
        self.next_play = None
