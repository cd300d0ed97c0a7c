"""The view as query parameters, and back. Links are stored by users: never change a meaning."""

import reprlib

from mcfv.arithmetic import NOTATIONS
from mcfv.charts.comparisons import MEASURES
from mcfv.charts.grid import MOST_VALUES
from mcfv.episodes import MAX_REWARD, MAX_STEPS, Episodes, count
from mcfv.experiments import MOST_RUNS, MOST_STEP_SIZES
from mcfv.practice import LEVELS, TASKS
from mcfv.reading import MOST_BINS
from mcfv.ui.state.compare import MOST_REPEATS, MOST_RUN_EPISODES, QUESTIONS
from mcfv.ui.state.explore import SUBJECTS
from mcfv.ui.state.learn import LESSONS
from mcfv.ui.state.parameters import (
    Choice,
    Condition,
    Query,
    Text,
    between,
    one_of,
    several,
    switch,
)
from mcfv.ui.state.place import MOST_LINES
from mcfv.ui.state.samples import SAMPLES
from mcfv.ui.state.view import Source, View
from mcfv.ui.state.world import MOVES, OWN, parse
from mcfv.worlds import MAX_SEED, WORLDS, World

_SOURCES = {"sample": "sample", "episodes": "paste", "world": "world", MOVES: "world"}
"""The parameters that imply a source."""
_MOST_STATE_COLUMNS = 2_000
_TRACKING = ("utm_", "fbclid", "gclid")


def _on(*pages: str) -> Condition:
    return lambda view: view.page in pages


def _always(view: View) -> bool:
    return True


def _problem(view: View) -> bool:
    return view.shows_problem


def _own_question(view: View) -> bool:
    return view.page == "practice" and not view.shows_problem


def _episodes(view: View) -> bool:
    """Whether the page shows the sidebar's episodes."""
    return view.page in ("explore", "compare") or _own_question(view)


def _from(*sources: Source) -> Condition:
    return lambda view: _episodes(view) and view.source in sources


def _one_episode(view: View) -> bool:
    return view.page == "explore" or (_own_question(view) and view.practice.task == "returns")


def _explore_slide(view: View) -> bool:
    return view.page == "explore" and view.present


def _states(view: View) -> bool:
    """The names of an upload's states are uploaded data too, so links never hold them."""
    return view.page in ("explore", "compare") and view.source != "upload"


def _own_world(view: View) -> bool:
    return _from("world")(view) and view.world == OWN


def _learning(view: View) -> bool:
    """Whether the view has a starting value. A link to one means 0 unless it says otherwise."""
    return view.page == "compare" and view.compare.question in ("methods", "runs")


_read = _from("sample", "paste", "upload")
_step_sizes = several(between(0, 1, float), MOST_STEP_SIZES)

# Rows are read in order, so one that a condition depends on comes first. Texts come last.
PARAMETERS: list[Choice | Text] = [
    # Practice
    Choice("problem", "practice.problem", between(0, MAX_SEED), _on("practice")),
    Choice("level", "practice.level", one_of(LEVELS), _problem, always=True),
    Choice("task", "practice.task", one_of(TASKS), _own_question),
    # The episodes
    Choice("source", "source", one_of(["sample", "paste", "upload", "world"]), _episodes),
    Choice("sample", "sample", one_of(SAMPLES), _from("sample"), always=True),
    Choice("world", "world", one_of([*WORLDS, OWN]), _from("world"), always=True),
    Choice("n", "n", between(1, MAX_STEPS), _from("world"), always=True),
    Choice("seed", "seed", between(0, MAX_SEED), _from("world"), always=True),
    Choice("gamma", "place.gamma", between(0, 1, float), _episodes),
    # Reading
    Choice("state_column", "place.options.state", str, _read, most=_MOST_STATE_COLUMNS),
    Choice("reward_column", "place.options.reward", str, _read),
    Choice("episode_column", "place.options.episode", str, _read),
    Choice("fields", "place.options.fields", str, _read),
    Choice("split", "place.options.split", str, _read),
    Choice("reward_on", "place.options.reward_on", str, _read),
    Choice("run_column", "place.options.run", str, _read),
    Choice("sheet", "place.options.sheet", str, _read),
    Choice("order", "place.options.order", str, _read),
    Choice("totals", "place.options.totals", str, _read),
    Choice("doubts", "place.options.doubts", str, _read),
    Choice("bins", "place.options.bins", between(2, MOST_BINS), _read),
    Choice("time_limit", "place.options.time_limit", between(1, MAX_STEPS), _read),
    # Every page
    Choice("present", "present", switch, _always),
    Choice("notation", "notation_name", one_of(NOTATIONS), _always),
    # Learn
    Choice("lesson", "lesson", between(1, LESSONS), _on("learn"), always=True),
    # Explore and Compare
    Choice("every", "every", switch, _on("explore", "compare")),
    Choice("log", "log", switch, _on("explore", "compare")),
    Choice("focus", "place.focus", str, _states),
    Choice("show", "place.states", str, _states, most=MOST_LINES),
    # Explore
    Choice("map", "explore.heat_map", switch, _on("explore")),
    Choice("width", "place.width", between(1, MOST_VALUES), _on("explore")),
    Choice("swap", "place.swap", switch, _on("explore")),
    Choice("flip_rows", "place.flip_rows", switch, _on("explore")),
    Choice("flip_columns", "place.flip_columns", switch, _on("explore")),
    Choice("code", "explore.code", switch, _on("explore")),
    Choice("subject", "explore.subject", one_of(SUBJECTS), _explore_slide),
    Choice("episode", "place.episode", between(1, MAX_STEPS), _one_episode),
    Choice("step", "place.step", between(0, MAX_STEPS), _on("explore")),
    Choice("walk", "walk", between(0, 2 * MAX_STEPS), _on("explore")),
    # Compare
    Choice("view", "compare.question", one_of(QUESTIONS), _on("compare")),
    Choice("alpha", "compare.alpha", between(0, 1, float), _on("compare")),
    Choice("start", "start", between(-MAX_REWARD, MAX_REWARD, float), _learning),
    Choice("constant", "compare.constant", switch, _on("compare")),
    Choice("td_alphas", "compare.td_alphas", _step_sizes, _on("compare")),
    Choice("every_alphas", "compare.every_alphas", _step_sizes, _on("compare")),
    Choice("first_alphas", "compare.first_alphas", _step_sizes, _on("compare")),
    Choice("runs", "compare.runs", between(1, MOST_RUNS), _on("compare")),
    Choice("rms", "compare.errors", switch, _on("compare")),
    Choice("measure", "compare.measure", one_of(MEASURES), _on("compare")),
    Choice("length", "compare.run_episodes", between(2, MOST_RUN_EPISODES), _on("compare")),
    Choice("repeats", "compare.repeats", between(10, MOST_REPEATS), _on("compare")),
    # Texts
    Text("episodes", "check", _from("paste")),
    Text(MOVES, "moves_check", _own_world),
]
_KNOWN = {key for row in PARAMETERS for key in row.keys}


def to_query(view: View) -> Query:
    """The parameters that reproduce what the view shows, and no others."""
    query: Query = {}
    for row in PARAMETERS:
        if row.shown(view):
            query |= row.write(view)
    if "world" in query:  # which implies it
        del query["source"]
    return query


def follow(view: View, query: Query) -> None:
    """Make the view show what a link describes. What is wrong with it goes in `link_fault`.

    Choices that the link's page does not show stay as they are, unless the link gives them.
    """
    faults = []
    sources = {source for key, source in _SOURCES.items() if key in query}
    sources.update(query.get("source", []))
    if MOVES in query:
        query = {"world": [OWN]} | query
    if len(sources) > 1 or (MOVES in query and query["world"] != [OWN]):
        faults.append("It should name one source: sample, episodes, world or moves.")
    elif sources:
        query = query | {"source": list(sources)}
    elif query.keys() & {"n", "seed", "check", "moves_check"}:
        faults.append("It has settings for episodes that it does not name.")

    for row in PARAMETERS:
        try:
            row.read(view, query)
        except ValueError as error:
            faults.append(str(error))
    world = WORLDS.get(view.world) or parse(query.get(MOVES, [""])[0])
    if isinstance(world, World) and view.n > (most := world.most_episodes):
        faults.append(f"n is {view.n:,}, but this world allows at most {most:,} episodes.")
        view.n = most
    if unknown := [key for key in query if key not in _KNOWN and not key.startswith(_TRACKING)]:
        faults.append(f"It has unknown parts: {reprlib.repr(unknown)}.")
    view.link_fault = " ".join(faults)


def from_query(query: Query, page: str = "explore") -> View:
    """The view that a link gives a new visitor."""
    view = View(page)
    follow(view, query)
    view.link_is_new = _episodes(view)
    return view


def misfits(view: View, episodes: Episodes) -> str:
    """What a link asks for that its episodes don't have."""
    place = view.place
    named = [("focus", place.focus), *(("show", state) for state in place.states)]
    faults = [
        f"{key} is {reprlib.repr(state)}, but there is no such state."
        for key, state in named
        if state and not episodes.has(state)
    ]
    if place.episode > len(episodes):
        faults.append(
            f"episode is {place.episode:,}, but it has {count(len(episodes), 'episode')}."
        )
    elif view.page == "explore":
        span = episodes.span(place.episode)
        if place.step > (last := span.stop - span.start - 1):
            faults.append(f"step is {place.step:,}, but the episode's last step is {last:,}.")
    return " ".join(faults)
