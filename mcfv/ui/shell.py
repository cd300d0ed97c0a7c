"""What surrounds every page: the link, the style and the sidebar."""

from functools import partial

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from mcfv.ui.pages import compare, explore, practice
from mcfv.ui.panels import sidebar
from mcfv.ui.plumbing import binding, housekeeping
from mcfv.ui.plumbing.display import asset, say
from mcfv.ui.plumbing.internals import came_by_back_or_forward
from mcfv.ui.state import links
from mcfv.ui.state.view import current


def run() -> None:
    # The icon is an emoji because a Material one is fetched from another host.
    st.set_page_config("mcfv: Monte Carlo prediction", "🎲", layout="wide")
    pages = [
        st.Page(explore.page, title="Explore", default=True),
        st.Page(compare.page, title="Compare", url_path="compare"),
        st.Page(practice.page, title="Practice", url_path="practice"),
    ]
    _show(st.navigation(pages, position="top"))


def _show(page: StreamlitPage) -> None:
    housekeeping.start()
    binding.start_run()
    _follow_link()
    view = current()
    st.html(f"<style>{asset('style.css')}</style>")
    with st.sidebar:
        sidebar.show(view, spoilers=page.title != "Practice" and not view.walking)
    if st.session_state.get("page") != page.title:
        binding.forget_others()
        st.session_state["page"], view.next_play = page.title, None
    if view.link_fault:
        st.error("This link is damaged, so it may not show what its author saw.")
        say(view.link_fault)
        st.button("Open it anyway", on_click=partial(setattr, view, "link_fault", ""))
    else:
        page.run()
        _write_link(links.to_query(view))
    binding.forget_others()


def _write_link(query: links.Query) -> None:
    # A click brings the address as it was then, and an earlier run may have changed it since.
    if query != _query() or query != st.session_state.get("address", query):
        st.query_params.from_dict(query)
    st.session_state["address"] = query


def _follow_link() -> None:
    """Take the view from the address on arrival, and after the browser's Back or Forward."""
    if "view" not in st.session_state:
        st.session_state["view"] = links.from_query(_query())
    elif came_by_back_or_forward() and _query():
        old, new = current(), links.from_query(_query())
        # What the address leaves out is kept.
        new.text, new.answer = new.text or old.text, old.answer
        new.problem_answer = old.problem_answer if new.problem == old.problem else ""
        new.places.update({s: place for s, place in old.places.items() if s != new.source})
        if new.source != "world":
            new.world, new.n, new.seed = old.world, old.n, old.seed
        st.session_state["view"] = new
        st.session_state.pop("address", None)  # writing it again would end the Forward history


def _query() -> links.Query:
    return {key: st.query_params.get_all(key) for key in st.query_params}
