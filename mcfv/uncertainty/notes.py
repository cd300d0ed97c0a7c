"""What cutting episodes off did to an estimate, in words."""

import numpy as np

from mcfv.basics.rounding import number
from mcfv.episodes import Flags, Floats, count

_MOSTLY = 0.9


def notes_on(
    cut_off: Flags, gamma: float, values: Floats, shifts: Floats, withheld: Flags
) -> list[str]:
    """`shifts` are the completed values less V, for the states that have cut-off returns."""
    cut = int(cut_off.sum())
    cause = f"{cut:,} of {count(len(cut_off), 'episode')} {'was' if cut == 1 else 'were'} cut off"
    notes = [f"{cause}, {_effect(shifts, np.nanmax(abs(values)))}."]
    if unanswered := int(np.isnan(shifts).sum()):
        notes.append(f"No completed value for {count(unanswered, 'state')}: {_why_none(gamma)}.")
    if withheld.any():
        notes.append(
            f"No 95% interval for {count(int(withheld.sum()), 'state')}: "
            "with returns cut off, it would miss the true value too often."
        )
    return notes


def _why_none(gamma: float) -> str:
    if gamma == 1:
        return "at γ = 1 there is none if a state can be reached from which no episode ever ends"
    return "too much rests on states that no episode goes on from"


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
