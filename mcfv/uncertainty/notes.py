"""What cutting episodes off did to an estimate, in words."""

import numpy as np

from mcfv.basics.rounding import number
from mcfv.episodes import Flags, Floats, count

_MOSTLY = 0.9


def bias_note(cut_off: Flags, shifts: Floats, values: Floats) -> str:
    """Which way V is off and by about how much, from the shifts of states with cut-off returns."""
    cut = int(cut_off.sum())
    cause = f"{cut:,} of {count(len(cut_off), 'episode')} {'was' if cut == 1 else 'were'} cut off"
    return f"{cause}, {_effect(shifts, np.nanmax(abs(values)))}."


def no_answer_note(states: int, gamma: float) -> str:
    """Why this many states have no completed value."""
    reason = "too much rests on states that no episode goes on from"
    if gamma == 1:
        reason = "at γ = 1 there is none if a state can be reached from which no episode ever ends"
    return f"No completed value for {count(states, 'state')}: {reason}."


def withheld_note(states: int) -> str:
    """Why this many states' intervals are not shown."""
    return (
        f"No 95% interval for {count(states, 'state')}: "
        "with returns cut off, it would miss the true value too often."
    )


def _effect(shifts: Floats, largest_value: float) -> str:
    """What these differences between completed values and V say of V."""
    known = shifts[np.isfinite(shifts)]
    if not len(known):
        return "so V lacks the rewards that would have followed"
    size = abs(known).mean()
    if size <= 1e-9 * largest_value:
        has_gaps = len(known) < len(shifts)
        return "so V may lack later rewards" if has_gaps else "but completing changes no value"
    amount = f"by about {number(float(f'{size:.2g}'))}"
    if len(known) > 1:
        amount += " on average"
    if abs(known.mean()) < _MOSTLY * size:
        return f"so V is off {amount}, too low in some states and too high in others"
    return f"so V is too {'low' if known.mean() > 0 else 'high'}, {amount}"
