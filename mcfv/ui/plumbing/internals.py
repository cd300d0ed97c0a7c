"""Every use of Streamlit's internals, which is why pyproject.toml holds it to one release.

Each has a test in tests/pages/test_internals.py that fails if it stops working.
"""

from pathlib import Path

from streamlit import file_util, net_util, runtime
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


def ends_run(message: bytes) -> bool:
    """Whether a message to the browser is the last of a run."""
    parsed = ForwardMsg.FromString(message)
    is_status = parsed.HasField("session_status_changed")
    return is_status and not parsed.session_status_changed.script_is_running


def never_look_up_own_address() -> None:
    """Streamlit asks an outside service for it when a page from another site tries to connect."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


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
