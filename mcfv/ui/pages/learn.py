"""The Learn page: the method from nothing, in a few short steps."""

import streamlit as st

from mcfv.estimation import estimate
from mcfv.ui.panels import code
from mcfv.worlds import WORLDS


def page() -> None:
    st.subheader("The whole method", anchor=False)
    code.show(estimate(WORLDS["student"].sample(1)), None)
