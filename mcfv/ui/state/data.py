"""Getting the chosen source's episodes, or telling the user why there are none."""

import hashlib
import sys
from collections.abc import Hashable
from dataclasses import dataclass

import streamlit as st

from mcfv.episodes import EpisodeError, Episodes, Progress
from mcfv.estimation import Estimate, estimate
from mcfv.reading import Reading, load
from mcfv.ui.panels import read_as
from mcfv.ui.plumbing.cache import cached
from mcfv.ui.plumbing.display import say
from mcfv.ui.state.samples import SAMPLES
from mcfv.ui.state.view import Place, View
from mcfv.worlds import WORLDS, World

_BYTES_A_STEP = 64  # the arrays of Episodes, and of both kinds of Visits


@dataclass(frozen=True)
class Data:
    episodes: Episodes
    key: Hashable
    """Equal keys mean equal episodes."""
    world: World | None = None

    def estimate(self, view: View) -> Estimate:
        return estimate(self.episodes, view.gamma, "every" if view.every else "first")


def get(view: View) -> Data | None:
    """The episodes, under a line that says how they were read."""
    with st.container(gap="xsmall"):
        data = _simulate(view) if view.source == "world" else _read(view)
    if data:
        place, has = view.place, data.episodes.has
        place.episode = min(place.episode, len(data.episodes))
        place.states = list(filter(has, place.states))
        place.focus = place.focus if has(place.focus) else None
    return data


def _simulate(view: View) -> Data:
    world, key = WORLDS[view.world], (view.world, view.n, view.seed)
    _arrive(view, view.world)
    _suggest(view, world.gamma)
    episodes = cached("Loading", key, lambda _: world.sample(view.n, view.seed), _size)
    say(f"Simulated: {episodes.describe()} · {world.title}, seed {view.seed}", "small")
    return Data(episodes, key, world)


def _read(view: View) -> Data | None:
    if view.source == "upload":
        uploads = st.session_state["files"]
        files = [(upload.name, upload.getvalue()) for upload in uploads]
        # An upload's id is random and never reused, so it stands for its bytes.
        content: Hashable = tuple(upload.file_id for upload in uploads)
        identity = uploads[0].file_id if uploads else None
    else:
        text = view.text if view.source == "paste" else SAMPLES[view.sample].text
        files = [("", text.encode())] if text.strip() else []
        content = hashlib.sha256(text.encode()).digest()
        # Texts that start alike count as edits. One line is too few: logs share their headers.
        identity = tuple(text.lstrip()[:600].splitlines()[:3])
    if not files:
        verb = "Upload one or more files" if view.source == "upload" else "Paste your episodes"
        st.info(f"{verb} in the sidebar. If it is closed, open it with » at the top left.")
        if view.gamma_from_link:
            st.caption("This link carries only the settings, not the episodes.")
        return None

    _arrive(view, identity)
    options = view.place.options

    def read(progress: Progress) -> Reading | EpisodeError:
        try:
            return load(files, options, progress)
        except EpisodeError as error:  # kept like a result, without the frames that hold the data
            error.__context__ = error.__cause__ = None
            return error.with_traceback(None)

    outcome = cached("Loading", (content, options), read, _size)
    if isinstance(outcome, EpisodeError):
        read_as.show_error(view, outcome)
        return None
    _suggest(view, SAMPLES[view.sample].gamma if view.source == "sample" else outcome.gamma)
    read_as.show(view, outcome)
    return Data(outcome.episodes, (content, options))


def _arrive(view: View, identity: Hashable) -> None:
    """Start afresh when the source holds other episodes than before."""
    if view.place.identity not in (None, identity):
        view.places[view.source] = Place()
    view.place.identity = identity


def _suggest(view: View, gamma: float | None) -> None:
    """Take the source's own γ when that is new, unless the link that was opened gave one."""
    if gamma not in (None, view.place.suggested_gamma) and not view.gamma_from_link:
        view.gamma = gamma
    view.place.suggested_gamma, view.gamma_from_link = gamma, False


def _size(loaded: Episodes | Reading | EpisodeError) -> int:
    if isinstance(loaded, EpisodeError):
        return sys.getsizeof(str(loaded))
    episodes = loaded.episodes if isinstance(loaded, Reading) else loaded
    return _BYTES_A_STEP * episodes.n_steps + 3 * sum(map(sys.getsizeof, episodes.labels))
