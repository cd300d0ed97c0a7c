import html
import json
import re
import time

import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from mcfv.ui import HOME
from tests.pages import tables


class App:
    """The app under AppTest, with widgets found by their labels."""

    def __init__(self, page="", **query):
        self.at = AppTest.from_file(HOME / "app.py", default_timeout=60)
        self.at.query_params.update(query)
        self.go(page)

    def go(self, page):
        self.at._page_hash = calc_hash(page or "page")  # switch_page takes only files
        return self.run()

    def run(self):
        assert not self.at.run().exception
        return self

    def widget(self, label):
        (found,) = [
            w
            for w in self.at
            if getattr(w, "label", "").startswith(label) and hasattr(w, "set_value")
        ]
        return found

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        next(button for button in self.at.button if button.label == label).click()
        return self.run()

    def component(self, name):
        sent = (part.proto for part in self.at.get("bidi_component"))
        return next(part for part in sent if part.component_name == name)

    @property
    def slider(self):
        return json.loads(self.component("mcfv_slider").json)[0]["value"]

    def slide(self, gamma, *, held=False):
        """Move the slider as slider.js does, which reruns only its fragment, if it is in one."""
        states, slider = self.at._tree.get_widget_states(), self.component("mcfv_slider").id
        move = {"value": gamma, "held": held, "id": time.monotonic()}
        states.widgets.add(id=slider, json_value=json.dumps({"move": move}))
        fragment = self.at.session_state._state._state._new_widget_state.widget_metadata[slider]
        assert not self.at._run(states, fragment_id=fragment.fragment_id or "").exception
        return self

    def paste(self, text):
        return self.set("Episodes from", "paste").set("Your episodes", text)

    def upload(self, text):
        self.set("Episodes from", "upload")
        return self.set("Episode files", [("log.csv", text.encode(), "text/csv")])

    @property
    def summary(self):
        return next((code.value for code in self.at.main.code if code.value.startswith("V[")), None)

    @property
    def text(self):
        bodies = [element.proto.body for element in self.at.main.get("html")]
        return html.unescape(re.sub("<[^>]+>", " ", "\n".join(bodies)))

    @property
    def strip(self):
        return json.loads(self.component("mcfv_strip").json)[0]

    @property
    def table(self):
        return tables.as_numbers(tables.shown(self.at))

    @property
    def link(self):
        return dict(self.at.query_params)


@pytest.fixture
def app():
    return App
