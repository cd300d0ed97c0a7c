"""The one way in for the data that Python callers pass."""

from mcfv.episodes import Episodes, Pairs
from mcfv.labels import label_of
from mcfv.pairs import Labeller


def as_episodes(episodes: Episodes | Pairs, label: Labeller = label_of) -> Episodes:
    """The episodes themselves, or Episodes made from lists of pairs, whose states get `label`."""
    return episodes if isinstance(episodes, Episodes) else Episodes.from_pairs(episodes, label)
