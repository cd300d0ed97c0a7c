import gc
import re
import time
import weakref
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from streamlit import config, net_util, runtime
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime.app_session import _populate_theme_msg
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager
from streamlit.web.server.server_util import is_url_from_allowed_origins

from mcfv.ui.plumbing import housekeeping, internals


def test_the_static_folder_has_the_scripts_that_the_page_asks_for():
    scripts = re.findall(r'src="\./(.*?\.js)"', (internals.STATIC / "index.html").read_text())
    assert {(internals.STATIC / script).is_file() for script in scripts} == {True}


def test_a_run_knows_whether_back_or_forward_began_it():
    """The browser tests press the buttons."""
    assert "is_history_navigation" in ScriptRunContext.__dataclass_fields__


def test_the_theme_is_looked_up_once(monkeypatch):
    look_up = Mock(wraps=config.get_options_for_section)
    monkeypatch.setattr(config, "get_options_for_section", look_up)
    internals.look_up_theme_once()
    for _ in range(2):
        _populate_theme_msg(CustomThemeConfig())
    assert look_up.call_count == 1


def test_a_page_from_another_site_is_refused_without_asking_an_outside_service(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: asked.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "127.0.0.1")
    housekeeping.start()
    assert not is_url_from_allowed_origins("http://elsewhere.example")
    assert asked == []


@pytest.mark.parametrize(
    ("seconds", "early", "kept"), [(60, False, True), (60, True, False), (0.01, False, False)]
)
def test_a_departed_visitor_goes_when_time_is_up_or_early(monkeypatch, seconds, early, kept):
    storage = MemorySessionStorage(ttl_seconds=seconds)
    sessions = WebsocketSessionManager(storage, Mock(), Mock(), None)
    monkeypatch.setattr(runtime.Runtime, "_instance", SimpleNamespace(_session_mgr=sessions))
    visitor = Mock()
    storage.save(visitor)
    alive = weakref.ref(visitor)
    del visitor
    time.sleep(0.02)
    internals.forget_departed_visitors(early=early)
    gc.collect()
    assert (alive() is not None) == kept
