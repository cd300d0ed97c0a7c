"""From rows of fields to episodes: the step that every notation shares."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from mcfv.episodes import MAX_REWARD, Flags, Floats, Ints
from mcfv.reading import boundaries, cells, fields
from mcfv.reading.arrays import as_text, changes, matches, positions, run_ends, run_lengths
from mcfv.reading.fields import Roles
from mcfv.reading.model import (
    FIELD_ROLES,
    MAX_LABEL,
    Job,
    ReadError,
    name_episodes,
    quote,
)
from mcfv.reading.ordering import Boundaries
from mcfv.reading.rows import Rows


class Steps(NamedTuple):
    """The arguments of `Episodes.from_arrays`, and a few words on how they were read."""

    codes: Ints
    rewards: Floats
    lengths: Ints
    labels: list[str]
    description: str


@dataclass(frozen=True)
class _Table:
    """Rows with their meaning, in order. `source` is each one's index in `rows`."""

    rows: Rows
    labels: list[str]
    source: Ints
    codes: Ints
    rewards: Floats
    is_blank: Flags
    starts: Flags

    def where(self, keep: Flags) -> Self:
        kept = {
            name: getattr(self, name)[keep] for name in ("source", "codes", "rewards", "is_blank")
        }
        return replace(self, starts=changes(self.starts.cumsum()[keep]), **kept)

    def error(self, index: int, problem: str) -> ReadError:
        firsts = np.flatnonzero(self.starts[: index + 1])
        line, step = self.rows.line(int(self.source[index])), index - firsts[-1]
        example = "1,A,-1.5 under episode,state,reward" if self.rows.names else "A, 0, B, -1.5"
        place = f"Line {line} (episode {len(firsts)}, step {step})"
        return ReadError(f"{place}: {problem} A good line looks like {example}.")


def arrange(rows: Rows, job: Job, is_alone: bool) -> Steps:
    """Decide what the rows mean: their fields, their episodes, and when rewards arrive."""
    roles = fields.assign(rows, job)
    job.progress(0.7)
    found = boundaries.find(rows, roles, job, is_alone)
    job.progress(0.8)
    table = _without_empty_rows(_tabulate(rows, roles, found), job)
    job.progress(0.9)
    on_arrival = _is_on_arrival(table, roles, job)
    _check_rewards(
        table, roles, may_be_blank=table.starts if on_arrival else run_ends(table.starts)
    )
    _check_states(table)

    codes, rewards, lengths = table.codes, table.rewards, run_lengths(table.starts)
    description = [_describe_fields(rows, roles), f"episodes by {found.rule}"]
    description.append(f"reward on {'arrival' if on_arrival else 'leaving'}")
    if on_arrival:
        if np.nan_to_num(rewards[table.starts]).any():
            job.notices.append("A reward on arriving in an episode's first state is not used.")
        rewards = np.roll(rewards, -1)
    if (is_terminal := run_ends(table.starts) & (table.is_blank | on_arrival)).any():
        _announce_odd_ends(codes, is_terminal, lengths, table.labels, job)
        first, *others = np.unique(codes[is_terminal])
        description.append(f"ends in {quote(table.labels[first])}{' and others' * bool(others)}")
        lengths = lengths - is_terminal[lengths.cumsum() - 1]
        codes, rewards = codes[~is_terminal], rewards[~is_terminal]
    return Steps(codes, rewards, lengths, table.labels, "; ".join(description))


def _tabulate(rows: Rows, roles: Roles, found: Boundaries) -> _Table:
    order = slice(None) if found.order is None else found.order
    text = rows.columns[roles["r"][0]]
    with ThreadPoolExecutor(1) as other_core:
        numbers = other_core.submit(cells.numbers, text)
        if roles["s"]:
            codes, labels = cells.labels(fields.state_text(rows, roles["s"]))
            codes = codes[order]
        else:
            codes = positions(run_lengths(found.starts))
            labels = [f"t{step}" for step in range(codes.max() + 1)]
    rewards = numbers.result()[order]
    is_blank = cells.blanks(text)[order] if np.isnan(rewards).any() else np.zeros(len(rows), bool)
    source = np.arange(len(rows)) if found.order is None else found.order
    return _Table(rows, labels, source, codes, rewards, is_blank, found.starts)


def _without_empty_rows(table: _Table, job: Job) -> _Table:
    """Skip rows with no state and no reward, such as footnotes, and a sum under the last reward."""
    if "" not in table.labels:
        return table
    rows, has_no_state = table.rows, table.codes == table.labels.index("")
    is_empty = has_no_state & table.is_blank
    last_cells = [column for column in rows.columns if str(column[table.source[-1]]).strip()]
    is_empty[-1] |= has_no_state[-1] and len(last_cells) == 1
    for row in table.source[is_empty][:1]:
        text = " ".join(str(column[row]) for column in rows.columns)
        job.skipped(int(is_empty.sum()), rows.line(row), text)
    return table.where(~is_empty)


def _announce_odd_ends(
    codes: Ints, is_terminal: Flags, lengths: Ints, labels: list[str], job: Job
) -> None:
    """Announce terminal states that look like a step that has lost its reward."""
    ends, names = lengths.cumsum() - 1, as_text(labels)
    is_ordinary = np.bincount(codes[~is_terminal], minlength=len(labels)) > 0
    has_reward = matches(names, r"[^(,\s] ?[-+: ] ?\.?\d")
    is_odd = is_ordinary | (has_reward & ~(has_reward & is_ordinary).any())
    job.cut_off(np.flatnonzero(is_terminal[ends] & matches(names, r"^(\.\.\.|…)$")[codes[ends]]))
    if len(odd := np.flatnonzero(is_terminal[ends] & (is_odd[codes[ends]] | (lengths == 1)))):
        job.notices.append(
            f"{name_episodes(odd)}: the last state, such as {quote(labels[codes[ends[odd[0]]]])}, "
            "has no reward after it, so it is read as terminal and is not a step."
        )


def _is_on_arrival(table: _Table, roles: Roles, job: Job) -> bool:
    """Whether a row's reward was received on arriving in its state, and not on leaving it."""
    if job.options.reward_on:
        return job.options.reward_on == "arrival"
    if table.is_blank[table.starts].all() and not table.is_blank.all():
        job.notices.append(
            "No episode has a first reward, so rewards are read as received on arrival."
        )
        return True
    names = table.rows.names
    is_obs = names and roles["s"] and re.match(r"(?i)\s*obs", names[roles["s"][0]])
    # env.step() returns (obs, reward, terminated, truncated, info).
    is_step = not names and (roles["r"], roles["d"], roles["c"]) == ([1], [2], [3])
    if (is_obs or is_step) and not roles["n"] and not table.is_blank[run_ends(table.starts)].all():
        raise job.ask(
            "Is the observation the state before the reward, or the one that env.step() returned "
            "with it?",
            {
                "the state before the reward": {"reward_on": "leaving"},
                "the state that came with it": {"reward_on": "arrival"},
            },
        )
    return False


def _check_rewards(table: _Table, roles: Roles, may_be_blank: Flags) -> None:
    is_good = (abs(table.rewards) <= MAX_REWARD) | (may_be_blank & table.is_blank)
    if is_good.all():
        return
    index = int(is_good.argmin())
    text = quote(table.rows.columns[roles["r"][0]][table.source[index]])
    if table.is_blank[index]:
        problem = "there is no reward. Write 0 for none: only a terminal state may go without."
    elif re.fullmatch(r'"[-+−]?\d{1,3},\d{3}"', text):
        problem = f"the comma in {text} could mark thousands or decimals. Write 1234 or 1.234."
    else:
        problem = f"the reward {text} is not a finite number within ±1e100."
    raise table.error(index, problem)


def _check_states(table: _Table) -> None:
    is_bad = np.array([not 0 < len(label) <= MAX_LABEL for label in table.labels])
    if is_bad.any() and is_bad[table.codes].any():
        index = int(is_bad[table.codes].argmax())
        problem = "there is no state"
        if label := table.labels[table.codes[index]]:
            problem = f"the state {quote(label)} is over {MAX_LABEL} characters long"
        raise table.error(index, f"{problem}. Give it a short name, such as A or (0, 1).")


def _describe_fields(rows: Rows, roles: Roles) -> str:
    if rows.names:
        state = " + ".join(quote(rows.headings[k]) for k in roles["s"]) or "the step number"
        return f"state from {state}, reward from {quote(rows.headings[roles['r'][0]])}"
    letters = sorted((k, letter) for letter, columns in roles.items() for k in columns)
    return f"steps are ({', '.join(FIELD_ROLES[letter] for _, letter in letters)})"
