"""The rows of a transition table."""

from collections.abc import Hashable
from typing import NamedTuple

END = None


class Move(NamedTuple):
    """A row of a transition table. The move from END (with no reward) starts an episode."""

    state: Hashable
    following: Hashable
    probability: float
    reward: float = 0
