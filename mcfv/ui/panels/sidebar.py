"""The sidebar, where the episodes come from."""

import streamlit as st
from streamlit.typing import UploadedFile

from mcfv.reading import HINTS
from mcfv.ui.panels import simulate
from mcfv.ui.plumbing import tab
from mcfv.ui.plumbing.binding import bound, controlled
from mcfv.ui.plumbing.display import px
from mcfv.ui.state.parameters import fits
from mcfv.ui.state.place import Place
from mcfv.ui.state.samples import SAMPLES
from mcfv.ui.state.view import Source, View

_SOURCES: dict[Source, str] = {
    "sample": "Sample",
    "paste": "Paste",
    "upload": "Upload",
    "world": "Simulate",
}


def show(view: View, *, spoilers: bool) -> None:
    """`spoilers` allows the note on a sample, which may give its values away."""
    st.subheader("Monte Carlo prediction", anchor=False)
    source = None if view.shows_problem else view.source
    st.container(key="source").segmented_control(
        "Episodes from",
        list(_SOURCES),
        format_func=_SOURCES.__getitem__,
        required=True,
        width="stretch",
        **controlled("source", source, view.switch_to),
    )
    with st.container(key="uploader" if source == "upload" else "uploader-hidden"):
        _upload(view)
    if source == "sample":
        _sample(view, spoilers)
    elif source == "paste":
        _paste(view)
    elif source == "world":
        simulate.show(view)
    elif source is None:
        st.caption("This problem has its own episodes. Choose a source to work on others.")


def _sample(view: View, spoilers: bool) -> None:
    st.radio(
        "Sample", list(SAMPLES), format_func=lambda s: SAMPLES[s].title, **bound(view, "sample")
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
        height=px(200),
        placeholder=next(iter(HINTS.values())),
    )
    # Leaving the box is what sends its text. On a phone, tab.js then shuts the sidebar.
    st.button("Use these", "to-page", type="primary")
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
        "CSV, Excel, Parquet, NumPy (.npz), JSON or text. The server keeps files only while you "
        "are here. The link carries only the settings, never the files."
    )
