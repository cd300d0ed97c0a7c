"""A whole text as lines of steps: headings, comments and γ are set aside, and wraps are joined."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from mcfv.reading.formats.slides import decoration
from mcfv.reading.formats.slides.counts import UnclearCount
from mcfv.reading.formats.slides.decoration import Line
from mcfv.reading.model import Job, ReadError, quote
from mcfv.reading.text.tokens import MARKS, NAMES, WALLS, BracketError, Token, text_of
from mcfv.reading.text.words import GAMMA, TOTAL, note_gamma
from mcfv.spelling import ARROW, NUMBER

EXAMPLE = "An episode looks like A, 0, B, 1 or A+3 -> B-4."
COMMA = Token(",", ",")
_SEMICOLON = Token(";", ";")
JOINTS = (",", "arrow")

_RULE = re.compile(r"```.*|[-=*_|:+ ]{3,}|\\(?:begin|end)\{.*")
_WORD_LABEL = re.compile(r"[A-Za-z ]{3,}[:=] ?")
_WORD_AND_NUMBER = re.compile(rf"(?:[^\W\d_]{{3,}}|G)(?: | ?[:=] ?){NUMBER}")
_END_MARK = re.compile(r"(?mi)[>→,\d] {0,9}\b(?:end|termina\w+|T)[ .$}]*$")
_QUOTED = re.compile(r'"[^"]*,[^"]*"')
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


@dataclass(slots=True)
class Run:
    """The steps of one line, or of a line and those that it runs on to."""

    line: int
    tokens: list[Token]
    section: int
    """Changes at each heading."""
    paragraph: int
    repeats: int | None
    is_cut_off: bool
    has_prefix: bool


@dataclass
class Page:
    runs: list[Run] = field(default_factory=list)
    has_headings: bool = False
    has_word_labels: bool = False
    marks_ends: bool = False
    """Whether the last line and another end in a word such as `end`."""
    open_line: int = 0
    """The first line that may or may not run on to the next."""
    prefixes: dict[str, int] = field(default_factory=dict)
    """What was taken off the start of lines, and where, so that the states can be checked."""
    settings: dict[str, tuple[int, str]] = field(default_factory=dict)
    """By its mark, a line such as `γ = 0.9` or `Total: 3`. Steps must not look the same."""
    loose: dict[int, str] = field(default_factory=dict)
    """The lines that could as well be remarks as steps."""


def read(text: str, job: Job) -> Page:
    page, sources = Page(), text.split("\n")
    page.marks_ends = _marks_ends(text)
    parse = lru_cache(maxsize=2**12)(decoration.parse)
    heading, paragraph, section, done = "", 0, 0, 0
    above: tuple[str, Line] | None = None
    counts: list[tuple[int, str, int, int]] = []
    bare_heading: tuple[int, Line] | None = None
    for number, source in enumerate(sources, 1):
        done += len(source) + 1
        if number % 2000 == 0 or len(source) > 10_000:
            job.progress(0.4 * done / (len(text) + 1))
        if not source.strip(" \t,;") or _RULE.fullmatch(source.strip()):
            paragraph, above = paragraph + 1, None
            continue
        try:
            # A spreadsheet puts quotes around a cell that has commas.
            line = parse(source[1:-1] if _QUOTED.fullmatch(source) else source)
        except BracketError as error:
            if re.search(rf"\d|{ARROW}", source):
                raise ReadError(f"Line {number}: {error}. {EXAMPLE}") from None
            line = Line([], notes=[source])
        except UnclearCount as error:
            raise unclear_count(number, str(error)) from None
        if line.prefixes or line.notes:
            _set_aside(line, number, page, job)
        if line.heading and (line.heading != heading or not line.tokens):
            _check_has_steps(bare_heading, page, job)
            heading, section, page.has_headings = line.heading, section + 1, True
        if not line.tokens:
            if line.repeats:
                counts.append((number, source, line.repeats, len(page.runs)))
                above = None
            bare_heading = (number, line) if line.heading else bare_heading
        elif _is_not_steps(line, number, page, job):
            above = None
        elif above and _runs_on(above, source, line, page, job):
            _join(page.runs[-1], line)
            above = above[0], Line(line.tokens, above[1].prefixes)
        else:
            _check_label(line, number, page)
            about = line.repeats, line.is_cut_off, bool(line.prefixes)
            page.runs.append(Run(number, line.tokens[:], section, paragraph, *about))
            above, bare_heading = (source, line), None
    _check_has_steps(bare_heading, page, job)
    _apply_counts(counts, page)
    for run in page.runs:
        _trim(run)
        _part_at_terminals(run)
    page.loose = _loose_lines(page.runs)
    if job.options.totals == "rows":
        page.runs = [run for run in page.runs if run.line not in page.loose]
        for number, words in page.loose.items():
            job.leave_out(number, words, could_be_steps=False)
    return page


def _marks_ends(text: str) -> bool:
    others, _, last = text.rstrip().rpartition("\n")
    return bool(_END_MARK.search(last[-99:]) and _END_MARK.search(others))


def _set_aside(line: Line, number: int, page: Page, job: Job) -> None:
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


def _check_has_steps(heading: tuple[int, Line] | None, page: Page, job: Job) -> None:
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


def _is_not_steps(line: Line, number: int, page: Page, job: Job) -> bool:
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


def _check_label(line: Line, number: int, page: Page) -> None:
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


def _runs_on(above: tuple[str, Line], source: str, line: Line, page: Page, job: Job) -> bool:
    """Whether this line carries on the one above. Where that is open, the page says so."""
    (first_source, before), first = above, line.tokens[0].kind
    last = before.tokens[-1].kind
    if line.prefixes or before.repeats or before.is_cut_off:
        return False
    if first == "arrow":
        return before.tokens[0].kind != "arrow" or page.runs[-1].tokens[0].kind != "arrow"
    is_padded = len(before.tokens) > 1 and before.tokens[-2].kind == ","  # as spreadsheets do
    is_open = last in JOINTS and not is_padded
    lacks_end = page.marks_ends and last in ("number", "group") and not line.repeats
    if not (is_open or before.prefixes or lacks_end) or job.options.split == "line":
        return False
    if re.match(r"(?i)\s*(?:rewards?|actions?|r|a)\s*[:=]", source):
        return False
    is_indented = _indent(source) > _indent(first_source)
    if is_indented or (is_open and before.prefixes) or job.options.split == "wrapped":
        return True
    if last == "arrow" and line.tokens[-1].kind != "arrow":
        return True
    if last != line.tokens[-1].kind or not is_open:
        page.open_line = page.open_line or page.runs[-1].line
    return False


def _indent(source: str) -> int:
    return len(source) - len(source.lstrip())


def _join(run: Run, line: Line) -> None:
    first, *rest = line.tokens
    ends_open, starts_open = run.tokens[-1].kind in JOINTS, first.kind in JOINTS
    if ends_open and starts_open:
        run.tokens.pop()
    elif not (ends_open or starts_open) and any(t.kind in JOINTS for t in run.tokens[:50]):
        run.tokens.append(COMMA)
    run.tokens += [replace(first, gap=" "), *rest]
    run.repeats, run.is_cut_off = line.repeats, line.is_cut_off


def _apply_counts(counts: list[tuple[int, str, int, int]], page: Page) -> None:
    """A line such as `6 episodes:` repeats the one episode under it, or tells how many follow."""
    ends = [*(first for *_, first in counts[1:]), len(page.runs)]
    for (number, source, repeats, first), end in zip(counts, ends, strict=False):
        is_title = len(counts) == 1 and first == 0
        if end - first == 1 and not page.runs[first].repeats:
            page.runs[first].repeats = repeats
        elif end - first != repeats and not is_title:
            raise unclear_count(number, source)


def _trim(run: Run) -> None:
    """Take off what leads into nothing. A last arrow or `...` says that the episode was cut off."""
    tokens, end = run.tokens, len(run.tokens)
    while end > 1 and tokens[end - 1].kind in (",", ";", ".", "arrow", "dots", *WALLS):
        run.is_cut_off |= tokens[end - 1].kind in ("arrow", "dots")
        end -= 1
    start = 1 if tokens[0].kind == "arrow" and end > 1 else 0  # an arrow as a bullet
    # The arrow after a reward that is written on it is still needed.
    if end < len(tokens) and tokens[end].kind == "arrow" and not tokens[end].gap:
        end += 1
    if start or end < len(tokens):
        run.tokens = tokens[start:end]


def _part_at_terminals(run: Run) -> None:
    """A line that ends in `-> terminate` may hold other episodes that do, side by side."""
    tokens, end = run.tokens, run.tokens[-1].text
    if not end.lower().startswith("termina"):
        return
    run.tokens = tokens[:2]
    for arrow, name, token in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_after_an_end = arrow.kind == "arrow" and name.text == end
        if is_after_an_end and token.text in ("and", ",", *WALLS):
            run.tokens.append(_SEMICOLON)
        elif is_after_an_end and token.kind in NAMES:
            run.tokens += [_SEMICOLON, token]
        else:
            run.tokens.append(token)


def _loose_lines(runs: list[Run]) -> dict[int, str]:
    """Lines such as `Page 2` or `alpha: 0.1`, among longer lines that never have their word."""
    short = [run for run in runs if len(run.tokens) < 4 and not (run.has_prefix or run.repeats)]
    if not (short := [run for run in short if _WORD_AND_NUMBER.fullmatch(text_of(run.tokens))]):
        return {}
    known = {token.text for run in runs if len(run.tokens) > 3 for token in run.tokens}
    return {r.line: text_of(r.tokens) for r in short if known and r.tokens[0].text not in known}


def unclear_count(number: int, text: str) -> ReadError:
    return ReadError(
        f"Line {number}: it is not clear how many episodes {quote(text)} stands for. "
        "Put a count after the episode, as in A, 1, B, 2 (x3)."
    )
