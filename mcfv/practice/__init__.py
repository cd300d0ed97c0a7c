"""Practice: check an answer, name the mistake behind it, set a problem and work it through."""

from mcfv.practice.answers import AnswerError
from mcfv.practice.diagnosis import Finding, Verdict, diagnose
from mcfv.practice.mistakes import MISTAKES, TASKS, Task, estimate_for
from mcfv.practice.problems import LEVELS, make_problem
from mcfv.practice.solution import MAX_SOLUTION_STEPS, chain, solution_markdown, worked_solution

__all__ = [
    "LEVELS",
    "MAX_SOLUTION_STEPS",
    "MISTAKES",
    "TASKS",
    "AnswerError",
    "Finding",
    "Task",
    "Verdict",
    "chain",
    "diagnose",
    "estimate_for",
    "make_problem",
    "solution_markdown",
    "worked_solution",
]
