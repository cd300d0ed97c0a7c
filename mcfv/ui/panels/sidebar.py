"""The sidebar, where the episodes come from."""

from functools import cache, partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from mcfv.charts.diagram import diagram
from mcfv.reading import HINTS
from mcfv.ui.plumbing import tab
from mcfv.ui.plumbing.binding import bound, controlled
from mcfv.ui.plumbing.display import px
from mcfv.ui.state.parameters import fits
from mcfv.ui.state.place import Place
from mcfv.ui.state.samples import SAMPLES
from mcfv.ui.state.view import Source, View
from mcfv.worlds import MAX_SEED, WORLDS

_SOURCES: dict[Source, str] = {
    "sample": "Sample",
    "paste": "Paste",
    "upload": "Upload",
    "world": "Simulate",
}


def show(view: View, *, spoilers: bool) -> None:
    """`spoilers` allows the note on a sample, which may give its values away."""
    st.subheader("Monte Carlo prediction", anchor=False)
    st.container(key="source").segmented_control(
        "Episodes from",
        list(_SOURCES),
        format_func=_SOURCES.__getitem__,
        required=True,
        width="stretch",
        **controlled("source", view.source, view.switch_to),
    )
    with st.container(key="uploader" if view.source == "upload" else "uploader-hidden"):
        _upload(view)
    if view.source == "sample":
        _sample(view, spoilers)
    elif view.source == "paste":
        _paste(view)
    elif view.source == "world":
        _world(view)


def _sample(view: View, spoilers: bool) -> None:
    st.radio(
        "Sample",
        list(SAMPLES),
        format_func=lambda s: SAMPLES[s].title,
        **bound(view, "sample", then=view.practice.leave_problem),
    )
    if spoilers:
        st.caption(SAMPLES[view.sample].notice)
    st.button("Edit this sample", icon=":material/edit:", on_click=_edit_sample, args=[view])


def _edit_sample(view: View) -> None:
    sample, old = SAMPLES[view.sample], view.place
    view.texts.displace("episodes", sample.text)
    view.places["paste", ""] = Place(old.gamma_given(None, sample.gamma), old.options)
    view.switch_to("paste")


def _paste(view: View) -> None:
    text = tab.text_area(
        view.texts,
        "episodes",
        "Your episodes",
        then=view.practice.leave_problem,
        height=px(200),
        placeholder=next(iter(HINTS.values())),
    )
    st.button("Use these", type="primary")  # leaving the box is what sends its text
    tab.bring_back_button(view.texts, "episodes")
    if not fits(text):
        st.caption("This text is too long for a link, so the link carries only the settings.")
    with st.expander("Formats that work", expanded=not text):
        for title, example in HINTS.items():
            st.caption(title)
            st.code(example, language=None)


def _upload(view: View) -> None:
    key = f"files-{tab.session()}"  # under an old key, it would list files that the server lacks

    def note_names() -> None:
        view.texts["file-names"] = ", ".join(
            file.name for file in st.session_state[key] if isinstance(file, UploadedFile)
        )

    view.files = st.file_uploader(
        "Episode files", accept_multiple_files=True, key=key, on_change=note_names
    )
    st.caption(
        "CSV, Excel, Parquet, JSON or text. The server keeps files only while you "
        "are here. The link carries only the settings, never the files."
    )


def _world(view: View) -> None:
    st.selectbox(
        "World",
        list(WORLDS),
        format_func=lambda w: WORLDS[w].title,
        **bound(view, "world", then=view.practice.leave_problem),
    )
    world = WORLDS[view.world]
    st.caption(world.description)
    view.n = min(view.n, world.most_episodes)
    st.number_input("Episodes", 1, world.most_episodes, view.n, **bound(view, "n"))
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
        for more in (1, 10, 100, 1000):
            st.button(
                f"+{more:,}",
                on_click=partial(_add_episodes, view, more),
                disabled=view.n == world.most_episodes,
                size="small",
            )
        with st.popover("Seed", type="tertiary", size="small"):
            st.number_input("Another seed gives another run", 0, MAX_SEED, **bound(view, "seed"))
    if dot := _diagram(view.world):
        st.graphviz_chart(dot, alt=f"Diagram of the world. {world.description}")
        st.caption("Each arrow has its probability, and any reward in **bold**.")


def _add_episodes(view: View, more: int) -> None:
    view.n += more


@cache
def _diagram(world: str) -> str | None:
    return diagram(WORLDS[world])
