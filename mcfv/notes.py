"""What cutting episodes off did to an estimate, in words."""

import numpy as np

from mcfv.arithmetic import number
from mcfv.episodes import Floats, count
from mcfv.estimation import Estimate

_MOSTLY = 0.9


def cut_off_notes(result: Estimate) -> list[str]:
    """Those of `bias_note`, `no_answer_note` and `withheld_note` that have something to say."""
    notes = bias_note(result), no_answer_note(result), withheld_note(result)
    return [note for note in notes if note]


def bias_note(result: Estimate) -> str:
    """One sentence on which way V is off, and by about how much. Empty if nothing is cut off."""
    if result.completion is None:
        return ""
    begun = int(result.episodes.episode_of(result.seen - 1))
    cut = int(result.episodes.cut_off[:begun].sum())
    if not cut:
        return ""
    cause = f"{cut:,} of {count(begun, 'episode')} {'was' if cut == 1 else 'were'} cut off"
    shifts = result.completion.shift[result.completion.share > 0]
    return f"{cause}, {_effect(shifts, np.nanmax(abs(result.means()[0])))}."


def no_answer_note(result: Estimate) -> str:
    """Why some states have no completed value. Empty if all have one."""
    if result.completion is None:
        return ""
    states = int(np.isnan(result.completion.shift).sum())
    if not states:
        return ""
    reason = "too much rests on states that no episode goes on from"
    if result.gamma == 1:
        reason = "at γ = 1 there is none once a state is reached from which no episode ever ends"
    return f"No completed value for {count(states, 'state')}: {reason}."


def withheld_note(result: Estimate) -> str:
    """Why some intervals are not shown. Empty if none is withheld."""
    states = int(result.withheld.sum())
    if not states:
        return ""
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
