"""The query in the browser's address bar."""

import streamlit as st


def read() -> dict[str, list[str]]:
    return {key: st.query_params.get_all(key) for key in st.query_params}


def write(query: dict[str, list[str]]) -> None:
    if "address" not in st.session_state:
        query = read()  # just followed, and rewriting it would add a history entry
    # A click brings the address as it was then, and an earlier run may have changed it since.
    if query != read() or query != st.session_state.get("address", query):
        st.query_params.from_dict(query)
    st.session_state["address"] = query


def keep() -> None:
    """Leave the address as it is at the next write."""
    st.session_state.pop("address", None)
