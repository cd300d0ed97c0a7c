"""What a visitor has chosen on the Practice page."""

from dataclasses import dataclass

from mcfv.practice import Task


@dataclass
class Practice:
    task: Task = "first"
    level: int = 1
    problem: int | None = None

    @property
    def answer_name(self) -> str:
        """The name of the kept text that holds the answer. Each problem has its own."""
        return "answer" if self.problem is None else f"answer-{self.level}-{self.problem}"

    def leave_problem(self) -> None:
        self.problem = None
