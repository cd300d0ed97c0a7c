"""Every use of Streamlit's internals, which is why pyproject.toml holds it to one release.

Each has a test in tests/pages/test_internals.py that fails if it stops working.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from streamlit import config, file_util, net_util, runtime
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime.scriptrunner import get_script_run_ctx

STATIC = Path(file_util.get_static_dir())
"""The folder with the scripts, styles and fonts that Streamlit sends to a browser."""


def came_by_back_or_forward() -> bool:
    """Whether the browser's Back or Forward began this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def is_fragment_run() -> bool:
    """Whether this run redraws only part of the page."""
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)


@dataclass(frozen=True)
class Outgoing:
    """A message to the browser."""

    data: bytes
    kind: str
    """Such as "new_element" or "add_block", or a step of a run: see `FRAGMENT_RUN`."""
    place: tuple[int, ...] = ()
    """Where on the page, if a fragment draws it."""
    shape: str = ""
    """An element's type, or all about a block but its contents."""


FRAGMENT_RUN = ["new_session", "running", "finished_fragment_run_successfully", "stopped"]
"""The two kinds of message that come before a fragment's contents, and the two that follow."""


def outgoing(data: bytes) -> Outgoing:
    message = ForwardMsg.FromString(data)
    kind, delta = message.WhichOneof("type") or "", message.delta
    if kind == "session_status_changed":
        kind = "running" if message.session_status_changed.script_is_running else "stopped"
    elif kind == "script_finished":
        kind = ForwardMsg.ScriptFinishedStatus.Name(message.script_finished).lower()
    elif delta.fragment_id:
        shape = delta.new_element.WhichOneof("type") or message.hash
        place = tuple(message.metadata.delta_path)
        return Outgoing(data, delta.WhichOneof("type") or "", place, shape)
    return Outgoing(data, kind)


def never_look_up_own_address() -> None:
    """Streamlit asks an outside service for it when a page from another site tries to connect."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def look_up_theme_once() -> None:
    """Streamlit otherwise goes through all its settings six times for each run."""
    config.get_options_for_section = cache(config.get_options_for_section)


def forget_departed_visitors(*, early: bool) -> bool:
    """Drop the sessions whose time to reconnect is up, or if `early`, all that are disconnected.

    Streamlit itself drops none until another visitor comes. Returns whether any went early.
    """
    sessions = getattr(runtime.Runtime._instance, "_session_mgr", None)
    if sessions is None:  # there is no server, as in the page tests
        return False
    with sessions._storage_lock:
        departed = sessions._session_storage._cache
        departed.expire()
        if early and departed:
            departed.clear()
            return True
    return False
