"""Making widgets mirror the `View`, however quickly they are used and however late they hear.

The browser sends every widget's value with each click, and Streamlit takes any value that it
doesn't expect for the user's choice. Each measure here closes one way for that to happen.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState


def bound(
    owner: object, name: str, widget: str = "", then: Callable[[], object] = lambda: None
) -> dict[str, Any]:
    """The arguments that make a widget show and set `owner.name`."""

    def store(value: Any) -> None:
        setattr(owner, name, value)
        then()

    return controlled(f"{name}{widget}", getattr(owner, name), store)


def controlled(name: str, value: Any, store: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make a widget show a value and hand over a new one."""
    state = st.session_state
    # On another page, the same key would be a new widget that starts from its default.
    name = f"{name}-{ThreadState.get().active_script_hash}"
    versions = state.setdefault("versions", {})
    key = f"{name}-{versions.setdefault(name, 0)}"
    if key not in state or state[key] != value:
        # Under the old key, a quick second click could send the old value back.
        versions[name] += 1
        key = f"{name}-{versions[name]}"
        state[key] = value
    # Persisting repeats the value until the browser has it, in case a run is cut short. It also
    # keeps the values of widgets that are gone, which a lagging browser goes on sending.
    return {"key": key, "on_change": lambda: store(state[key]), "persist_state": "session"}
