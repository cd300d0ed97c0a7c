"""What the Explore page estimates, in one line, and how."""

import streamlit as st

from mcfv.arithmetic import NOTATIONS
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.state.view import View, page_named

_HOW_IT_WORKS = r"""
**The return** from a step is its reward plus the discounted return from the next step, and is 0
after the end. So work backwards:

$$
G_<k> = R_{<reward>} + \gamma\,G_{<k>+1}
$$

**The value** of a state is estimated by the mean of the returns from its *first* visit in each of
the $N(s)$ episodes that contain it:

$$
V(s) = \frac{1}{N(s)} \sum G_{\text{first visit to } s}
$$

$V$ estimates $v_\pi$, the expected return under whatever policy produced the episodes. The 95%
interval appears once a state has 10 returns that are not all equal, and is rough below 30.

**Rewards** stand on the arrows: $R_{<reward>}$ is received on leaving $S_<k>$. Sutton & Barto use
the second notation below. The numbers are the same in both.
"""


def opening_line(view: View) -> None:
    with st.container(key="opening", horizontal=True, vertical_alignment="center"):
        st.markdown(
            "**How good is each state?** Its value V(s) is the reward to expect from there on.",
            width="content",
        )
        st.page_link(page_named("learn"), label=":primary[New to this? Learn it in ten minutes]")
        if view.source in ("sample", "world"):  # tab.js opens the sidebar for it
            st.button(
                "Use my own episodes",
                "to-sidebar",
                on_click=view.switch_to,
                args=["paste"],
                size="small",
            )


def how_it_works(view: View) -> None:
    notation = view.notation
    with st.expander("How it works"):
        text = _HOW_IT_WORKS.replace("<k>", notation.index)
        st.markdown(text.replace("<reward>", notation.reward_index))
        choose_notation(view)


def choose_notation(view: View, label: str = "Notation") -> None:
    st.radio(
        label,
        list(NOTATIONS),
        format_func=lambda name: NOTATIONS[name].rule,
        horizontal=True,
        **bound(view, "notation_name"),
    )
