"""The words that people put around their data: column names, headings and γ."""

import re

import numpy as np

from mcfv.episodes import EpisodeError, check_gamma
from mcfv.reading.arrays import Text, as_text, matches
from mcfv.reading.cells import numbers, strings
from mcfv.reading.model import Job

COLUMN_NAMES = {
    "s": "state, s, obs, observation, s_t, state_t, current_state",
    "r": "reward, r, rew, r_t, r_t+1, reward_t, reward_t+1",
    "e": "episode, ep, episode_id, eps_id, ep_id, episode_number, episode_no, episode_index",
    "t": "step, t, timestep, k, time",
    "d": "done, is_done, terminal, terminated, is_terminal, termination",
    "c": "truncated, timeout, truncation",
    "n": "next_state, sp, s', next_obs, new_obs, next_observation, new_state, s_next, s_t+1",
    "a": "action, a, a_t",
}
"""Names for each role of FIELD_ROLES, in any letter case, singular or plural."""

HEADING = (
    r"\b(?i:episode|ep\.?|trajectory|trial|run|game|rollout|sample|path)"
    r"[ _#]*(?:\d+|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\b"
)
GAMMA = (
    r"""(?i)(?:(?:γ|\bdiscount(?:[ _](?:factor|rate))?)(?: ?\(?(?:γ|gamma)\)?)?[ $*"']*[=:]?"""
    r"""|\\?\bgamma(?:: ?float)?[ $*"')]*[=:])(?:[ $*="]|is|of)*"""
    r"([-+]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:e-?\d+)?(?: ?/ ?\d+| ?%)?)( ?[-+*^] ?[\d(*])?"
)
"""Group 1 is the value, and group 2 is any arithmetic that follows it."""


def _key(name: str) -> str:
    """A name without case, punctuation, or a note in brackets: `Reward ($)` gives `reward`."""
    name = re.sub(r"(?<=\w\w) ?[(\[].*[)\]]$", "", name[:60].strip().casefold())
    return re.sub(r"[^\w']|_", "", re.sub("[’′]", "'", name))


_ROLES = {_key(n): role for role, names in COLUMN_NAMES.items() for n in names.split(", ")}


def role_of(name: str) -> str | None:
    """The role that a column's name gives it, as a key of FIELD_ROLES."""
    key = _key(name)
    return _ROLES.get(key) or (_ROLES.get(key.removesuffix("s")) if len(key) > 2 else None)


def name_steps(names: Text) -> bool:
    """Whether these names include a state's and a reward's."""
    return {"s", "r"} <= {role_of(name) for name in names[:200].to_pylist()}


def note_gamma(text: Text, job: Job) -> None:
    """Record each γ that these lines state, such as `gamma = 0.9`."""
    for line in strings(text.filter(matches(text, GAMMA)).unique()[:20]):
        for value, arithmetic in re.findall(GAMMA, line[:1000]):
            gamma = numbers(as_text([value.strip(" %").replace(",", ".")]))[0]
            try:
                job.gammas.add(check_gamma(np.nan if arithmetic else gamma / 100 ** ("%" in value)))
            except EpisodeError:
                job.notices.append("The γ in the text is not a number from 0 to 1. It is not used.")
