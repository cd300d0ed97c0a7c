"""The mistakes that learners make. Each is a wrong option for one of a program's choices.

Two mistakes of different choices combine: the one of the later choice changes the other's work.
"""

from mcfv.practice.mistakes.averages import AVERAGE
from mcfv.practice.mistakes.credit import CREDIT
from mcfv.practice.mistakes.discounts import DISCOUNT
from mcfv.practice.mistakes.rewards import REWARD
from mcfv.practice.mistakes.steps import STEPS
from mcfv.practice.mistakes.sums import SUM
from mcfv.practice.mistakes.visits import MEMORY, VISITS

CHOICES = (STEPS, VISITS, MEMORY, REWARD, DISCOUNT, SUM, CREDIT, AVERAGE)
"""The wrong options for each choice, in the order that a program makes the choices."""
MISTAKES = tuple(mistake for options in CHOICES for mistake in options)
