import html
import json
import re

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
        return json.loads(self.at.get("bidi_component")[-1].proto.json)

    @property
    def table(self):
        return tables.as_numbers(tables.shown(self.at))

    @property
    def link(self):
        return dict(self.at.query_params)


@pytest.fixture
def app():
    return App
