from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from mcfv.ui.plumbing import housekeeping


def test_a_page_from_another_site_is_refused_without_asking_an_outside_service(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: asked.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "127.0.0.1")
    housekeeping.start()
    assert not is_url_from_allowed_origins("http://elsewhere.example")
    assert asked == []
