"""Episodes that a time limit stopped, in a log that does not say so."""

from dataclasses import replace

import numpy as np

from mcfv.episodes import Episodes
from mcfv.reading.model import ReadError

_SHORTEST_LIMIT = 10


def suspected(episodes: Episodes) -> int | None:
    """The longest length, if more episodes stop there than at the five lengths before it."""
    lengths = episodes.lengths
    longest = int(lengths.max())
    at_limit = np.count_nonzero(lengths == longest)
    just_below = np.count_nonzero(lengths >= longest - 5) - at_limit
    is_heap = at_limit >= 5 and at_limit > just_below
    return longest if is_heap and longest >= _SHORTEST_LIMIT else None


def marked(episodes: Episodes, limit: int) -> Episodes:
    """The episodes, with those of this length marked as cut off."""
    if (longest := int(episodes.lengths.max())) > limit:
        raise ReadError(
            f"The option time_limit is {limit:,}, but an episode has {longest:,} steps."
        )
    return replace(episodes, cut_off=episodes.cut_off | (episodes.lengths == limit))
