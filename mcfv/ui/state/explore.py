"""What a visitor has chosen on the Explore page."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Explore:
    heat_map: bool = False
    walking: bool = False
    code: bool = False
    subject: Literal["episode", "chart"] | None = None
    """What fills the screen in Present mode. None until it is chosen."""
    presses: int = 0
    """Counts the walk-through's presses, so that strip.js hears even of one that moves nothing."""
    next_play: float | None = None
    """While the walk-through is playing, the time at which it adds episodes."""
