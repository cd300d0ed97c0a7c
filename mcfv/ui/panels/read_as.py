"""The “Read as” line, and the preview and controls that it opens."""

import re
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import streamlit as st

from mcfv.arithmetic import exact
from mcfv.episodes import EpisodeError
from mcfv.reading import SPLITS, Ambiguous, Options, Preview, ReadError, Reading
from mcfv.ui.plumbing.binding import controlled
from mcfv.ui.plumbing.display import px, say, table
from mcfv.ui.state.view import View

_TIMINGS = {"leaving": "On leaving the state", "arrival": "On arriving in the state"}


def show(view: View, reading: Reading, used: Options) -> None:
    place = view.place
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key="read-as"):
        say(f"Read as: {reading.summary}", "small")
        st.button(
            "Hide" if view.show_reading else "Check or change",
            icon=":material/expand_less:" if view.show_reading else ":material/expand_more:",
            type="tertiary",
            key="show-reading",
            on_click=partial(setattr, view, "show_reading", not view.show_reading),
        )
    if reading.gamma is not None and place.gamma not in (None, reading.gamma):
        stated = f"You chose another γ, but the text says γ = {exact(reading.gamma)}."
        _line_with_button(stated, "Use the text's", partial(setattr, place, "gamma", None))
    _choices(view, used)
    if view.show_reading:
        _controls(view, reading.preview)
    for notice in reading.notices:
        say(notice, "notice")


def show_error(view: View, error: EpisodeError, used: Options) -> None:
    if isinstance(error, Ambiguous):
        st.warning("These episodes can be read in more than one way.")
        say(error.question, "strong")
        for i, (wording, options) in enumerate(error.choices):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                choose = partial(setattr, view.place, "options", options)
                st.button("Choose", key=f"choice-{i}", on_click=choose)
                say(wording)
    else:
        st.error("These episodes can't be read.")
        say(str(error))
        if view.source == "paste" and (line := re.match(r"Line (\d+)", str(error))):
            number = int(line[1])  # the box has no line numbers
            for text in view.texts["episodes"].split("\n", number)[number - 1 : number]:
                st.code(text[:500], language=None, wrap_lines=True)
    _choices(view, used)
    preview = error.preview if isinstance(error, ReadError) else None
    if preview or view.place.options != Options():
        _controls(view, preview)


def _choices(view: View, used: Options) -> None:
    """Keep the chosen options in view, since they outlast edits and new files."""
    automatic = asdict(Options())
    applied: list[str] = []
    unused: list[str] = []
    for name, value in asdict(view.place.options).items():
        if value != automatic[name]:
            (applied if value == getattr(used, name) else unused).append(_wording(name, value))
    if applied or unused:
        line = f"You chose: {'; '.join(applied)}. " if applied else ""
        if unused:
            line += f"Not used, as these episodes have no such columns: {'; '.join(unused)}."
        _line_with_button(line, "Reset", partial(setattr, view.place, "options", Options()))


def _wording(name: str, value: Any) -> str:
    match name:
        case "state":
            return f"state from {', '.join(value)}"
        case "reward" | "episode":
            return f"{name} from {value}"
        case "split":
            return SPLITS[value].lower()
        case "reward_on":
            return f"rewards {_TIMINGS[value].lower()}"
    return f"{name.replace('_', ' ')} {value}"


def _line_with_button(line: str, label: str, action: Callable[[], None]) -> None:
    with st.container(
        horizontal=True, wrap=False, vertical_alignment="center", key=f"read-as-{label}"
    ):
        say(line, "small")
        st.button(label, icon=":material/undo:", type="tertiary", on_click=action)


def _controls(view: View, preview: Preview | None) -> None:
    place = view.place

    def option(name: str, width: int = 190) -> dict[str, Any]:
        def store(value: Any) -> None:
            value = tuple(value) if name == "state" else value or None
            view.show_reading |= name == "state"  # one column may do, but more may be wanted
            try:
                place.options = replace(place.options, **{name: value})
            except EpisodeError as error:
                st.session_state["bad option"] = str(error)

        value = getattr(place.options, name)
        shown = list(value) if name == "state" else value or ("" if name == "fields" else None)
        binding = controlled(f"read-{name}", shown, store)
        return {"placeholder": "Automatic", "width": px(width), **binding}

    with st.container(border=True):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if preview and preview.named:
                chosen = [*place.options.state, place.options.reward, place.options.episode]
                columns = list(dict.fromkeys([*preview.columns, *filter(None, chosen)]))
                st.multiselect("State column or columns", columns, **option("state", 260))
                st.selectbox("Reward column", columns, None, **option("reward"))
                st.selectbox("Episode column", columns, None, **option("episode"))
            elif preview:
                st.text_input(
                    "A step's fields",
                    help="Such as `s,a,r` for state, action, reward. `_` skips a field.",
                    **option("fields"),
                )
            st.selectbox("Episodes", list(SPLITS), None, SPLITS.__getitem__, **option("split", 300))
            timings = list(_TIMINGS)
            st.selectbox("Rewards", timings, None, _TIMINGS.__getitem__, **option("reward_on", 240))
        if message := st.session_state.pop("bad option", ""):
            say(message, "notice")
        if preview:
            table(preview.columns, preview.rows)
