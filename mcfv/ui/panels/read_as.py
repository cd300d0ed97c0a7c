"""How the episodes were read: the “Read as” line, what it opens, and questions and errors."""

import re
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from typing import Any

import streamlit as st

from mcfv.arithmetic import exact
from mcfv.episodes import MAX_STEPS, EpisodeError, count
from mcfv.reading import CHOICES, MOST_BINS, Ambiguous, Options, Preview, ReadError, Reading
from mcfv.ui.panels import tables
from mcfv.ui.plumbing.binding import controlled
from mcfv.ui.plumbing.display import px, say
from mcfv.ui.state.place import Place
from mcfv.ui.state.view import View

_LABELS = {
    "state": "State column or columns",
    "reward": "Reward column",
    "episode": "Episode column",
    "run": "Run column",
    "fields": "A step's fields",
    "sheet": "Sheet",
    "split": "Episodes",
    "reward_on": "Rewards",
    "order": "Order",
    "totals": "Totals",
    "bins": "Bins",
    "time_limit": "Time limit",
}
_EPISODES_SHOWN, _STEPS_SHOWN = 5, 12


def show(view: View, reading: Reading, used: Options) -> None:
    place = view.place
    if view.source != "sample":
        words, icon = ("Hide", "less") if view.show_reading else ("Check or change", "more")
        toggle = partial(setattr, view, "show_reading", not view.show_reading)
        gamma = "" if reading.gamma is None else f"; γ = {exact(reading.gamma)}"
        _line(f"Read as: {reading.summary}{gamma}", words, toggle, f"expand_{icon}", "show-reading")
    if reading.gamma is not None and place.gamma not in (None, reading.gamma):
        stated = f"You chose another γ, but the text says γ = {exact(reading.gamma)}."
        _line(stated, "Use the text's", partial(setattr, place, "gamma", None))
    _choices(place, used)
    if view.show_reading and view.source != "sample":
        with st.container(border=True, gap="xsmall"):
            _understood(reading)
            _controls(view, reading.preview)
    for notice in reading.notices:
        if notice.offer:
            wording, change = notice.offer
            choose = partial(setattr, place, "options", replace(place.options, **change))
            with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
                say(notice, "notice")
                st.button(wording, on_click=choose)
        else:
            say(notice, "notice")


def show_error(view: View, error: EpisodeError, used: Options) -> None:
    if isinstance(error, Ambiguous):
        st.warning("A question before these episodes can be read.")
        for part in error.question.split("\n"):
            say(part, "strong")
            _pasted_line(view, part)
    else:
        st.error("These episodes can't be read.")
        say(str(error))
        _pasted_line(view, str(error))
    for i, (wording, options) in enumerate(error.choices if isinstance(error, Ambiguous) else ()):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            choose = partial(setattr, view.place, "options", options)
            st.button("Choose", key=f"choice-{i}", on_click=choose)
            say(wording)
    if view.source == "paste":
        with st.container(key="on-a-phone"):  # tab.js opens the sidebar for this button
            st.button("Edit my text", "to-sidebar", icon=":material/edit:")
    _choices(view.place, used)
    if isinstance(error, ReadError) and error.preview:
        with st.container(border=True, gap="xsmall"):
            _controls(view, error.preview)


def _pasted_line(view: View, message: str) -> None:
    """The line that a message is about, since the box has no line numbers."""
    if view.source == "paste" and (line := re.match(r"Line (\d+)", message)):
        number = int(line[1])
        for text in view.texts["episodes"].split("\n", number)[number - 1 : number]:
            st.code(text[:500], language=None, wrap_lines=True)


def _understood(reading: Reading) -> None:
    """The first episodes in one plain notation, and what was left out."""
    episodes = reading.episodes
    numbers = range(1, min(len(episodes), _EPISODES_SHOWN) + 1)
    lines = [f"{number}.  {episodes.chain(number, _STEPS_SHOWN)}" for number in numbers]
    if (more := len(episodes) - len(lines)) > 0:
        lines.append(f"and {count(more, 'more episode')}")
    say("Understood, as each state and its reward", "strong")
    st.code("\n".join(lines), language=None, wrap_lines=True)
    if reading.left_out:
        say("Left out", "strong")
        height = px(150) if len(reading.left_out) > 5 else None
        st.code("\n".join(reading.left_out), language=None, wrap_lines=True, height=height)


def _choices(place: Place, used: Options) -> None:
    """Keep the chosen options in view, since they outlast edits and new files."""
    automatic = asdict(Options())
    applied: list[str] = []
    unused: list[str] = []
    for name, value in asdict(place.options).items():
        if value != automatic[name]:
            (applied if value == getattr(used, name) else unused).append(_wording(name, value))
    if applied or unused:
        line = f"You chose: {'; '.join(applied)}. " if applied else ""
        if unused:
            line += f"Not used, as these episodes have no such columns: {'; '.join(unused)}."
        _line(line, "Reset", partial(setattr, place, "options", Options()))


def _wording(name: str, value: Any) -> str:
    match name:
        case "state":
            return f"state from {', '.join(value)}"
        case "reward" | "episode":
            return f"{name} from {value}"
        case "run":
            return f"{value} tells runs apart"
        case "fields":
            return f"a step's fields are {value}"
        case "split" | "totals" | "doubts":
            return CHOICES[name][value].lower()
        case "reward_on" | "order":
            return f"{_LABELS[name]} {CHOICES[name][value]}".lower()
    return f"{name.replace('_', ' ')} {value}"


def _line(
    text: str, label: str, action: Callable[[], None], icon: str = "undo", key: str | None = None
) -> None:
    name = "read-as" if key else f"read-as-{label}"
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=name):
        say(text, "small")
        st.button(label, key, icon=f":material/{icon}:", type="tertiary", on_click=action)


def _controls(view: View, preview: Preview) -> None:
    """A control for each option that can apply, over the first rows as they were found."""
    place = view.place

    def option(name: str, width: int = 170) -> dict[str, Any]:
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
        unset = "None" if name in ("bins", "time_limit") else "Automatic"
        return {"label": _LABELS[name], "placeholder": unset, "width": px(width), **binding}

    def choice(name: str, width: int) -> None:
        words = CHOICES[name]
        st.selectbox(
            options=words, index=None, format_func=words.__getitem__, **option(name, width)
        )

    options = place.options
    chosen = [*options.state, options.reward, options.episode, options.run]
    columns = list(dict.fromkeys([*preview.columns, *filter(None, chosen)]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if preview.sheets:
            sheets = dict.fromkeys([*preview.sheets, "*", options.sheet or "*"])
            every = {"*": "All sheets"}
            st.selectbox(
                options=sheets, index=None, format_func=lambda s: every.get(s, s), **option("sheet")
            )
        if preview.named:
            st.multiselect(options=columns, **option("state", 240))
            st.selectbox(options=columns, index=None, **option("reward"))
            st.selectbox(options=columns, index=None, **option("episode"))
        else:
            hint = "Such as `s,a,r` for state, action, reward. `_` skips a field."
            st.text_input(help=hint, **option("fields"))
        choice("split", 300)
        choice("reward_on", 220)
        with st.popover("More", key="read-more"):
            choice("totals", 260)
            if preview.named:
                choice("order", 260)
                st.selectbox(options=columns, index=None, **option("run", 260))
            hint = "Puts each numeric field of a state in this many bins of equal width."
            st.number_input(
                min_value=2, max_value=MOST_BINS, value=None, help=hint, **option("bins", 260)
            )
            hint = "Episodes with this many steps were cut off."
            st.number_input(
                min_value=1, max_value=MAX_STEPS, value=None, help=hint, **option("time_limit", 260)
            )
    if message := st.session_state.pop("bad option", ""):
        say(message, "notice")
    if preview.rows:
        tables.show(
            preview.columns, preview.rows, "The first rows", text_columns=len(preview.columns)
        )
