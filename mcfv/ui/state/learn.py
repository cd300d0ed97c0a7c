"""A learner's answers, by the name of the question. As kept texts, they outlast a reload."""

from mcfv.ui.state.view import current

LESSONS = 6
_PREFIX = "learn-"


def answer_to(question: str) -> str:
    """The latest answer, which is empty until there is one."""
    return current().texts[_PREFIX + question]


def keep(question: str, answer: object) -> None:
    current().texts[_PREFIX + question] = str(answer)


def all_answers() -> dict[str, str]:
    texts = current().texts
    names = (name for name in texts.versions if name.startswith(_PREFIX) and texts[name])
    return {name.removeprefix(_PREFIX): texts[name] for name in names}


def start_again() -> None:
    for question in all_answers():
        keep(question, "")
    current().lesson = 1
