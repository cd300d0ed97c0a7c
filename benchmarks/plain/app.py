"""The app that one would write in an hour: the loop, and every point drawn."""

import altair as alt
import pandas as pd
import streamlit as st
from loop import plain_loop, read_csv

file = st.file_uploader("Episodes")
gamma = st.slider("γ", 0.0, 1.0, 0.9)
if file:
    if file.file_id not in st.session_state:
        st.session_state[file.file_id] = read_csv(file.getvalue().decode().splitlines())
    history = []
    values = plain_loop(st.session_state[file.file_id], gamma, history)
    frame = pd.DataFrame(history, columns=["episode", "state", "value"])
    st.altair_chart(alt.Chart(frame).mark_line().encode(x="episode", y="value", color="state"))
    st.code(", ".join(f"V[{state}]={round(value, 2)}" for state, value in values.items()))
