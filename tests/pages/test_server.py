import queue
import socket
from types import SimpleNamespace
from unittest.mock import Mock
from urllib.parse import urlsplit

import pytest

from mcfv.ui.plumbing import server

PUBLIC = urlsplit("https://example.edu/mcfv")


@pytest.fixture(autouse=True)
def no_settings(monkeypatch, tmp_path):
    monkeypatch.delenv("STREAMLIT_SERVER_ALLOWED_HOSTS", raising=False)
    monkeypatch.setattr(server.Path, "home", lambda: tmp_path / "home")
    monkeypatch.chdir(tmp_path)


def allowed(host=None, public=None):
    """The allowed hosts other than loopback, which must be among them."""
    hosts = server.settings(host, public)["STREAMLIT_SERVER_ALLOWED_HOSTS"].split()
    assert hosts[-3:] == ["localhost", "127.0.0.1", "::1"]
    return hosts[:-3]


def test_only_sharing_the_app_without_a_name_lifts_the_host_check():
    assert allowed() == allowed("localhost") == []
    assert allowed("0.0.0.0") == ["*"]
    assert allowed("0.0.0.0", PUBLIC) == allowed(None, PUBLIC) == ["example.edu"]


@pytest.mark.parametrize("place", ["variable", ".", "home"])
def test_an_operators_own_hosts_are_kept(place, monkeypatch, tmp_path):
    if place == "variable":
        monkeypatch.setenv("STREAMLIT_SERVER_ALLOWED_HOSTS", "a.edu b.edu")
    else:
        (folder := tmp_path / place / ".streamlit").mkdir(parents=True)
        (folder / "config.toml").write_text('server.allowedHosts = ["a.edu", "b.edu"]')
    assert allowed() == allowed("0.0.0.0") == ["a.edu", "b.edu"]
    assert allowed("0.0.0.0", PUBLIC) == ["a.edu", "b.edu", "example.edu"]


def test_plain_http_gets_no_cookie_that_a_browser_would_drop():
    assert "COOKIE" not in str(server.settings(None, urlsplit("http://example.edu")))


def test_a_busy_port_is_passed_over_unless_it_was_asked_for():
    with server.listen("127.0.0.1", None) as first, server.listen("127.0.0.1", None) as second:
        port = first.getsockname()[1]
        assert second.getsockname()[1] > port
        with pytest.raises(SystemExit, match=f"port {port}"):
            server.listen("127.0.0.1", port)


def test_updates_are_sent_without_delay():
    with (
        server.listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as connection,
    ):
        assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_shared_app_gives_its_address_on_each_network(monkeypatch):
    cards = {
        name: [SimpleNamespace(family=socket.AF_INET, address=address)]
        for name, address in [("lo", "127.0.0.1"), ("wifi", "192.0.2.7")]
    }
    monkeypatch.setattr(server.psutil, "net_if_addrs", lambda: cards)
    assert server.addresses("http", "0.0.0.0", 80) == ["http://127.0.0.1:80", "http://192.0.2.7:80"]
    assert server.addresses("http", "::1", 80) == ["http://[::1]:80"]


def test_large_opens_this_machines_browser_in_present_mode_and_sets_nothing_else(monkeypatch):
    opened = queue.Queue()
    monkeypatch.setattr(server.os, "environ", dict(server.os.environ))
    monkeypatch.setattr(server.uvicorn, "Server", Mock())
    monkeypatch.setattr(server.webbrowser, "open", opened.put)
    server.serve("127.0.0.1", 0, None, open_browser=True, large=True)
    assert opened.get(timeout=10).endswith("/?present=1")
    assert [name for name in server.os.environ if name.startswith("STREAMLIT_THEME")] == []
