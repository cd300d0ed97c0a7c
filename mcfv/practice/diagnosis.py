"""Marking an answer, and naming the mistakes that would have produced it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mcfv.arithmetic import symbol
from mcfv.basics.progress import Progress, unwatched
from mcfv.inputs import Data, as_episodes
from mcfv.practice.answers import Answer, understand
from mcfv.practice.findings import finding, in_sentence
from mcfv.practice.mistakes.discounts import USUAL_GAMMAS
from mcfv.practice.mistakes.mistake import Mistake
from mcfv.practice.search import Evidence, common_mistakes, search
from mcfv.practice.typed import AnswerError, Typed
from mcfv.practice.verdict import Mark, Verdict, listed
from mcfv.practice.work import TASKS, Task, Work

_WORTH_TESTING = ("last-visit", "every-visit", "first-visit", "no-discount", "discount-from-start")


def diagnose(
    episodes: Data,
    gamma: float,
    answer: Answer,
    task: Task = "first",
    episode: int = 1,
    *,
    progress: Progress = unwatched,
    harmless: Collection[str] = (),
) -> Verdict:
    """Check first-visit values, every-visit values or, with task="returns", an episode's returns.

    The answer is a dict, an array, a Series or text such as "V[A]=6.91, V[B]=1.6". A right answer
    is told of common mistakes that would give it too, except those named as `harmless`.
    """
    if task not in TASKS:
        raise AnswerError(f"task must be one of {', '.join(TASKS)}, not {task!r}.")
    data = as_episodes(episodes)
    if task == "returns":
        data = data.only(episode)
    right = Work.right(data, gamma, task)
    read = 0.0  # a short answer takes none of the progress

    def reading(done: float) -> None:
        nonlocal read
        read = done / 2
        progress(read)

    def searching(done: float) -> None:
        progress(read + (1 - read) * done)

    understood = understand(answer, right, reading)
    if not understood.given:
        raise AnswerError(understood.why_empty)
    evidence = Evidence(right, understood.given)
    names = [symbol("G", k) for k in range(data.n_steps)] if task == "returns" else data.labels
    marks = marks_of(evidence, names)
    missing = tuple(name for place, name in enumerate(names) if place not in evidence.given)
    notes = [f"Missing: {listed(missing)}."] if missing else []
    notes += understood.notes

    if evidence.wrong:
        findings = tuple(finding(fit, right, evidence.wrong) for fit in search(evidence, searching))
        if findings:  # then a near miss is no matter of rounding
            marks = tuple(replace(m, status="wrong") if m.status == "close" else m for m in marks)
        verdict = Verdict(marks, missing, findings, _other_gamma(evidence), notes=tuple(notes))
        return verdict.about_episode(episode) if task == "returns" else verdict

    notes += _near_miss(evidence)
    untested = () if missing else _untested(evidence, harmless)
    if untested:
        notes.append(_why_untested(right, untested))
    return Verdict(marks, missing, untested=untested, notes=tuple(notes))


def _other_gamma(evidence: Evidence) -> float | None:
    """A usual γ at which the answer is right."""
    return next((g for g in USUAL_GAMMAS if evidence.fits(evidence.right.discounting_by(g))), None)


def marks_of(evidence: Evidence, names: Sequence[str]) -> tuple[Mark, ...]:
    wrong = set(evidence.wrong)

    def mark(place: int, typed: Typed) -> Mark:
        if place not in wrong:
            return Mark(names[place], typed.text, "right")
        is_close = typed.is_close(evidence.values[place])
        return Mark(names[place], typed.text, "close" if is_close else "wrong")

    return tuple(mark(place, typed) for place, typed in sorted(evidence.given.items()))


def _near_miss(evidence: Evidence) -> list[str]:
    """A note for an answer that matches, but is the rounding of a mistake's values instead."""

    def rounds_to(work: Work) -> bool:
        values = work.answer()
        return all(typed.is_rounding_of(values[place]) for place, typed in evidence.given.items())

    if rounds_to(evidence.right):
        return []
    for mistake in common_mistakes(evidence.right.task):
        if rounds_to(mistake.make(evidence.right)):
            return [
                f"It only just matches, and it is exactly what this mistake gives: {mistake.title}."
                f" {mistake.explanation} Give more decimals to be sure."
            ]
    return []


def _untested(evidence: Evidence, harmless: Collection[str]) -> tuple[Mistake, ...]:
    return tuple(
        mistake
        for mistake in common_mistakes(evidence.right.task)
        if mistake.name in _WORTH_TESTING
        and mistake.name not in harmless
        and evidence.fits(mistake.make(evidence.right))
    )


def _why_untested(right: Work, untested: tuple[Mistake, ...]) -> str:
    reasons = ["γ is 1"] if right.gamma == 1 else []
    if right.task != "returns" and right.episodes.first_visits.counted.all():
        reasons.append("no state is revisited within an episode")
    titles = "; ".join(in_sentence(mistake.title) for mistake in untested)
    start = f"Because {' and '.join(reasons)}, some" if reasons else "On this data, some"
    return f"{start} common mistakes give the same answer: {titles}."
