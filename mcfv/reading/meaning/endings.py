"""How episodes end: in a terminal state, at a flag, or cut off."""

import numpy as np

from mcfv.episodes import Flags
from mcfv.reading.limits import FIRST_CELLS
from mcfv.reading.meaning import boundaries
from mcfv.reading.meaning.columns import Table
from mcfv.reading.model import MOST_LISTED, Job, name_episodes, quote
from mcfv.reading.text.arrays import Text, distinct, matches, plain, rewrite, run_ends
from mcfv.reading.text.labels import NUMERIC
from mcfv.reading.text.numbers import are_numbers
from mcfv.reading.text.words import END

_DOTS = r"^(\.\.\.|…)$"
_PLAIN_WORDS = r"^[(\[<]?\pL[\pL '_]*[)\]>]?$|^[^[:ascii:]]$"
_NOTED_AS_CUT = r"(?i)^ *\(?(?:cut[ -]?off|truncated|timed? ?out|time limit)\)? *$"
_THE_END = rf"(?i)^{END}[a-z]*$"
_NUMBERED_END = r"(?i:t|end|term\pL*|goal|exit)_?\d+"


def cut_off(table: Table, starts: Flags, job: Job) -> Flags:
    """For each episode, whether it stops before its end. One that is flagged both ways ended."""
    ended, stopped = boundaries.flagged(table, "d", job), boundaries.flagged(table, "c", job)
    goes_on = ended[:-1] & ~ended[1:] & ~starts[1:]
    if goes_on.any() and not job.options.split:
        raise job.ask(
            f"{table.rows.place(goes_on.argmax())} is flagged as done, but its episode goes on. "
            "Which marks the episodes?",
            {"the done flags": {"split": "done"}, "the ids": {"split": "id"}},
        )
    breaks = boundaries.chain_breaks(table)
    if breaks is not None and (gaps := breaks & ~starts).any():
        job.notices.append(
            f"{table.rows.place(gaps.argmax())}: the state is not the next state of the step "
            "before. Check where episodes end."
        )
    lasts = np.flatnonzero(run_ends(starts))
    is_cut = stopped[lasts]
    if table.roles["d"]:
        # `done` stands for both ways to stop, so only `terminated` and the like outweigh a cut.
        names = [table.rows.headings[k].lower() for k in table.roles["d"]]
        is_cut = ~ended[lasts] | (is_cut if all("done" in name for name in names) else False)
    if table.rows.cut_off is not None:
        is_cut = is_cut | table.rows.cut_off[lasts]
    for k in () if are_known(table) else table.spare:
        if not are_numbers(plain((notes := table.rows.columns[k])[:FIRST_CELLS])).all():
            is_cut = is_cut | matches(plain(notes.take(lasts)), _NOTED_AS_CUT)
    if table.is_blank.any():
        is_cut = is_cut | (table.is_blank[lasts] & matches(table.names, _DOTS)[table.codes[lasts]])
    return is_cut


def are_known(table: Table) -> bool:
    """Whether the data tells an end from a cut."""
    names = [table.rows.headings[k].lower() for k in table.roles["d"]]
    is_flagged = table.roles["c"] or any("termin" in name for name in names)
    return bool(is_flagged or table.rows.cut_off is not None)


def check_terminals(table: Table, starts: Flags, is_terminal: Flags, job: Job) -> None:
    """Doubt a last state that may be a step with a slip in it, as `B3` is for `B-3`."""
    names, codes, lasts = table.names, table.codes, np.flatnonzero(run_ends(starts))
    is_ordinary = np.bincount(codes[~is_terminal], minlength=len(names)) > 0
    times_terminal = np.bincount(codes[is_terminal], minlength=len(names))
    is_stray = (times_terminal == 1) & ~is_terminal[lasts].all()
    is_odd = (is_stray | _have_a_number_stuck_on(names, is_ordinary, len(lasts))) & ~is_ordinary
    is_slip = is_odd & ~matches(names, f"{_PLAIN_WORDS}|{_DOTS}")

    for row in () if table.is_exact else np.flatnonzero(is_terminal & is_slip[codes])[:MOST_LISTED]:
        job.doubt(
            f"{table.rows.place(row)} ends in {quote(table.state(row))}, which is read as a "
            "terminal state. If it is a step whose reward has lost its sign or comma, mend it, as "
            "in B-3. Write a count as (x3)."
        )
    is_an_exception = bool(is_terminal[lasts].mean() < 0.5) and not table.is_exact
    for row in np.flatnonzero(is_terminal & is_ordinary[codes] & is_an_exception)[:MOST_LISTED]:
        job.doubt(
            f"{table.rows.place(row)}: {quote(table.state(row))} has no reward, unlike most last "
            "states, and is read as terminal. If its reward is missing, add it."
        )
    is_doubtful = is_stray & ~is_slip & ~matches(names, f"^{END}|{_DOTS}")
    is_doubtful = np.where(is_ordinary, not is_an_exception, is_doubtful)  # each is told once
    if (lacks_reward := is_terminal[lasts] & (is_doubtful[codes[lasts]] | starts[lasts])).any():
        job.notices.append(
            f"{name_episodes(np.flatnonzero(lacks_reward))}: the last state, such as "
            f"{quote(table.state(lasts[lacks_reward.argmax()]))}, has no reward after it, so it "
            "is read as terminal and is not a step."
        )


def check_no_end_inside(table: Table, starts: Flags, job: Job) -> None:
    """Doubt steps after a state such as `END`, if it earns nothing and ends each episode."""
    is_the_end = matches(table.names, _THE_END)
    if table.is_exact or not is_the_end.any():
        return
    is_the_end, is_last = is_the_end[table.codes], run_ends(starts)
    is_inside = is_the_end & ~is_last
    if is_inside.any() and is_the_end[is_last].all() and not table.rewards[is_inside].any():
        row = is_inside.argmax()
        job.doubt(
            f"{table.rows.place(row)}: the episode is read as going on after "
            f"{quote(table.state(row))}. If a new one begins there, give it a line or an id."
        )


def _have_a_number_stuck_on(names: Text, is_ordinary: Flags, episodes: int) -> Flags:
    """Which names have digits where no ordinary state has, unlike `s7` after `s1` and `s2`."""
    patterns = distinct(rewrite(names, r"-?[\d.]+|True|False", "0"))[0]
    is_unlike = ~np.isin(patterns, patterns[is_ordinary])
    if episodes == 1:
        return is_unlike
    is_numeric = matches(names, NUMERIC)
    is_a_whole_name = matches(names, f"^{_NUMBERED_END}$")
    if is_numeric[is_ordinary].any():
        is_a_whole_name = is_a_whole_name | is_numeric
    return is_unlike & ~is_a_whole_name
