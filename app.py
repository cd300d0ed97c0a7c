"""The app's pages. Start it with `mcfv` or `streamlit run app.py`."""

import streamlit as st

from mcfv.ui import shell
from mcfv.ui.pages import compare, explore, practice

# The icon is an emoji because a Material one is fetched from another host.
st.set_page_config("mcfv: Monte Carlo prediction", "🎲", layout="wide")
pages = [
    st.Page(explore.page, title="Explore", default=True),
    st.Page(compare.page, title="Compare", url_path="compare"),
    st.Page(practice.page, title="Practice", url_path="practice"),
]
shell.show(st.navigation(pages, position="top"))
