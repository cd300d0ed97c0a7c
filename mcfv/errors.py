"""The one error that bad input raises."""

import reprlib


class EpisodeError(ValueError):
    """The episodes can't be used. The message says what is wrong, where, and what to do."""


def bad_reward(episode: int, step: int, reward: object) -> EpisodeError:
    """The error for a reward in this episode and step, both counted from 0."""
    shown = reward if isinstance(reward, float) else reprlib.repr(reward)
    return EpisodeError(
        f"Episode {episode + 1}, step {step}: the reward {shown} is not a finite number "
        "within ±1e100. Replace it with one, such as 0 or -1.5."
    )
