"""The Compare page. Each view answers one question, with a chart and a sentence."""

from mcfv.ui.pages.compare import bias, frame, gamma, methods, runs
from mcfv.ui.plumbing.binding import bound
from mcfv.ui.state import data
from mcfv.ui.state.compare import QUESTIONS
from mcfv.ui.state.view import current

_VIEWS = {"gamma": gamma.show, "methods": methods.show, "runs": runs.show, "bias": bias.show}


def page() -> None:
    view = current()
    loaded = data.get(view)
    if loaded is None:
        return
    frame.tabs("Question", QUESTIONS, **bound(view.compare, "question"))
    _VIEWS[view.compare.question](view, loaded)
