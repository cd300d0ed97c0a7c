"""The episode strip: a chain of steps, and the arithmetic of the chosen one.

strip.js draws what this module sends, always as text, and sends back the step that was chosen.
"""

from collections.abc import Callable, Container
from typing import Any, TypeAlias

import streamlit as st

from mcfv import arithmetic
from mcfv.arithmetic import Notation, symbol, value_of
from mcfv.basics.rounding import number, signed
from mcfv.charts.palette import colours_of, ink_on
from mcfv.estimation import Estimate
from mcfv.results.walkthrough import Cursor
from mcfv.ui.plumbing.display import asset
from mcfv.ui.state.view import View

Content: TypeAlias = dict[str, Any]

_PAGE = 50


def show(view: View, result: Estimate, cursor: Cursor | None) -> None:
    """The view's episode, with its arithmetic."""
    place = view.place
    shown = content(result, place.episode, place.step, cursor, view.notation)
    draw("strip", shown | {"presses": view.explore.presses}, lambda k: setattr(place, "step", k))


def draw(key: str, shown: Content, choose: Callable[[int], object] | None = None) -> None:
    """Draw a `chain` or all the `content`. Steps can be chosen if there is someone to tell."""

    def hear() -> None:
        if choose and (step := st.session_state[key]["step"]) is not None:
            choose(max(int(step), 0))

    strip = st.components.v2.component(
        "mcfv_strip", css=asset("panels/strip.css"), js=asset("panels/strip.js")
    )
    choosable = choose is not None and not shown.get("walking")
    # In a list, since Streamlit takes long to check each of a dict's values for a table.
    strip(key=key, data=[shown | {"choosable": choosable}], on_step_change=hear)


def content(
    result: Estimate, episode: int, step: int, cursor: Cursor | None, notation: Notation
) -> Content:
    """The chain and the panels, at the cursor or, if there is none, at this step."""
    if cursor is None:
        chosen: int | None = step
        found = marked = range(result.episodes.n_steps)  # every step
    else:
        chosen = cursor.step
        found, marked = range(cursor.first_known_return, cursor.length), range(cursor.averaged)
    return chain(result, episode, found=found, marked=marked, chosen=chosen) | {
        "walking": cursor is not None,
        "panels": _panels(result, episode, chosen, cursor, notation),
    }


def chain(
    result: Estimate,
    episode: int,
    *,
    found: Container[int] | None = None,
    marked: Container[int] = (),
    chosen: int | None = None,
) -> Content:
    """An episode's steps or, of a long one, the page that holds the chosen step or the last.

    The steps in `found` show their returns and the others a "?"; with None, there are no returns.
    Those in `marked` say whether they are first visits. What is not shown is not even sent.
    """
    data, span = result.episodes, result.episodes.span(episode)
    length = span.stop - span.start
    first = (length - 1 if chosen is None else chosen) // _PAGE * _PAGE
    states = {
        k: data.labels[data.codes[span.start + k]] for k in range(first, min(first + _PAGE, length))
    }
    colours = colours_of(data, states.values())

    def gain(k: int) -> str:
        if found is None:
            return ""
        return f"{symbol('G', k)} = {number(result.returns[span][k]) if k in found else '?'}"

    def visit(k: int) -> str:
        if k not in marked:
            return ""
        return "first visit" if data.first_visits.counted[span][k] else "repeat"

    steps = [
        {
            "k": k,
            "state": state,
            "colour": colours[state],
            "ink": ink_on(colours[state]),
            "reward": signed(data.rewards[span][k]),
            "return": gain(k),
            "visit": visit(k),
            "counts": k in marked and bool(result.chosen.counted[span][k]),
        }
        for k, state in states.items()
    ]
    end = "cut off" if data.cut_off[episode - 1] else "end"
    return {
        "episode": episode,
        "length": length,
        "page": _PAGE,
        "chosen": chosen,
        "steps": steps,
        "end": end if length - 1 in states else "…",
    }


def _panels(
    result: Estimate, episode: int, k: int | None, cursor: Cursor | None, notation: Notation
) -> list[list[str]]:
    """Two panels, each a heading and its lines."""
    if k is None:
        return [
            ["The returns", "They are found from the last step back.", "What is the last one?"],
            ["The averages", "They come once the returns are known."],
        ]
    hint = "" if cursor else ": the rewards ahead, discounted. Pick any step."
    returns = [
        f"The return G from step {k:,}{hint}",
        *arithmetic.return_equations(result, episode, k, notation),
    ]
    if cursor and not cursor.averaged:
        then = "They come once the returns are known." if k else "Next: which visits count?"
        return [returns, ["The averages", then]]
    data = result.episodes
    heading = f"The average at episode {episode:,} of {len(data):,}"
    if not cursor:
        state = data.labels[data.codes[data.span(episode)][k]]
        heading += f". The final {value_of(state)} is {number(result[state])}."
    return [returns, [heading, *arithmetic.average_equations(result, episode, k)]]
