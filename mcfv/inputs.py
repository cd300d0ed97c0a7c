"""The one way in for the data that Python callers pass."""

from mcfv.episodes import Episodes, Pairs


def as_episodes(episodes: Episodes | Pairs) -> Episodes:
    """The episodes themselves, or Episodes made from lists of pairs."""
    return episodes if isinstance(episodes, Episodes) else Episodes.from_pairs(episodes)
