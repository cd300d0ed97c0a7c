"""What the browser tab remembers, for when the server has forgotten: after a reload or a break.

The server sends tab.js each text that changes. tab.js greets each new session, and each restored
connection, with all the texts that it has.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from mcfv.ui.plumbing.binding import controlled
from mcfv.ui.plumbing.display import asset
from mcfv.ui.plumbing.texts import Texts

_SHORT = 200
"""A text this short is sent with every run, since a quick next run can hide one from the tab."""


@dataclass
class _Tab:
    session: str = field(default_factory=partial(secrets.token_hex, 8))
    greetings: int = 0
    slide_zoom: float = 1.25
    sent: dict[str, list[str]] = field(default_factory=dict)


def session() -> str:
    """A name for this session, which no session before it in this tab had."""
    return _tab().session


def text_area(
    texts: Texts, name: str, label: str, then: Callable[[], object] = lambda: None, **more: Any
) -> str:
    """A box whose text stays with the tab from the first keystroke. A name is like `my-text-2`."""

    def store(text: str) -> None:
        texts[name] = text
        then()

    binding = controlled(name, texts[name], store)
    st.container(key=f"kept-{name}").text_area(label, **more, **binding)
    return texts[name]


def bring_back_button(texts: Texts, name: str) -> None:
    if texts.earlier(name):
        back = partial(texts.bring_back, name)
        st.button("Bring back my earlier text", f"back-{name}", on_click=back, type="tertiary")


def slide_zoom() -> float:
    """The size of type at which a slide fills the tab's window. Until it is measured, 720p's."""
    return _tab().slide_zoom


def exchange(texts: Texts, *, measure: bool) -> None:
    """Send the tab the texts that have changed, and listen for its greeting and its size."""
    tab = _tab()
    changes = {
        name: versions
        for name, versions in texts.versions.items()
        if versions != tab.sent.get(name) or sum(map(len, versions)) <= _SHORT
    }
    component = st.components.v2.component(
        "mcfv_tab", js=asset("plumbing/tab.js"), isolate_styles=False
    )
    with st.container(key="tab"):
        component(
            key="tab-memory",
            data={
                "session": tab.session,
                "greetings": tab.greetings,
                "changes": changes,
                "zoom": tab.slide_zoom if measure else None,
            },
            on_zoom_change=_take_zoom,
            on_greeting_change=partial(_take_greeting, texts),
        )
    tab.sent = dict(texts.versions)


def _take_zoom() -> None:
    _tab().slide_zoom = min(max(1.0, float(st.session_state["tab-memory"]["zoom"])), 4.0)


def _take_greeting(texts: Texts) -> None:
    """What is on screen beats the address, but a link that was just opened beats what was kept."""
    tab, greeting = _tab(), st.session_state["tab-memory"]["greeting"]
    tab.greetings += 1
    tab.sent = {}
    for name, versions in greeting["texts"].items():
        from_link = texts[name]
        # A browser's strings may hold half of a character, which Python can't encode.
        texts.versions[name] = [text.encode(errors="replace").decode() for text in versions]
        if from_link and not greeting["onScreen"]:
            texts.displace(name, from_link)


def _tab() -> _Tab:
    if "tab state" not in st.session_state:
        st.session_state["tab state"] = _Tab()
    tab: _Tab = st.session_state["tab state"]
    return tab
