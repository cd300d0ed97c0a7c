"""Getting the chosen source's episodes, or telling the user why there are none."""

import hashlib
import re
import sys
import weakref
from collections.abc import Hashable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from mcfv.episodes import EpisodeError, Episodes, Progress
from mcfv.estimation import Estimate, estimate
from mcfv.reading import Ambiguous, Options, Preview, ReadError, Reading, load
from mcfv.spelling import keyboard
from mcfv.ui.panels import read_as
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import say
from mcfv.ui.state import links
from mcfv.ui.state.samples import SAMPLES
from mcfv.ui.state.view import View
from mcfv.ui.state.world import MOVES, begin_own, chosen
from mcfv.visits import Counting
from mcfv.worlds import World
from mcfv.worlds.table import looks_like_table

_BYTES_A_STEP = 64  # the arrays of Episodes, and of both kinds of Visits
_WHERE = "in the sidebar. If it is closed, open it with » at the top left."

_Files = list[tuple[str, bytes]]
_Outcome = Reading | EpisodeError


@dataclass(frozen=True)
class Data:
    episodes: Episodes
    key: Hashable
    """Equal keys mean equal episodes."""
    gamma: float
    world: World | None = None
    stated_gamma: float | None = None

    def estimate(self, view: View) -> Estimate:
        visits: Counting = "every" if view.every else "first"
        if not self.episodes.cut_off.any():
            return estimate(self.episodes, self.gamma, visits)

        def complete(_: Progress) -> Estimate:
            result = estimate(self.episodes, self.gamma, visits)
            result.table()  # which the result keeps the work of
            return result

        key = self.key, self.gamma, visits
        return cached("Completing the values", key, complete, lambda _: _size(self.episodes))


class Loan:
    """Data for as long as the cache has its episodes. It does not keep them alive."""

    def __init__(self, data: Data) -> None:
        self._episodes = weakref.ref(data.episodes)
        self._key, self._gamma = data.key, data.gamma
        self._world, self._stated = data.world, data.stated_gamma

    def at(self, chosen: float | None) -> Data | None:
        """The data at the γ that has been chosen since, if one has."""
        if (episodes := self._episodes()) is None:
            return None
        gamma = self._gamma if chosen is None else chosen
        return Data(episodes, self._key, gamma, self._world, self._stated)

    def changes_notice(self, gamma: float) -> bool:
        """Whether the line that says that the text states another γ would come or go."""
        return (gamma == self._stated) != (self._gamma == self._stated)


def get(view: View) -> Data | None:
    """The episodes, under a line that says how they were read. The view's place is made to fit."""
    with st.container(gap="xsmall"):
        data = _simulate(view) if view.source == "world" else _read(view)
    link_is_new, view.link_is_new = view.link_is_new, False
    if data is None:
        return None
    if link_is_new:
        view.link_fault = links.misfits(view, data.episodes)
    if view.link_fault:
        st.rerun()
    view.place.fit(data.episodes)
    return data


def _simulate(view: View) -> Data | None:
    world = chosen(view)
    if isinstance(world, str):
        _ask_for_world(view, world)
        return None
    view.n = min(view.n, world.most_episodes)
    key = world.key, view.n, view.seed
    episodes = cached("Loading", key, lambda _: world.sample(view.n, view.seed), _size)
    say(f"Simulated: {episodes.describe()} · {world.title}, seed {view.seed}", "small")
    return Data(episodes, key, view.place.gamma_given(None, world.gamma), world)


def _read(view: View) -> Data | None:
    sample = SAMPLES[view.sample] if view.source == "sample" else None
    if view.source == "upload":
        files = [(upload.name, upload.getvalue()) for upload in view.files]
        # An upload's id is random and never reused, so it stands for its bytes.
        content: Hashable = tuple(upload.file_id for upload in view.files)
    else:
        text = sample.text if sample else view.texts["episodes"]
        files = [("", text.encode())] if text.strip() else []
        content = hashlib.sha256(text.encode()).digest()
    if not files:
        _ask_for_episodes(view)
        return None

    key = content, view.place.options
    read = partial(_load_as_far_as_options_apply, files, view.place.options)
    used, outcome = cached("Loading", key, read, lambda loaded: _size(loaded[1]))
    preview = outcome.preview if isinstance(outcome, Reading | ReadError) else None
    if preview and view.place.forget_answers_about_other_data(preview):
        say("These look like other episodes, so your earlier answers were reset.", "notice")
        return _read(view)
    if view.place.forget_answers_that_cover_more(outcome if isinstance(outcome, Reading) else None):
        return _read(view)
    if isinstance(outcome, EpisodeError):
        is_world = view.source == "paste" and _offer_world(view, content, outcome)
        with st.expander("No, these are episodes") if is_world else nullcontext():
            read_as.show_error(view, outcome, used)
        return None
    read_as.show(view, outcome, used)
    gamma = view.place.gamma_given(outcome.gamma, sample.gamma if sample else None)
    return Data(outcome.episodes, key, gamma, stated_gamma=outcome.gamma)


def _ask_for_world(view: View, fault: str) -> None:
    text = view.texts[MOVES]
    if not text.strip():
        st.info(f"Type or paste your world's moves, or press New world, {_WHERE}")
        if view.link_is_new:
            st.caption("This link carries only the settings, not the world.")
        return
    st.error("This world can't be used.")
    say(fault)
    if line := re.match(r"Line (\d+)", fault):  # the box has no line numbers
        st.code(keyboard(text).splitlines()[int(line[1]) - 1][:500], language=None, wrap_lines=True)


def _offer_world(view: View, content: Hashable, error: EpisodeError) -> bool:
    """Whether the pasted text is a table of transitions. If so, a button takes it to Simulate.

    An upload gets no such button, since a world goes into the link.
    """
    text = view.texts["episodes"]
    is_named = str(error).startswith("This is a table of transitions")
    if not (
        is_named or cached("Looking for moves", content, lambda _: looks_like_table(text), int)
    ):
        return False
    st.info("This looks like a table of transitions, not of episodes.")
    st.button("Simulate it as a world", type="primary", on_click=begin_own, args=[view, text])
    return True


def _ask_for_episodes(view: View) -> None:
    if view.source == "paste":
        st.info(f"Paste your episodes {_WHERE}")
    elif names := view.texts["file-names"]:
        st.info(f"The server no longer has your files. Upload them again {_WHERE}")
        say(f"You had: {names}", "small")
    else:
        st.info(f"Upload one or more files {_WHERE}")
    if view.link_is_new:
        st.caption("This link carries only the settings, not the episodes.")


def _load_as_far_as_options_apply(
    files: _Files, options: Options, progress: Progress
) -> tuple[Options, _Outcome]:
    """The options used, and what came of them. Those that name what is absent are left out."""
    outcome = _load(files, options, progress)
    no_columns = replace(
        options, state=(), reward=None, episode=None, fields=None, run=None, sheet=None
    )
    if isinstance(outcome, Reading | Ambiguous) or options == no_columns:
        return options, outcome
    plain = _load(files, no_columns, progress)
    preview = plain.preview if isinstance(plain, Reading | ReadError) else None
    used = _applying(options, preview) if preview else options
    if used == options:
        return options, outcome
    return used, plain if used == no_columns else _load(files, used, progress)


def _applying(options: Options, preview: Preview) -> Options:
    columns = set(preview.columns) if preview.named else set()
    return replace(
        options,
        state=options.state if columns.issuperset(options.state) else (),
        reward=options.reward if options.reward in columns else None,
        episode=options.episode if options.episode in columns else None,
        fields=None if preview.named else options.fields,
        run=options.run if options.run in columns else None,
        sheet=options.sheet if preview.sheets and options.sheet in (*preview.sheets, "*") else None,
    )


def _load(files: _Files, options: Options, progress: Progress) -> _Outcome:
    try:
        return load(files, options, progress)
    except EpisodeError as error:  # kept like a result, without the frames that hold the data
        error.__context__ = error.__cause__ = None
        return error.with_traceback(None)


def _size(loaded: Episodes | _Outcome) -> int:
    if isinstance(loaded, EpisodeError):
        return sys.getsizeof(str(loaded))
    episodes = loaded.episodes if isinstance(loaded, Reading) else loaded
    return _BYTES_A_STEP * episodes.n_steps + 3 * sum(map(sys.getsizeof, episodes.labels))
