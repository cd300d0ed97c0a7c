"""What surrounds every page: the link, the style and the sidebar."""

from functools import partial

import streamlit as st
from streamlit.navigation.page import StreamlitPage
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mcfv.ui import housekeeping, links, sidebar
from mcfv.ui.display import asset, say
from mcfv.ui.view import current


def show(page: StreamlitPage) -> None:
    housekeeping.start()
    _follow_link()
    view = current()
    st.html(f"<style>{asset('style.css')}</style>")
    with st.sidebar:
        sidebar.show(view, spoilers=page.title != "Practice" and not view.walking)
    if view.link_fault:
        st.error("This link is damaged, so it may not show what its author saw.")
        say(view.link_fault)
        st.button("Open it anyway", on_click=partial(setattr, view, "link_fault", ""))
        return
    page.run()
    query = links.to_query(view)
    if query != _query():
        st.query_params.from_dict(query)


def _follow_link() -> None:
    """Take the view from the address on arrival, and after the browser's Back or Forward."""
    context = get_script_run_ctx()
    if "view" not in st.session_state:
        st.session_state["view"] = links.from_query(_query())
    elif context and context.is_history_navigation and _query():
        old, new = current(), links.from_query(_query())
        # What the address leaves out is kept.
        new.text, new.answer = new.text or old.text, old.answer
        new.problem_answer = old.problem_answer if new.problem == old.problem else ""
        new.places.update({s: place for s, place in old.places.items() if s != new.source})
        if new.source != "world":
            new.world, new.n, new.seed = old.world, old.n, old.seed
        st.session_state["view"] = new


def _query() -> links.Query:
    return {key: st.query_params.get_all(key) for key in st.query_params}
