"""From rows of fields to episodes: the step that every notation shares."""

import re
from dataclasses import dataclass

import numpy as np

from mcfv.episodes import MAX_REWARD, Flags, Floats, Ints, count
from mcfv.reading import boundaries, cells, fields
from mcfv.reading.arrays import as_text, changes, matches, positions, run_ends, run_lengths
from mcfv.reading.fields import Roles
from mcfv.reading.model import (
    FIELD_ROLES,
    MAX_LABEL,
    Job,
    ReadError,
    check_steps,
    name_episodes,
    quote,
)
from mcfv.reading.rows import Rows


@dataclass(frozen=True)
class Steps:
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
    source: Ints
    codes: Ints
    rewards: Floats
    is_blank: Flags
    starts: Flags

    def where(self, keep: Flags) -> "_Table":
        starts = changes(self.starts.cumsum()[keep])
        columns = (
            column[keep] for column in (self.source, self.codes, self.rewards, self.is_blank)
        )
        return _Table(self.rows, *columns, starts)

    def place(self, index: int) -> str:
        firsts = np.flatnonzero(self.starts[: index + 1])
        line = self.rows.line(int(self.source[index]))
        return f"Line {line} (episode {len(firsts)}, step {index - firsts[-1]})"


def arrange(rows: Rows, job: Job, is_alone: bool) -> Steps:
    roles = fields.assign(rows, job)
    job.progress(0.7)
    found = boundaries.find(rows, roles, job, is_alone)
    job.progress(0.8)
    text = rows.columns[roles["r"][0]]
    rewards = cells.numbers(text)
    is_blank = cells.blanks(text) if np.isnan(rewards).any() else np.zeros(len(rows), bool)
    order = slice(None) if found.order is None else found.order
    if roles["s"]:
        codes, labels = cells.labels(fields.state_text(rows, roles["s"]))
        codes = codes[order]
    else:
        codes = positions(run_lengths(found.starts))
        labels = [f"t{step}" for step in range(codes.max() + 1)]
    job.progress(0.9)
    table = _Table(
        rows, np.arange(len(rows))[order], codes, rewards[order], is_blank[order], found.starts
    )

    if "" in labels:  # such as a footnote, or a sum under the last reward
        is_empty = (codes == labels.index("")) & table.is_blank
        is_empty[-1] |= (
            not labels[codes[-1]] and sum(bool(str(c[-1]).strip()) for c in rows.columns) == 1
        )
    if "" in labels and is_empty.any():
        row = int(table.source[is_empty][0])
        job.skipped(
            int(is_empty.sum()), rows.line(row), " ".join(str(c[row]) for c in rows.columns)
        )
        table = table.where(~is_empty)
    on_arrival = _is_on_arrival(table, roles, job)
    unpaid = table.starts if on_arrival else run_ends(table.starts)
    _check_rewards(table, roles, ~(unpaid & table.is_blank))
    _check_states(table, labels)

    codes, rewards, lengths = table.codes, table.rewards, run_lengths(table.starts)
    is_terminal = run_ends(table.starts) & (table.is_blank | on_arrival)
    if on_arrival and np.nan_to_num(rewards[table.starts]).any():
        job.notices.append(
            "Each episode's first reward comes before its first state, so it is not used."
        )
    if is_terminal.any():
        rewards = (np.roll(rewards, -1) if on_arrival else rewards)[~is_terminal]
        _announce_odd_ends(codes, is_terminal, lengths, labels, job)
        codes, lengths = codes[~is_terminal], lengths - is_terminal[lengths.cumsum() - 1]
    check_steps(len(codes))
    timing = "arrival" if on_arrival else "leaving"
    if len(ends := np.unique(table.codes[is_terminal])):
        timing += f"; terminal state {quote(labels[ends[0]])}{' and others' * (len(ends) > 1)}"
    description = f"{_describe_fields(rows, roles)}; episodes by {found.rule}; reward on {timing}"
    return Steps(codes, rewards, lengths, labels, description)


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
            "Is the observation the state before the reward, or the one that env.step() returned with it?",
            {
                "the state before the reward": {"reward_on": "leaving"},
                "the state that came with it": {"reward_on": "arrival"},
            },
        )
    return False


def _check_rewards(table: _Table, roles: Roles, is_needed: Flags) -> None:
    if not (is_bad := is_needed & ~(abs(table.rewards) <= MAX_REWARD)).any():
        return
    index = int(is_bad.argmax())
    text = str(table.rows.columns[roles["r"][0]][table.source[index]])
    problem = f"the reward {quote(text)} is not a finite number within ±1e100. Write one such as 0 or -1.5."
    if table.is_blank[index]:
        problem = (
            "there is no reward. Write 0 for none: only a last, terminal state may go without."
        )
    elif re.fullmatch(r"\s*[-+−]?\d{1,3},\d{3}\s*", text):
        problem = (
            f"the comma in {quote(text)} could mark thousands or decimals. Write 1234 or 1.234."
        )
    raise ReadError(f"{table.place(index)}: {problem}")


def _check_states(table: _Table, labels: list[str]) -> None:
    sizes = np.array([len(label) for label in labels])
    if (is_bad := (sizes == 0) | (sizes > MAX_LABEL)).any() and (
        is_bad := is_bad[table.codes]
    ).any():
        index = int(is_bad.argmax())
        label = labels[table.codes[index]]
        problem = (
            f"the state {quote(label)} is over {count(MAX_LABEL, 'character')} long"
            if label
            else "there is no state"
        )
        raise ReadError(
            f"{table.place(index)}: {problem}. Give it a short name, such as A or (0, 1)."
        )


def _describe_fields(rows: Rows, roles: Roles) -> str:
    if rows.names:
        state = " + ".join(quote(rows.headings[k]) for k in roles["s"]) or "the step number"
        return f"state from {state}, reward from {quote(rows.headings[roles['r'][0]])}"
    letters = sorted((k, letter) for letter, columns in roles.items() for k in columns)
    return f"steps are ({', '.join(FIELD_ROLES[letter] for _, letter in letters)})"
