"""Starting the server."""

import errno
import os
import socket
import sys
import tomllib
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from urllib.parse import SplitResult

import psutil
import streamlit as st
import uvicorn
from starlette.middleware import Middleware

from mcfv.ui import HOME
from mcfv.ui.plumbing import housekeeping, internals
from mcfv.ui.plumbing.middleware import compress_static_files, serve_under
from mcfv.ui.plumbing.runs import send_runs_whole

_LOOPBACK = ["localhost", "127.0.0.1", "::1"]
_EVERY_ADDRESS = ["0.0.0.0", "::"]


def serve(
    host: str | None,
    port: int | None,
    public: SplitResult | None,
    *,
    open_browser: bool,
    large: bool,
) -> None:
    """Run the app until interrupted. With `large`, this machine's browser opens in Present mode."""
    os.environ.update(settings(host, public))
    app = st.App(
        HOME / "app.py",
        middleware=[
            Middleware(serve_under, public.path if public else ""),
            Middleware(compress_static_files),
            Middleware(send_runs_whole),
        ],
    )
    config = uvicorn.Config(
        app,
        ssl_certfile=st.get_option("server.sslCertFile"),
        ssl_keyfile=st.get_option("server.sslKeyFile"),
        ws_max_size=st.get_option("server.maxMessageSize") * 10**6,
        ws_per_message_deflate=st.get_option("server.enableWebsocketCompression"),
        ws_ping_timeout=60,  # a long paste on slow Wi-Fi holds up the reply
        log_level="warning",  # an access log would hold the episodes in links
    )
    housekeeping.start()
    internals.look_up_theme_once()
    with listen(host or st.get_option("server.address"), port) as listener:
        urls = addresses("https" if config.is_ssl else "http", *listener.getsockname()[:2])
        print("mcfv is running. Stop it with Ctrl-C.")
        if public:
            print(f"  Public URL: {public.geturl()}/")
        own = f"{urls[0]}/?present=1" if large else urls[0]
        print(f"  Local URL: {own}", *urls[1:], sep="\n  Network URL: ", flush=True)
        if open_browser:
            Thread(target=webbrowser.open, args=[own], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def settings(host: str | None, public: SplitResult | None) -> dict[str, str]:
    """Streamlit's environment variables for what the command adds to .streamlit/config.toml."""
    chosen, hosts = {}, _operators_hosts()
    if public and public.hostname:
        hosts.append(public.hostname)
        chosen["BROWSER_SERVER_ADDRESS"] = public.hostname  # for a proxy that rewrites Host
        chosen["SERVER_BASE_URL_PATH"] = public.path
        if public.scheme == "https":  # in another site's frame, uploads need such a cookie
            chosen["SERVER_XSRF_COOKIE_SAME_SITE"] = "none"
            chosen["SERVER_XSRF_COOKIE_PARTITIONED"] = "true"
    if not hosts and host not in (None, *_LOOPBACK):
        hosts.append("*")  # a class reaches this machine by names that it can't know
    chosen["SERVER_ALLOWED_HOSTS"] = " ".join(hosts + _LOOPBACK)
    return {f"STREAMLIT_{name}": value for name, value in chosen.items()}


def _operators_hosts() -> list[str]:
    """The hosts that the operator allows, from Streamlit's places in its order of precedence."""
    if variable := os.environ.get("STREAMLIT_SERVER_ALLOWED_HOSTS"):
        return variable.split()
    for folder in HOME, Path.cwd(), Path.home():
        with suppress(OSError, KeyError, tomllib.TOMLDecodeError):
            text = (folder / ".streamlit" / "config.toml").read_text("utf-8")
            hosts = tomllib.loads(text)["server"]["allowedHosts"]
            if hosts != _LOOPBACK:  # which is only the app's default
                return [hosts] if isinstance(hosts, str) else list(hosts)
    return []


def listen(host: str, port: int | None) -> socket.socket:
    """A socket on the port, or else on the first free one from Streamlit's default."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    first = st.get_option("server.port")
    for number in range(first, first + 100) if port is None else [port]:
        try:
            listener = socket.create_server(
                (host, number), family=family, dualstack_ipv6=host == "::"
            )
        except OSError as error:
            if port is None and error.errno in (errno.EADDRINUSE, errno.EACCES):
                continue
            sys.exit(f"mcfv: Can't listen on {host}, port {number}. {error.strerror}.")
        # Connections inherit this. Without it, the end of each page update waits for 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener
    sys.exit(f"mcfv: No port near {first} is free. Choose one with --port.")


def addresses(scheme: str, host: str, port: int) -> list[str]:
    """The app's address on this machine, and then any on its networks."""
    hosts = [f"[{host}]" if ":" in host else host]
    if host in _EVERY_ADDRESS:
        hosts = ["127.0.0.1"]
        for card in psutil.net_if_addrs().values():
            hosts += [a.address for a in card if a.family == socket.AF_INET]
    return [f"{scheme}://{name}:{port}" for name in dict.fromkeys(hosts)]
