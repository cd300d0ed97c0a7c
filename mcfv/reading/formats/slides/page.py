"""A whole text as a page. A line is a break, a heading, a remark, steps, or more of those above."""

import re
from dataclasses import dataclass, field

from mcfv.reading.formats.slides import notes, prefixes, wraps
from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.pieces import GROUP, QUOTED
from mcfv.reading.limits import LINE_START, SAMPLE
from mcfv.reading.model import EXAMPLE, Job, ReadError, quote
from mcfv.reading.text.markup import MARKUP, without_layout, without_markup
from mcfv.reading.text.tokens import BracketError, nest, text_of, tokenise
from mcfv.reading.text.words import GAMMA, HEADING, TOTAL, note_gamma
from mcfv.spelling import ARROW, NUMBER, either, keyboard

_BREAK = re.compile(
    either(
        r"[ \t,;]*",  # an empty line, or an empty row of cells
        r"```.*",
        r"[-=*_|:+ ]{3,}",  # a rule
        r"\\(?:begin|end)\{.*",
    )
)
_QUOTED_CELL = re.compile(r'"[^"]*,[^"]*"')
_FRAME_START, _FRAME_END = r"#+ |[-=]{2,} ?", r" ?(?:[-=]{2,20}|#{1,9})"
_FRAMED_HEADING = re.compile(rf"(?:{_FRAME_START})({HEADING}.*?)(?:{_FRAME_END})?")
"""`## Episode 1` or `=== Episode 1 ===`."""
_PAIRED_BRACKETS = re.compile(rf"""(?:[^()\[\]{{}}"']++|{GROUP}|{QUOTED}|["'])*+""")

_WORK = "homework|exercise|problem|question|example|week|lecture|chapter|assignment|tutorial"
_SUBTITLE = either(
    r"\D*",  # Example 6.4: You are the Predictor
    r", (?:19|20)\d\d",  # Week 3, 2024
    r" [(\[]\d+ \w+[)\]]",  # Question 3 (10 points)
)
_TITLE = re.compile(rf"(?i)(?:{_WORK}) \d[\d.]*{_SUBTITLE}")

_QUESTION_NUMBER = r"[A-Za-z]+ ?\d+[a-z]?[.):] "
_STATES_A_VALUE = r"\D*(?:[=:]|\b(?:is|of|factor|rate)\b) *[-+.\d]"  # unlike the step `gamma 1`
_WORDS = rf"(?:(?!{ARROW})\D)*?"
_SETTING = re.compile(rf"(?:{_QUESTION_NUMBER})?(?={_STATES_A_VALUE}){_WORDS}{GAMMA}[\d.)]*")
"""`γ = 0.9`, or `Q1. Use a discount factor of 0.9.`"""

_NAME_OF_A_SUM = rf"{TOTAL}(?i: (?:of|discounted|rewards?|return|score|G))*|G_?\w?"
_SUM = re.compile(rf"(?:{_NAME_OF_A_SUM}) ?[:=][^,;>→]*")
"""`Total reward: 3` or `G_0 = 3`."""
_WORD_AND_NUMBER = re.compile(rf"([^\W\d_]{{3,}}|G)(?: | ?[:=] ?){NUMBER}")
_LONGEST_ASIDE = 200


@dataclass
class Page:
    lines: list[Line] = field(default_factory=list)
    """Those that may hold steps."""
    has_headings: bool = False
    prefixes: dict[str, int] = field(default_factory=dict)
    """What was taken off the start of lines, and where. No state may begin like that."""
    settings: dict[int, str] = field(default_factory=dict)
    """The lines such as `γ = 0.9` and `Total: 3`. Steps must not look the same."""
    loose: dict[int, str] = field(default_factory=dict)
    """The lines that could as well be remarks as steps."""
    unknown_notes: dict[int, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)


def read_page(text: str, job: Job) -> Page:
    page, marks_ends = Page(), wraps.marks_ends(text)
    above: wraps.Above | None = None
    bare: list[tuple[Line, int]] = []
    heading, section, paragraph, done = "", 0, 0, 0
    for number, source in enumerate(text.split("\n"), 1):
        done += len(source) + 1
        if number % SAMPLE == 0 or len(source) > LINE_START:
            job.progress(0.4 * done / (len(text) + 1))
        if _BREAK.fullmatch(source.strip()):
            paragraph, above = paragraph + 1, None
            continue
        line = _parse(source, number, job)
        if line.heading and (line.heading != heading or not line.steps):
            heading, section, page.has_headings = line.heading, section + 1, True
        line.section, line.paragraph = section, paragraph
        _note_prefixes(line, page)
        if line.steps and _is_set_aside(line, page, job):
            above = None
            continue
        if line.unknown_note:
            page.unknown_notes[number] = line.unknown_note
            job.leave_out(number, f"({line.unknown_note})", could_be_steps=False)
        if not line.steps:
            if line.heading or line.repeats:
                bare.append((line, len(page.lines)))
                above = None
        elif above and (runs_on := wraps.runs_on(above, line, source, marks_ends, job)):
            wraps.join(above.line, line)
        else:
            if above and runs_on is None:
                above.line.may_run_on = True
            page.lines.append(line)
            above = wraps.Above(line, source)
    _apply_to_lines_below(bare, page, job)
    for line in page.lines:
        wraps.finish(line)
    _find_loose(page, job)
    return page


def _parse(source: str, number: int, job: Job) -> Line:
    text = keyboard(source).strip(" \t|")
    if _QUOTED_CELL.fullmatch(text):  # a spreadsheet puts quotes around a cell that has commas
        text = text[1:-1]
    if has_markup := MARKUP.search(text):
        text = text_of(without_layout(tokenise(text)))
    if framed := _FRAMED_HEADING.fullmatch(text):
        text = framed[1]
    line = Line(number, re.sub("  +", " ", text) if "  " in text else text)
    if "#" in text or "//" in text or "%" in text:
        notes.take_comment(line, job)
    prefixes.take_bullets(line)
    try:
        if has_markup:
            line.steps = text_of(without_markup(tokenise(line.steps)))
        elif not _PAIRED_BRACKETS.fullmatch(line.steps):
            nest(tokenise(line.steps))  # which says what is wrong
    except BracketError as error:
        if re.search(rf"\d|{ARROW}", line.steps):
            raise ReadError(f"Line {number}: {error}. {EXAMPLE}") from None
    if not _SETTING.fullmatch(line.steps[:_LONGEST_ASIDE]):
        prefixes.take_labels(line, job)
    if not _TITLE.fullmatch(line.steps[:_LONGEST_ASIDE]):
        notes.take_closing(line, job)
    return line


def _note_prefixes(line: Line, page: Page) -> None:
    for prefix in line.prefixes:
        if not line.heading or prefixes.SHORT_LABEL.fullmatch(prefix):
            page.prefixes.setdefault(prefix, line.number)
            if numbered := re.match(r"([^\W\d]+ )\d", prefix):  # `B 1:` could be a step
                page.prefixes.setdefault(numbered[1], line.number)
        elif not line.steps and not prefix.rstrip().endswith((":", "=")):  # and so could `Game 3`
            page.prefixes.setdefault(prefix.split()[0] + " ", line.number)


def _is_set_aside(line: Line, page: Page, job: Job) -> bool:
    """Whether the whole line is a title, a statement of γ or a total. If so it is left out."""
    text = line.steps
    if len(text) > _LONGEST_ASIDE:
        return False
    if is_setting := bool(_SETTING.fullmatch(text)):
        note_gamma(text, job)
    if is_setting or _SUM.fullmatch(text):
        page.settings[line.number] = text
    elif not page.lines and not line.heading and _TITLE.fullmatch(text):
        page.prefixes.setdefault(text.split()[0] + " ", line.number)
    else:
        return False
    if line.repeats or line.is_cut_off:
        job.doubt(
            f"Line {line.number}: {quote(text)} is left out, with its note. If that is about an "
            "episode, put it after the episode's last step."
        )
    job.leave_out(line.number, text, could_be_steps=not is_setting)
    return True


def _apply_to_lines_below(bare: list[tuple[Line, int]], page: Page, job: Job) -> None:
    """Headings and counts on lines of their own, each with the index of the next line of steps.

    A count repeats the one episode under it, or else tells how many follow.
    """
    ends = [*(start for _, start in bare[1:]), len(page.lines)]
    for (line, start), end in zip(bare, ends, strict=False):
        under, words = page.lines[start:end], quote(line.prefixes[-1] if line.prefixes else "")
        if not under and line.heading.lower().startswith("ep"):
            job.leave_out(line.number, line.heading, could_be_steps=True)
        elif line.heading and (not under or _is_a_late_first_heading(line, page, start)):
            job.doubt(
                f"Line {line.number}: {words} is read as a heading. If it is a step, write it "
                "with a comma, as in Game, 3."
            )
        if len(under) == 1:
            under[0].repeats = under[0].repeats or line.repeats
            under[0].is_cut_off |= line.is_cut_off
        elif line.repeats not in (0, len(under)) and (start or len(bare) > 1):
            job.doubt(
                f"Line {line.number}: the count in {words} does not match the lines under it, and "
                "is not used. Put a count after its episode, as in A, 1, B, 2 (x3)."
            )
        elif under and line.is_cut_off:
            under[-1].is_cut_off = True


def _is_a_late_first_heading(line: Line, page: Page, start: int) -> bool:
    """Whether a line like `Game 2` or `Episode 2-3` comes after steps that have no heading."""
    is_plain_episode = line.heading.lower().startswith("ep") and not line.repeats
    if line.section != 1 or is_plain_episode or not line.prefixes[-1][-1].isdigit():
        return False
    return any(above.last[-1].isdigit() for above in page.lines[:start])


def _find_loose(page: Page, job: Job) -> None:
    """Note lines such as `Page 2` or `alpha: 0.1`, among longer ones that never have their word."""
    bare = (line for line in page.lines if not (line.prefixes or line.repeats))
    alike = {line.number: m for line in bare if (m := _WORD_AND_NUMBER.fullmatch(line.steps))}
    others = [line.steps for line in page.lines if alike and line.number not in alike]
    if any(len(tokenise(steps[:_LONGEST_ASIDE])) > 3 for steps in others):
        known = set(re.findall(r"[^\W\d_]+", " ".join(others)))
        page.loose = {number: found[0] for number, found in alike.items() if found[1] not in known}
    if job.options.totals == "rows":
        page.lines = [line for line in page.lines if line.number not in page.loose]
        for number, text in page.loose.items():
            job.leave_out_as_told(number, text)
