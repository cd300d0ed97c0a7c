"""Keeping a long-running server small and private."""

import ctypes
import gc
import sys
import threading
import time
from functools import cache

import psutil
import pyarrow as pa

from mcfv.ui.plumbing import internals

BUDGET = 2**30
_SECONDS_BETWEEN_SWEEPS = 20


@cache
def start() -> None:
    """Call before serving. Later calls do nothing."""
    internals.never_look_up_own_address()
    pa.set_memory_pool(pa.system_memory_pool())  # Arrow's own holds on to what reading freed
    sys.setswitchinterval(0.001)  # so that one visitor's long job gives way to others sooner
    threading.Thread(target=_sweep_for_ever, name="mcfv-housekeeping", daemon=True).start()


@cache
def settle() -> None:
    """Call once the app is imported. Collecting garbage stalls everyone, so do less of it."""
    gc.freeze()
    gc.set_threshold(20_000)


def make_room() -> None:
    """Call before a job. Near the budget, visitors who have left give up what they hold.

    Their uploads and their widgets' callbacks keep data alive that no cache knows of.
    """
    if _is_crowded() and internals.forget_departed_visitors(early=True):
        gc.collect()
        return_freed_memory()


def return_freed_memory() -> None:
    """Hand freed memory back to the system. glibc otherwise keeps it for itself."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)


def _is_crowded() -> bool:
    """Whether one more large job might take the server past the budget."""
    return psutil.Process().memory_info().rss > BUDGET * 2 / 3


def _sweep_for_ever() -> None:
    while True:
        time.sleep(_SECONDS_BETWEEN_SWEEPS)
        internals.forget_departed_visitors(early=_is_crowded())
        gc.collect()
        return_freed_memory()
