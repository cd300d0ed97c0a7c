"""What a visitor has chosen on the Practice page."""

import secrets
from collections.abc import Hashable
from dataclasses import dataclass

from mcfv.practice import Task

_NUMBERS = 100_000


@dataclass
class Practice:
    task: Task = "first"
    level: int = 1
    problem: int | None = None
    """The number of the problem in view, or None for the sidebar's episodes."""
    prefers_episodes: bool = False
    """Whether the visitor has left a problem for the sidebar's episodes."""

    hints: int = 0
    hints_about: Hashable = None
    """The question, and the part of it left to do, that `hints` were asked for."""

    handout_level: int = 0
    """0 for the problem in view."""
    handout_count: int = 4

    @property
    def answer_name(self) -> str:
        """The name of the kept text that holds the answer. Each problem has its own."""
        return "answer" if self.problem is None else f"answer-{self.level}-{self.problem}"

    def new_problem(self, level: int | None = None) -> None:
        self.problem, self.level = secrets.randbelow(_NUMBERS), level or self.level

    def leave_problem(self) -> None:
        if self.problem is not None:
            self.problem, self.prefers_episodes = None, True
