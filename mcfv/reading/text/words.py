"""The words that people put around their data. Where each may stand is decided elsewhere."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from mcfv.episodes import Flags
from mcfv.reading.limits import LONGEST_REMARK
from mcfv.reading.model import Job
from mcfv.reading.text.arrays import Text, distinct, each_matches, matches, trim
from mcfv.reading.text.numbers import number_of
from mcfv.spelling import NUMBER, either

COLUMN_NAMES = {
    "s": "state, s, obs, observation, s_t, state_t, current_state",
    "r": "reward, r, rew, r_t, r_t+1, reward_t, reward_t+1",
    "e": "episode, ep, episode_id, eps_id, ep_id, episode_number, episode_no, episode_index",
    "t": "step, t, timestep, k, time, timestamp",
    "d": "done, is_done, terminal, terminated, is_terminal, termination, is_last",
    "c": "truncated, timeout, truncation",
    "n": "next_state, sp, s', next_obs, new_obs, next_observation, new_state, s_next, s_t+1",
    "a": "action, a, a_t",
    "b": "episode_start, is_first, new_episode",
}
"""Names for each role, in any letter case, singular or plural. b flags an episode's first row."""

NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
EPISODE = r"(?i:episode|ep\.?|trajectory|trial|run|game|rollout|sample|path)"
HEADING = rf"\b{EPISODE}[ _#]*(?:\d+|(?i:{'|'.join(NUMBER_WORDS)}))\b"
_TOTALS = r"(?:grand |sub|episode |\d+ )?totals?"
TOTAL = rf"(?i:{_TOTALS}|sum|return|average|mean|overall|gesamt|summe)\b"
END = r"(?i:termina|end|done|finish|absorb|goal|stop|exit|t$)"
MOVE = r"(?i:left|right|up|down|north|south|east|west|forward|back|go|stay|wait|hit|stick|a_?\d)"
COUNT = "(?i)" + either(
    r"\b(?:count|times|repeats?|freq\w*|occurrences|weight|multiplicity|how many)\b",
    r"^n$",
    r"\b(?:n|num|number|no\.)[ _](?:of )?(?:episodes|runs)",  # n_episodes
    r"# of (?:ep|run)",
)
"""In the name of a column that may say how often each episode happened."""
GAMMA_NAME = r"(?i:γ|\\?\bgamma|\bdiscount(?:[ _](?:factor|rate))?)"
_SAID_AGAIN = r"(?: ?\(?(?:γ|gamma)\)?|: ?float)?"  # discount (γ), or gamma: float
_EQUALS = r"""(?:[ $*"')=:]|is|of)+"""
_SHARE = rf"{NUMBER}(?:,\d+)?(?: ?/ ?\d+| ?%)?"  # 0.9, 0,9, 9/10 or 90%
GAMMA = rf"{GAMMA_NAME}{_SAID_AGAIN}{_EQUALS}({_SHARE})( ?[-+*^] ?[\d(*])?"
"""Group 1 is the value, and group 2 is any arithmetic that follows it."""
FIELD_LIST = r"\w+'?(?:, ?\w+'?)+"
"""In a remark that may name a step's fields, as `# (state, action, reward)` does."""

RULE = r"^(?:```|[-:=+|─ ]{3,}$|\[\d+ rows x)"  # a code fence, a rule, or pandas' last line
COMMENT = r"^#(?:\s|$)"
TITLE = rf"^[#* ]*{HEADING}[ :*]*$"
SETTING = rf"^[#\s]*(?:{GAMMA})$"
ASIDE = f"{RULE}|{COMMENT}|{TITLE}|{SETTING}|^{TOTAL}"
"""The rows of a table that are something else than steps, if they can't be steps."""
NOT_CALCULATED = "=(not calculated)"
"""Stands in a workbook's cell for a formula that has no result."""

_LONGEST_NAME = 60

BOOLEAN = r"(?i)^(np\.)?(true|false)_?$"
_NOTHING = r"(?i)^(|-|–|—|none|null|na|n/a|<na>)$"
TRUE = r"(?i)^(true|1|1[.,]0|yes|y|t|x|np\.true_|wahr|vrai)$"
_FALSE = r"(?i)^(false|0|0[.,]0|no|n|f|np\.false_|falsch|faux)$"


def _key(name: str) -> str:
    """A name without case, punctuation, or a note in brackets: `Reward ($)` gives `reward`."""
    name = re.sub(r"(?<=\w\w) ?[(\[].*[)\]]$", "", name[:_LONGEST_NAME].strip().casefold())
    name = re.sub(r"\\text\w*", "", name)
    return re.sub(r"[^\w']|_", "", re.sub("[’′]", "'", name.replace("-1", "minus1")))


_ROLES = {_key(n): role for role, names in COLUMN_NAMES.items() for n in names.split(", ")}


@lru_cache(maxsize=4096)
def role_of(name: str) -> str | None:
    """The role that a column's name gives it, as a key of FIELD_ROLES."""
    key = _key(name)
    return _ROLES.get(key) or (_ROLES.get(key.removesuffix("s")) if len(key) > 2 else None)


def is_reward(name: str, job: Job) -> bool:
    """Whether this is a name for rewards, or the one that the user chose."""
    return role_of(name) == "r" or name == job.options.reward


def name_steps(names: Iterable[str]) -> bool:
    """Whether these names include a state's and a reward's."""
    return {"s", "r"} <= set(map(role_of, names))


def note_gamma(text: str, job: Job) -> None:
    """Record each γ that a text states, such as `gamma = 0.9`. The text must hold no steps."""
    for value, arithmetic in re.findall(GAMMA, text[:LONGEST_REMARK]):
        if not arithmetic and 0 <= (gamma := number_of(value)) <= 1:
            job.gammas.add(gamma + 0.0)
        else:
            job.notices.append("The γ in the text is not a number from 0 to 1. It is not used.")


def blanks(text: Text) -> Flags:
    """Which cells say that there is no value."""
    codes, values = distinct(text)
    return matches(trim(values), _NOTHING)[codes]


def flags(text: Text) -> Flags | None:
    """Each cell as true or false, or None if the column holds something else."""
    codes, values = distinct(text)
    is_flag = are_flags(values)
    # A column may keep the values of rows that it has lost.
    if is_flag.all() or is_flag[codes].all():
        return np.asarray(matches(trim(values), TRUE)[codes])
    return None


def are_flags(text: Text) -> Flags:
    return each_matches(text, either(TRUE, _FALSE, _NOTHING))
