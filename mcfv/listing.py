"""The source of `textbook.first_visit`, as it stands at each move of the walk-through."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from mcfv import textbook
from mcfv.arithmetic import abridged, exact
from mcfv.basics.rounding import number
from mcfv.estimation import Estimate
from mcfv.results.walkthrough import Cursor

SOURCE = tuple(line for line in inspect.getsource(textbook).splitlines()[1:] if line)
"""The whole file, so that a copy runs, less its title and its blank lines."""

FIRST_VISIT_ONLY = frozenset(i for i, line in enumerate(SOURCE) if "seen" in line)
"""The places of the lines without which the loop counts every visit."""

_MOST_ITEMS = 5


@dataclass(frozen=True)
class Moment:
    """The loop, just after the line that a move stands for has run."""

    line: int
    """That line's place in `SOURCE`."""
    variables: dict[str, str]
    """Expressions from the source and their values, which may hold the user's text."""


def moment(result: Estimate, cursor: Cursor) -> Moment:
    """Where the loop stands at the cursor. It is read off the estimate, not run."""
    data, k = result.episodes, cursor.step
    if k is None:
        zeros = _items(lambda _: "0", cursor.length + 1)
        return Moment(line_of("G = "), {"gamma": exact(result.gamma), "G": f"[{zeros}]"})

    start = data.span(cursor.episode).start
    step = start + k
    code = data.codes[step]
    variables = {"k": str(k), "state": data.labels[code]}
    if not cursor.averaged:
        variables["reward"] = number(data.rewards[step])
        variables["gamma"] = exact(result.gamma)
        variables["G[k + 1]"] = number(result.returns[step + 1] if k + 1 < cursor.length else 0.0)
        variables["G[k]"] = number(result.returns[step])
        return Moment(line_of("G[k] = "), variables)

    visits = result.chosen
    own = visits.of(code)
    n = int(own.searchsorted(step, "right"))
    variables["G[k]"] = number(result.returns[step])
    if result.visits == "first":
        steps, codes = visits.before(step + 1)
        seen = codes[steps.searchsorted(start) :]
        variables["seen"] = "{" + _items(lambda i: data.labels[seen[i]], len(seen)) + "}"
    variables["returns[state]"] = f"[{_items(lambda i: number(result.returns[own[i]]), n)}]"
    return Moment(line_of("returns[state]" if visits.counted[step] else "if state"), variables)


def line_of(beginning: str) -> int:
    """The place of the one line that begins so."""
    (place,) = (i for i, line in enumerate(SOURCE) if line.lstrip().startswith(beginning))
    return place


def _items(item: Callable[[int], str], n: int) -> str:
    return ", ".join(abridged(item, n, _MOST_ITEMS))
