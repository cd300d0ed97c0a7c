"""Whether a row's reward came on leaving its state, or on arriving in it."""

import re

from mcfv.episodes import Flags
from mcfv.reading.meaning.columns import Table
from mcfv.reading.model import Job, quote
from mcfv.reading.text.arrays import each_matches, matches, run_ends
from mcfv.reading.text.words import END, blanks

_NO_ACTION = r"(?i)^\s*(nan|-1|reset)\s*$"


def is_on_arrival(table: Table, starts: Flags, job: Job) -> bool:
    if job.options.reward_on:
        return job.options.reward_on == "arrival"
    if table.is_blank[starts].all() and not table.is_blank.all():
        job.notices.append(
            "No episode has a first reward, so rewards are read as received on arrival."
        )
        return True
    if _is_what_step_returns(table) and not table.is_blank[run_ends(starts)].all():
        question = (
            "Is the observation the state before the reward, or the one that env.step() returned "
            "with it?"
        )
    elif _rewards_a_terminal_state(table, starts):
        question = (
            f"Every episode starts with a reward of 0, and {quote(table.state(-1))} has a reward. "
            "Does each reward come on leaving its state, or on arriving in it?"
        )
    elif _begins_with_a_reset(table, starts):
        question = (
            "Every episode starts with no action and a reward of 0. Does each reward come on "
            "leaving its state, or on arriving in it?"
        )
    else:
        return False
    raise job.ask(
        question,
        {
            "the state comes before its reward": {"reward_on": "leaving"},
            "the reward came on arriving in the state": {"reward_on": "arrival"},
        },
    )


def _is_what_step_returns(table: Table) -> bool:
    """env.step() returns (obs, reward, terminated, truncated, info)."""
    roles = table.roles
    if roles["n"] or not roles["s"]:
        return False
    if table.rows.names:
        return bool(re.match(r"(?i)\s*obs", table.heading("s")))
    return (roles["r"], roles["d"], roles["c"]) == ([1], [2], [3])


def _begins_with_a_reset(table: Table, starts: Flags) -> bool:
    """Whether first rows, and no others, have neither an action nor a reward."""
    if table.roles["n"] or not table.roles["a"] or table.rewards[starts].any():
        return False
    actions = table.column("a")
    is_none = blanks(actions) | each_matches(actions, _NO_ACTION)
    return bool((is_none == starts).all() and not starts.all())


def _rewards_a_terminal_state(table: Table, starts: Flags) -> bool:
    """Whether no first state has a reward, while states named like `end` come last and do."""
    if table.is_download or table.roles["n"] or table.rewards[starts].any():
        return False
    ends = run_ends(starts)
    is_an_end = matches(table.names, f"^{END}")[table.codes]
    return bool((is_an_end == ends).all() and (abs(table.rewards[ends]) > 0).any())
