"""Keeping a long-running server small and private.

This and server.py use Streamlit's internals, so pyproject.toml holds it to one release.
"""

import ctypes
import gc
import sys
import threading
import time
from functools import cache

import pyarrow as pa
from streamlit import net_util, runtime

_SECONDS_BETWEEN_SWEEPS = 20


@cache
def start() -> None:
    """Call before serving. Later calls do nothing."""
    # Streamlit asks an outside service for this machine's address when it starts on a wildcard
    # address, and when a page from another site tries to connect.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own holds on to what reading freed
    sys.setswitchinterval(0.001)  # so that one visitor's long job gives way to others sooner
    threading.Thread(target=_sweep_for_ever, name="mcfv-housekeeping", daemon=True).start()


def _sweep_for_ever() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_SWEEPS)
        _forget_departed_visitors()
        gc.collect()
        return_freed_memory()


def return_freed_memory() -> None:
    """Hand freed memory back to the system. glibc otherwise keeps it for itself."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)


def _forget_departed_visitors() -> None:
    """Drop the sessions whose time is up. Streamlit waits for the next visitor to do that."""
    if runtime.exists():
        sessions = getattr(runtime.get_instance(), "_session_mgr", None)
        if hasattr(sessions, "_storage_lock"):
            with sessions._storage_lock:  # type: ignore[union-attr]
                sessions._session_storage._cache.expire()  # type: ignore[union-attr]
