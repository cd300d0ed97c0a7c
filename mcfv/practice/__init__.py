"""Practice: check an answer or a function, name its mistake, set a problem and work it through.

An answer is read by `answers`, marked by `diagnosis`, and explained by a `search`
of `mistakes`, each of which changes the right `work`.
"""

from mcfv.practice.diagnosis import diagnose
from mcfv.practice.functions import HOW_TO_CHECK, check_function
from mcfv.practice.hints import hints_for
from mcfv.practice.mistakes import MISTAKES
from mcfv.practice.problems import LEVELS, Problem, make_problem
from mcfv.practice.sheets import MAX_PROBLEMS, Handout, level_handout, own_handout
from mcfv.practice.solution import MAX_SOLUTION_STEPS, worked_solution
from mcfv.practice.typed import AnswerError
from mcfv.practice.verdict import Finding, Verdict
from mcfv.practice.work import TASKS, Task, estimate_for

__all__ = [
    "HOW_TO_CHECK",
    "LEVELS",
    "MAX_PROBLEMS",
    "MAX_SOLUTION_STEPS",
    "MISTAKES",
    "TASKS",
    "AnswerError",
    "Finding",
    "Handout",
    "Problem",
    "Task",
    "Verdict",
    "check_function",
    "diagnose",
    "estimate_for",
    "hints_for",
    "level_handout",
    "make_problem",
    "own_handout",
    "worked_solution",
]
