"""A whole text as a page. A line is a break, a heading, a remark, steps, or more of those above."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from mcfv.reading.formats.slides import decoration, remarks, wraps
from mcfv.reading.formats.slides.counts import UnclearCount
from mcfv.reading.formats.slides.decoration import Line
from mcfv.reading.formats.slides.page import Page, Run
from mcfv.reading.model import EXAMPLE, Job, ReadError
from mcfv.reading.text.tokens import BracketError
from mcfv.spelling import ARROW

_RULE = re.compile(r"```.*|[-=*_|:+ ]{3,}|\\(?:begin|end)\{.*")
_QUOTED = re.compile(r'"[^"]*,[^"]*"')


def read(text: str, job: Job) -> Page:
    reader, done = _Reader(Page(marks_ends=wraps.marks_ends(text)), job), 0
    parse = lru_cache(maxsize=2**12)(_parse)
    for number, source in enumerate(text.split("\n"), 1):
        done += len(source) + 1
        if number % 2000 == 0 or len(source) > 10_000:
            job.progress(0.4 * done / (len(text) + 1))
        if not source.strip(" \t,;") or _RULE.fullmatch(source.strip()):
            reader.take_break()
            continue
        try:
            line = parse(source)
        except BracketError as error:
            raise ReadError(f"Line {number}: {error}. {EXAMPLE}") from None
        except UnclearCount as error:
            raise error.on_line(number) from None
        reader.take(line, number, source)
    return reader.finish()


def _parse(source: str) -> Line:
    try:
        # A spreadsheet puts quotes around a cell that has commas.
        return decoration.parse(source[1:-1] if _QUOTED.fullmatch(source) else source)
    except BracketError:
        if re.search(rf"\d|{ARROW}", source):
            raise
        return Line([], notes=[source])


class _Count(NamedTuple):
    """A line such as `6 episodes:`, which has no steps of its own."""

    line: int
    source: str
    repeats: int
    first_run: int


@dataclass
class _Reader:
    page: Page
    job: Job
    heading: str = ""
    section: int = 0
    paragraph: int = 0
    above: wraps.Above | None = None
    """The line before, if it had steps."""
    bare_heading: tuple[int, Line] | None = None
    """The last heading, until it has steps."""
    counts: list[_Count] = field(default_factory=list)

    def take_break(self) -> None:
        self.paragraph, self.above = self.paragraph + 1, None

    def take(self, line: Line, number: int, source: str) -> None:
        page, job = self.page, self.job
        remarks.set_aside(line, number, page, job)
        if line.heading and (line.heading != self.heading or not line.tokens):
            remarks.check_has_steps(self.bare_heading, job)
            self.heading, self.section, page.has_headings = line.heading, self.section + 1, True
        if not line.tokens:
            self._take_label_alone(line, number, source)
        elif remarks.is_whole_line(line, number, page, job):
            self.above = None
        elif self.above and wraps.runs_on(self.above, line, source, page, job):
            wraps.join(page.runs[-1], line)
            self.above = self.above._replace(line=Line(line.tokens, self.above.line.prefixes))
        else:
            remarks.check_label(line, number, page)
            about = line.repeats, line.is_cut_off, bool(line.prefixes)
            page.runs.append(Run(number, line.tokens[:], self.section, self.paragraph, *about))
            self.above, self.bare_heading = wraps.Above(line, source), None

    def finish(self) -> Page:
        remarks.check_has_steps(self.bare_heading, self.job)
        self._apply_counts()
        for run in self.page.runs:
            wraps.trim(run)
            wraps.part_at_terminals(run)
        remarks.find_loose(self.page, self.job)
        return self.page

    def _take_label_alone(self, line: Line, number: int, source: str) -> None:
        if line.repeats:
            self.counts.append(_Count(number, source, line.repeats, len(self.page.runs)))
            self.above = None
        if line.heading:
            self.bare_heading = number, line

    def _apply_counts(self) -> None:
        """A count repeats the one episode under it, or else tells how many follow."""
        ends = [*(count.first_run for count in self.counts[1:]), len(self.page.runs)]
        for count, end in zip(self.counts, ends, strict=False):
            under = self.page.runs[count.first_run : end]
            is_title = len(self.counts) == 1 and count.first_run == 0
            if len(under) == 1 and not under[0].repeats:
                under[0].repeats = count.repeats
            elif len(under) != count.repeats and not is_title:
                raise UnclearCount(count.source).on_line(count.line)
