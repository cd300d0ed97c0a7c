"""What is left out of a page: titles, γ, totals and notes. Whatever could be steps is announced."""

import re

from mcfv.reading.formats.slides.decoration import Line
from mcfv.reading.formats.slides.page import Page
from mcfv.reading.model import Job, ReadError, quote
from mcfv.reading.text.tokens import MARKS, text_of
from mcfv.reading.text.words import GAMMA, TOTAL, note_gamma
from mcfv.spelling import ARROW, NUMBER

_WORD_LABEL = re.compile(r"[A-Za-z ]{3,}[:=] ?")
_WORD_AND_NUMBER = re.compile(rf"(?:[^\W\d_]{{3,}}|G)(?: | ?[:=] ?){NUMBER}")
_TITLE = re.compile(
    r"(?i)(?:homework|exercise|problem|question|example|week|lecture|chapter|assignment|tutorial)"
    r" \d[\d.]*(?:\D*|, (?:19|20)\d\d| [(\[]\d+ \w+[)\]])"
)
_SETTING = re.compile(
    r"(?:[A-Za-z]+ ?\d+[a-z]?[.):] )?"  # the number of a question
    rf"(?=\D*(?:[=:]|\b(?:is|of|factor|rate)\b) *[-+.\d])\D*?{GAMMA}[\d.)]*"
)
_SUM = re.compile(
    rf"(?:{TOTAL}(?i: (?:of|discounted|rewards?|return|score|G))*|G_?\w?) ?[:=][^,;>→]*"
)
_SIGNS_OF_STEPS = re.compile(rf"{ARROW}|[,;+-] ?\d|\d .* -?\d|\d$")


def set_aside(line: Line, number: int, page: Page, job: Job) -> None:
    """Record what was taken off a line."""
    for prefix in line.prefixes:
        if not line.heading:
            page.prefixes.setdefault(prefix, number)
            if numbered := re.match(r"([^\W\d]+ )\d", prefix):  # `B 1:` could be a step
                page.prefixes.setdefault(numbered[1], number)
        elif not line.tokens and prefix[-1] not in MARKS:  # `Game 3` could be a step
            page.prefixes.setdefault(prefix.split()[0] + " ", number)
    for note in line.notes:
        note_gamma(note, job)
        if line.tokens or not (line.heading or line.repeats):
            job.leave_out(number, note, could_be_steps=_could_be_steps(note, line, page))


def _could_be_steps(note: str, line: Line, page: Page) -> bool:
    """Whether one slip could have made this note out of steps."""
    if note.startswith("(") or re.search(GAMMA, note) or _TITLE.search(note[:500]):
        return False
    if line.tokens:
        return bool(re.search(r"\d", note))
    is_label_alone = bool(line.prefixes and page.runs) and not note.startswith("#")
    return is_label_alone or bool(_SIGNS_OF_STEPS.search(note[:500]))


def check_has_steps(heading: tuple[int, Line] | None, job: Job) -> None:
    """A heading with nothing under it is an empty episode, unless it could be a step."""
    if heading is None:
        return
    number, line = heading
    if not re.match(r"(?i)ep", line.heading) and line.prefixes[-1][-1] not in MARKS:
        raise ReadError(
            f"Line {number}: {quote(line.heading)} could be a heading or a step. "
            "Write a step with a comma, as in Game, 3."
        )
    job.leave_out(number, line.heading, could_be_steps=True)


def is_whole_line(line: Line, number: int, page: Page, job: Job) -> bool:
    """Whether the whole line is a title, a statement of γ or a total. If so it is left out."""
    if len(line.tokens) > 30:
        return False
    marks = [token.kind for token in line.tokens if token.kind in MARKS]
    is_phrase = len(line.tokens) > 2 and line.tokens[1].kind == "name"
    if page.runs and not (marks or is_phrase):
        return False
    text = text_of(line.tokens)
    is_setting = bool(_SETTING.fullmatch(text))
    if is_setting and not any(token.kind == "arrow" for token in line.tokens):
        note_gamma(text, job)
    elif not page.runs and not line.heading and _TITLE.fullmatch(text):
        page.prefixes.setdefault(line.tokens[0].text + " ", number)
    elif not _SUM.fullmatch(text):
        return False
    if marks and not is_phrase:
        page.settings.setdefault(marks[0], (number, text))
    job.leave_out(number, text, could_be_steps=not is_setting)
    return True


def check_label(line: Line, number: int, page: Page) -> None:
    """A line with a word for a label, such as `Answer:`, must not follow lines that have none."""
    is_word = (
        bool(line.prefixes) and not line.repeats and bool(_WORD_LABEL.fullmatch(line.prefixes[-1]))
    )
    if is_word and page.runs and not page.has_word_labels:
        raise ReadError(
            f"Line {number}: {quote(line.prefixes[-1])} may not be an episode like those above it. "
            "Put # before the line, or remove the label."
        )
    page.has_word_labels |= is_word


def find_loose(page: Page, job: Job) -> None:
    """Note lines such as `Page 2` or `alpha: 0.1`, among longer ones that never have their word."""
    bare = [r for r in page.runs if len(r.tokens) < 4 and not (r.has_prefix or r.repeats)]
    if not (alike := [run for run in bare if _WORD_AND_NUMBER.fullmatch(text_of(run.tokens))]):
        return
    if known := {token.text for run in page.runs if len(run.tokens) > 3 for token in run.tokens}:
        page.loose = {r.line: text_of(r.tokens) for r in alike if r.tokens[0].text not in known}
    if job.options.totals == "rows":
        page.runs = [run for run in page.runs if run.line not in page.loose]
        for number, words in page.loose.items():
            job.leave_out(number, words, could_be_steps=False)
