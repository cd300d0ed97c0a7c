"""Starting the server."""

import socket
from typing import Any

from streamlit.web import cli
from streamlit.web.server.starlette import starlette_server

from mcfv.ui import HOME
from mcfv.ui.plumbing import housekeeping

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def serve(host: str | None, port: int | None, *, open_browser: bool, large: bool) -> None:
    """Run the app until interrupted. Every other setting is in .streamlit/config.toml."""
    flags = [f"--server.headless={not open_browser}"]
    if port is not None:
        flags.append(f"--server.port={port}")
    if host is not None:
        flags.append(f"--server.address={host}")
        if host not in _LOOPBACK:  # a class reaches this machine by names that it can't know
            flags.append("--server.allowedHosts=*")
    if large:
        flags.append("--theme.baseFontSize=22")
    housekeeping.start()
    _send_without_delay()
    cli.main(["run", str(HOME / "app.py"), *flags], prog_name="mcfv")


def _send_without_delay() -> None:
    """Turn off Nagle's algorithm, which holds back the end of each page update for 40 ms."""
    bind = starlette_server._bind_socket

    def bind_without_delay(*args: Any, **kwargs: Any) -> socket.socket:
        listener = bind(*args, **kwargs)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # connections inherit it
        return listener

    starlette_server._bind_socket = bind_without_delay
