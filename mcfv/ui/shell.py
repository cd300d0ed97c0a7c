"""What surrounds every page: the link, the style and the sidebar."""

from functools import partial

import streamlit as st

from mcfv.ui.pages import compare, explore, learn, practice
from mcfv.ui.panels import sidebar
from mcfv.ui.plumbing import address, binding, housekeeping, tab
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.plumbing.display import say, style
from mcfv.ui.plumbing.internals import came_by_back_or_forward
from mcfv.ui.state import links
from mcfv.ui.state.view import View, current


def run() -> None:
    # The icon is an emoji because a Material one is fetched from another host.
    st.set_page_config("mcfv: Monte Carlo prediction", "🎲", layout="wide")
    pages = st.session_state["pages"] = {
        "explore": st.Page(explore.page, title="Explore", default=True),
        "learn": st.Page(learn.page, title="Learn", url_path="learn"),
        "compare": st.Page(compare.page, title="Compare", url_path="compare"),
        "practice": st.Page(practice.page, title="Practice", url_path="practice"),
    }
    page = st.navigation(list(pages.values()), position="hidden")
    housekeeping.start()
    housekeeping.settle()
    binding.start_run()
    view = _arrive(page.url_path or "explore")
    st.set_page_config(initial_sidebar_state="collapsed" if view.present else "auto")
    style(enlarge=tab.slide_zoom() if view.present else None)
    tab.exchange(view.texts, measure=view.present)
    _top_bar(view, pages)
    with st.sidebar:
        sidebar.show(view, spoilers=view.page != "practice" and not view.explore.walking)
    if st.session_state.get("page") != page.title:
        binding.forget_others()
        st.session_state["page"] = page.title
        view.explore.pause()
    if view.link_fault:
        st.error("This link is damaged, so it may not show what its author saw.")
        say(view.link_fault)
        st.button("Open it anyway", on_click=partial(setattr, view, "link_fault", ""))
    else:
        page.run()
        address.write(links.to_query(view))
    binding.forget_others()


def _top_bar(view: View, pages: dict[str, st.Page]) -> None:
    """On a phone, Streamlit's own bar would hide the pages in the sidebar."""
    with st.container(key="top-bar", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        title = f'<h1 class="mcfv-title on-{view.page}">Monte Carlo prediction</h1>'
        st.html(title, width="content")
        for page in pages.values():
            st.page_link(page)
        st.toggle("Present", **bound(view, "present"))


def _arrive(page: str) -> View:
    """The view, which follows the address on arrival and after the browser's Back or Forward."""
    if "view" not in st.session_state:
        st.session_state["view"] = links.from_query(address.read(), page)
    view = current()
    view.page = page
    if came_by_back_or_forward():
        links.follow(view, address.read())
        view.explore.pause()
        address.keep()
    return view
