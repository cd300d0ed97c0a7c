"""The one story that the lessons tell, and what they say to a number typed about it."""

from typing import NamedTuple

from mcfv.basics.rounding import number
from mcfv.estimation import Estimate, estimate
from mcfv.practice import AnswerError, Problem, Task
from mcfv.practice.typed import Typed
from mcfv.worlds import END, Move, World

WORLD = World(
    "Exam day",
    "Sam tosses a coin to decide between the desk, the cafe and the exam.",
    lambda: [
        Move(END, "Desk", 1),
        Move("Desk", "Exam", 0.5, -1),
        Move("Desk", "Cafe", 0.5, -1),
        Move("Cafe", "Desk", 0.5, 1),
        Move("Cafe", END, 0.5, 1),
        Move("Exam", END, 1, 12),
    ],
    gamma=0.5,
    featured="Desk",
)
RULES = {
    "Desk": "Coin toss: Exam or Cafe",
    "Cafe": "Coin toss: Desk, or the day ends",
    "Exam": "The day ends",
}
"""Where each state leads, in words."""

BY_HAND = 3
"""How many episodes the learner works through."""
# The lessons' words rely on how this run begins: an episode with a repeat, then one without the
# Cafe, then one without the Exam.
_SEED = 551

# The checker's mistakes that can be made by hand, likeliest first. Its own words are about code.
_REASONS = {
    "no-discount": "That adds the rewards in full, but each step of waiting halves a reward.",
    "immediate-reward": "That is the step's own reward alone. The later ones count too.",
    "first-reward-discounted": "That halves the step's own reward too, but it counts in full.",
    "own-reward-skipped": "That leaves out the step's own reward, on the arrow after it.",
    "discount-from-start": "That halves from the episode's start. Count from this step instead.",
    "whole-episode-return": "That is the return from the episode's start, not from this step.",
    "past-rewards": "That adds up earlier rewards, but a return looks only ahead.",
    "last-reward-dropped": "That leaves out the last reward.",
    "every-visit": "That counts the repeat too. Take one return from each episode.",
    "last-visit": "That uses the repeat in place of the first visit.",
    "seen-not-reset": "That is the return from one episode alone.",
    "divided-by-all-episodes": "That divides by all the episodes, but one that never reaches the "
    "state gives no return, not a 0.",
}


class Reply(NamedTuple):
    """What a try at a question is told, and whether the question is then over."""

    text: str
    settled: bool


def run(n: int = BY_HAND, gamma: float = WORLD.gamma) -> Estimate:
    """The estimate from the story's first n episodes."""
    return estimate(WORLD.sample(n, _SEED), gamma)


def check(task: Task, name: str, text: str, working: str, hint: str) -> Reply:
    """The reply to a number typed for a state's value, or for a return in the first episode."""
    try:
        typed = Typed.read(text.rpartition("=")[2].strip())
        verdict = Problem.own(run().episodes, WORLD.gamma, task).check({name: typed.text})
    except AnswerError:
        return Reply("Type just one number, such as 4, -2 or 1.25.", settled=False)
    if verdict.marks[0].status == "right":
        return Reply(f"Right. {working}", settled=True)
    if verdict.status == "close":
        return Reply(f"{number(typed.value)} is close. Keep the decimals. {hint}", settled=False)
    found = {mistake.name for mistake in verdict.mistakes}
    reason = next((words for mistake, words in _REASONS.items() if mistake in found), "")
    return Reply(" ".join(filter(None, [f"Not {number(typed.value)}.", reason, hint])), False)
