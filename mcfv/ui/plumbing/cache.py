"""Results that visitors share, kept only while someone is using them and within a byte budget.

Streamlit's own caches won't do: one hashes only a sample of a large array, and the other limits
the number of entries but not their size.
"""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st

from mcfv.episodes import Progress
from mcfv.ui.plumbing.housekeeping import BUDGET, make_room, return_freed_memory

T = TypeVar("T")

MOST_BYTES = BUDGET // 2
"""The rest of the budget is for the server itself, for uploads, and for jobs under way."""


class _Entry:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.value: Any = None
        self.size = 0
        self.used = 0.0


_entries: WeakValueDictionary[Hashable, _Entry] = WeakValueDictionary()
_lock = threading.Lock()


@st.cache_resource(scope="session", show_spinner=False)
def _held() -> dict[str, _Entry]:
    """The entries that this visitor keeps alive. Streamlit drops them when the visitor leaves."""
    return {}


def cached(
    job: str, key: Hashable, compute: Callable[[Progress], T], size: Callable[[T], int]
) -> T:
    """`compute`'s result, which the key must determine. A visitor holds one result for each job.

    A job that takes a while shows its name, and its progress if it reports any.
    """
    entry = _hold(job, key)
    slot = st.empty()
    show_at = entry.used + 0.5

    def progress(done: float) -> None:
        nonlocal show_at
        if time.monotonic() > show_at:
            show_at = time.monotonic() + 0.15
            slot.progress(min(float(done), 1.0))

    value: T = entry.value
    if value is None:
        with st.spinner(f"{job}…"), entry.lock:  # another visitor may be computing the same thing
            if (value := entry.value) is None:
                make_room()
                value = compute(progress)
                entry.value, entry.size = value, size(value)
        slot.empty()
        _evict()
        if entry.size > 2**24:
            return_freed_memory()
    return value


def shared(job: str, key: Hashable, compute: Callable[[], T]) -> T:
    """As `cached`, for a result that is quick and small, but that a whole class may want."""
    entry = _hold(job, key)
    value: T = entry.value
    if value is None:
        value = entry.value = compute()
    return value


def _hold(job: str, key: Hashable) -> _Entry:
    with _lock:
        entry = _held()[job] = _entries.setdefault((job, key), _Entry())
    entry.used = time.monotonic()
    return entry


def _evict() -> None:
    """Drop the least recently used values past the limit, but never this visitor's own."""
    with _lock:
        entries = sorted(_entries.values(), key=lambda entry: -entry.used)
    total, own = 0, _held().values()
    for entry in entries:
        total += entry.size
        if total > MOST_BYTES and entry not in own:
            entry.value, entry.size = None, 0
