"""Starting the server."""

from streamlit.web import cli

from mcfv.ui import HOME, housekeeping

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
    cli.main(["run", str(HOME / "app.py"), *flags], prog_name="mcfv")
