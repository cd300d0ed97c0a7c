"""The episode strip: a chain of steps, and the arithmetic of the chosen one.

strip.js draws what this module sends, always as text, and sends back the step that was chosen.
"""

from typing import Any

import streamlit as st

from mcfv import arithmetic
from mcfv.arithmetic import number, signed, symbol
from mcfv.charts.palette import colours_of, ink_on
from mcfv.estimation import Estimate
from mcfv.returns import find_visits
from mcfv.ui.plumbing.display import asset
from mcfv.ui.state.view import View
from mcfv.walkthrough import Cursor

_PAGE = 50


def show(view: View, result: Estimate, cursor: Cursor | None) -> None:
    place = view.place
    span = result.episodes.span(place.episode)
    length = span.stop - span.start
    chosen = cursor.step if cursor else place.step
    first = (length - 1 if chosen is None else chosen) // _PAGE * _PAGE
    content = {
        "episode": place.episode,
        "length": length,
        "page": _PAGE,
        "chosen": chosen,
        "walking": cursor is not None,
        "presses": view.explore.presses,
        "steps": _steps(result, span.start, range(first, min(first + _PAGE, length)), cursor),
        "panels": _panels(result, place.episode, chosen, cursor),
    }

    def choose() -> None:
        if (step := st.session_state["strip"]["step"]) is not None:
            place.step = max(int(step), 0)

    strip = st.components.v2.component(
        "mcfv_strip", css=asset("panels/strip.css"), js=asset("panels/strip.js")
    )
    strip(key="strip", data=content, on_step_change=choose)


def _steps(result: Estimate, start: int, ks: range, cursor: Cursor | None) -> list[dict[str, Any]]:
    """What each step shows. What lies ahead of a cursor is not even sent."""
    data = result.episodes
    states = [data.labels[data.codes[start + k]] for k in ks]
    colours, is_first = colours_of(data, states), find_visits(data, "first").counted
    steps = []
    for k, state in zip(ks, states, strict=True):
        known = not cursor or k >= cursor.first_known_return
        value = number(result.returns[start + k]) if known else "?"
        marked = not cursor or k < cursor.averaged
        steps.append(
            {
                "k": k,
                "state": state,
                "colour": colours[state],
                "ink": ink_on(colours[state]),
                "reward": signed(data.rewards[start + k]),
                "return": f"{symbol('G', k)} = {value}",
                "visit": ("first visit" if is_first[start + k] else "repeat") if marked else "",
                "counts": marked and bool(is_first[start + k] or result.visits == "every"),
            }
        )
    return steps


def _panels(
    result: Estimate, episode: int, k: int | None, cursor: Cursor | None
) -> list[list[str]]:
    """Two panels, each a heading and its lines."""
    if k is None:
        return [
            ["The returns", "They are found from the last step back.", "What is the last one?"],
            ["The averages", "They come once the returns are known."],
        ]
    hint = "" if cursor else " (click any step)"
    returns = [
        f"The return from step {k:,}{hint}",
        *arithmetic.return_equations(result, episode, k),
    ]
    if cursor and not cursor.averaged:
        then = "They come once the returns are known." if k else "Next: which visits count?"
        return [returns, ["The averages", then]]
    heading = f"What it does to the average, in episode {episode:,}"
    return [returns, [heading, *arithmetic.average_equations(result, episode, k)]]
