"""Links that open a problem, or its episodes, in the app."""

from urllib.parse import urlencode

from mcfv.arithmetic import DEFAULT_NOTATION, Notation
from mcfv.episodes import Episodes
from mcfv.results.export import to_json

LOCAL_APP = "http://localhost:8501"
MAX_TEXT = 6_000
"""Encoded characters of episodes in a link. Proxies commonly stop at 8,192 for the whole."""


def link(app: str, page: str, query: dict[str, object], notation: Notation) -> str:
    """`app` is the app's address, and `page` is "" for Explore."""
    if notation != DEFAULT_NOTATION:
        query = {"notation": notation.name, **query}
    return f"{app.rstrip('/')}/{page}?{urlencode(query)}"


def as_text(episodes: Episodes) -> str:
    """The episodes as text that reads back the same, whatever their states are called."""
    return to_json(episodes).decode().strip()
