"""Making widgets mirror the `View`, however quickly they are used and however late they hear.

The browser sends every widget's value with each click, and Streamlit takes any value that it
doesn't expect for the user's choice. Each measure here closes one way for that to happen.
"""

import secrets
from collections import deque
from collections.abc import Callable
from itertools import count
from typing import Any

import streamlit as st

_MOST_RETIRED = 20
"""Old keys to keep for a lagging browser. Each one makes every run a little slower."""


class _Keys:
    """One visitor's widget keys, by the name of what each controls."""

    def __init__(self) -> None:
        self.shown: dict[str, str] = {}
        self.this_run: dict[str, str] = {}
        self.any_changed = False
        self.retired: deque[str] = deque()
        # The page may be left from an earlier session, whose widgets must not pass for these.
        self.numbers = count(secrets.randbits(40))


def bound(owner: object, name: str, then: Callable[[], object] = lambda: None) -> dict[str, Any]:
    """The arguments that make a widget show and set `owner.name`."""

    def store(value: Any) -> None:
        setattr(owner, name, value)
        then()

    return controlled(f"{type(owner).__name__}-{name}", getattr(owner, name), store)


def controlled(name: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show a value and hand over a new one."""
    state = st.session_state
    keys: _Keys = state["widget keys"]
    key = keys.shown.get(name)
    if key is None or state.get(key) != value:
        if key is not None:
            _retire(keys, key)
        # Under the old key, a quick second click could send the old value back.
        key = f"{name}-{next(keys.numbers)}"
        state[key] = value
    keys.shown[name] = keys.this_run[name] = key

    def hear() -> None:
        keys.any_changed = True
        store(state[key])

    # Persisting repeats the value until the browser has it, in case a run is cut short. It also
    # keeps the values of widgets that are gone, which a lagging browser goes on sending.
    return {"key": key, "on_change": hear, "persist_state": "session"}


def start_run() -> None:
    keys: _Keys = st.session_state.setdefault("widget keys", _Keys())
    keys.this_run, keys.any_changed = {}, False


def any_changed() -> bool:
    """Whether a widget has been used since the whole page was drawn.

    When two change at once, and one is in a fragment, Streamlit reruns only the fragment.
    """
    keys: _Keys = st.session_state["widget keys"]
    return keys.any_changed


def forget_others() -> None:
    """Forget the widgets that this run has not shown, at the moments when the browser does.

    Brought back under its old key, such a widget would start from its default.
    """
    keys: _Keys = st.session_state["widget keys"]
    keys.shown = dict(keys.this_run)


def _retire(keys: _Keys, key: str) -> None:
    keys.retired.append(key)
    if len(keys.retired) > _MOST_RETIRED:
        st.session_state.pop(keys.retired.popleft(), None)
