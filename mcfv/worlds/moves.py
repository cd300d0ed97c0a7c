"""The rows of a transition table, and what they must be to make a world."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from mcfv.errors import EpisodeError

END = None
MOST_STATES = 500

_ROUNDING = 1e-6  # of a sum, as from a spreadsheet's 0.3333333


class Move(NamedTuple):
    """A row of a transition table. The move from END (with no reward) starts an episode."""

    state: Hashable
    following: Hashable
    probability: float
    reward: float = 0


def check_moves(moves: Sequence[Move]) -> None:
    """Refuse moves unless every episode starts, has a way on from each state, and ends."""
    chances: dict[Hashable, list[float]] = defaultdict(list)
    for move in moves:
        chances[move.state].append(move.probability)
    named = dict.fromkeys(state for move in moves for state in (move.state, move.following))
    states = [state for state in named if state is not END]
    if len(states) > MOST_STATES:
        raise EpisodeError(f"The world has {len(states):,} states, and may have {MOST_STATES}.")
    if END not in chances:
        example = states[0] if states else "A"
        raise EpisodeError(
            f"No row says where episodes begin. Add one, such as: start, {example}, 1"
        )
    for state in states:
        if state not in chances:
            raise EpisodeError(
                f"There is no way on from '{state}'. Add a row from it or, if episodes stop "
                f"there, write end in its place.{_look_alike(state, states)}"
            )
    for state, own in chances.items():
        if abs((total := math.fsum(own)) - 1) > _ROUNDING:
            name = "start" if state is END else state
            advice = " Fractions such as 1/3 are exact." if abs(total - 1) < 0.025 else ""
            raise EpisodeError(
                f"The probabilities from '{name}' sum to {total:.7g}, not 1."
                f"{advice}{_look_alike(name, states)}"
            )
    can_end = _found_from_end((move.following, move.state) for move in moves)
    if trapped := [state for state in states if state not in can_end]:
        names = ", ".join(f"'{state}'" for state in trapped[:5])
        more = f" or {len(trapped) - 5} more" if len(trapped) > 5 else ""
        raise EpisodeError(
            f"Episodes may never end: no moves lead to end from {names}{more}. "
            "Add a row to end, or write end in place of a state where episodes stop."
        )


def unreached(moves: Sequence[Move]) -> set[Hashable]:
    """The states that no episode visits."""
    reached = _found_from_end((move.state, move.following) for move in moves)
    return {move.state for move in moves} - reached


def _found_from_end(links: Iterable[tuple[Hashable, Hashable]]) -> set[Hashable]:
    """All that a chain of these links leads to from END, which is also the start."""
    onward: dict[Hashable, set[Hashable]] = defaultdict(set)
    for source, target in links:
        onward[source].add(target)
    found: set[Hashable] = set()
    latest: set[Hashable] = {END}
    while latest:
        found |= latest
        latest = {target for source in latest for target in onward[source]} - found
    return found


def _look_alike(state: Hashable, states: Collection[Hashable]) -> str:
    """A sentence about another state whose name differs only in letter case, if there is one."""
    for other in states:
        if other != state and str(other).casefold() == str(state).casefold():
            return f" '{state}' and '{other}' are two states, since letter case counts."
    return ""
