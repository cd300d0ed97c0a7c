"""What a visitor has done on the Learn page."""

from dataclasses import dataclass

LESSONS = 6


@dataclass
class Learn:
    lesson: int = 1
