"""What may follow a line's last step. Each rule gives the note there and where it starts, or None.

A note is only left out if it is of a known kind. Any other may be a count, so it is a doubt.
"""

import re

from mcfv.reading.formats.slides.counts import COUNT, repeats_in
from mcfv.reading.formats.slides.line import Line
from mcfv.reading.formats.slides.pieces import QUOTED, SIGNS_OF_STEPS, has_separators
from mcfv.reading.limits import LONGEST_REMARK
from mcfv.reading.model import Job
from mcfv.reading.text.words import GAMMA, HEADING, NUMBER_WORDS, TOTAL, note_gamma
from mcfv.spelling import either

Note = tuple[str, int]

_FILLER = r"the|a|an|episode|game|state|here|is|was|it|of|then|reached|reaches"
_END = r"termina\w*|t|end\w*|done|final|finish\w*|absorb\w*|goal|stop\w*|exit\w*|over|complete\w*"
_END += r"|wins?|won|los[est]s?|draw|success|fail\w*"
_CUT = r"cut|cutoff|truncat\w*|time ?(?:out|limit)|timed|incomplete|unfinished"
_CUT_OFF = re.compile(rf"(?i)(?:(?:{_FILLER}) )*(?:{_CUT})\b.*")
_MEASURE = rf"{TOTAL}[A-Za-z ]*|G_?\w?|(?i:length|steps)"
_KNOWN = (
    _CUT_OFF,
    re.compile(rf"(?i)(?:(?:{_FILLER}) )*(?:{_END})(?: (?:{_FILLER}|{_END}))*[.!]?"),  # it ended
    re.compile(rf"(?:{_MEASURE}) ?[:=]?[-+\d./*×·=≈ ]+"),  # G = 1 + 2 = 3
    re.compile(rf"\d+ (?:time ?)?steps?|{GAMMA}|{HEADING}"),
)
"""How the episode ended, and numbers about it that are no count of episodes."""
_ANY_NUMBER = re.compile(rf"(?i)\d|\b(?:{'|'.join(NUMBER_WORDS[1:])})\b|{COUNT.pattern}")

_COMMENT_MARK = either(
    r"(?:^|(?<= ))(?:#+|//)(?: |$)",
    r"^%(?: |$)|(?<= )% (?=\w\w)",  # as in LaTeX, but not in `5 %`
)
_COMMENT = re.compile(rf"{QUOTED}|(?P<mark>{_COMMENT_MARK})")
_AFTER_A_STEP = r"(?<=\d)|(?<=[^,;|\t>→]) "  # and not after a separator
_IN_BRACKETS = re.compile(rf"(?:{_AFTER_A_STEP})[(\[]([^()\[\]]+)[)\]]$")
_A_FIELD = re.compile(r"(?i)[-+\d. /]+$|r ?[:=]|rewards?\b|.*,")
"""What brackets hold in `(1)`, `(r=1)`, `(rewards: 1)` and `(A, 1)`."""
_NAME_AND_NUMBER = r"(?:[A-Za-z]+ )?\w+ ?[:=] ?[-+\d./]+"  # Total reward: 3
_WITH_A_MARK = re.compile(rf"(?:[,;|\t]|=>|->|→|(?<=\d)) ?({_NAME_AND_NUMBER})$")
_A_SUM = re.compile(r"(?<=\d) = [-+\d./]+$")
_AFTER_A_DASH = re.compile(r"(?<=\d) --? ([^\W\d][\w ]+)$")
_LIKE_A_STEP = re.compile(r"[xXnN] ?[:=]? ?\w+")
_LONGEST, _MOST_IN_A_ROW = 100, 4


def take_comment(line: Line, job: Job) -> None:
    """`#`, `//` and `%` begin a comment when they stand apart."""
    if not (mark := next((m for m in _COMMENT.finditer(line.steps) if m["mark"]), None)):
        return
    text, line.steps = line.steps, line.steps[: mark.start()].rstrip()
    words = text[mark.end() :][:LONGEST_REMARK]
    if line.steps and (_ANY_NUMBER.search(words) or _CUT_OFF.match(words)):
        understand(words, line, job)
    else:
        note_gamma(words, job)
        is_like_steps = bool(SIGNS_OF_STEPS.search(words, 1)) and not re.search(GAMMA, words)
        job.leave_out(line.number, text[mark.start() :], could_be_steps=is_like_steps)


def take_closing(line: Line, job: Job) -> None:
    for _ in range(_MOST_IN_A_ROW):
        if not (note := _in_brackets(line.steps) or _figure(line.steps) or _words(line.steps)):
            return
        words, start = note
        line.steps = line.steps[:start].rstrip()
        understand(words.strip(), line, job)


def understand(note: str, line: Line, job: Job) -> None:
    if (repeats := repeats_in(note)) and line.repeats in (0, repeats):
        line.repeats = repeats
    elif COUNT.search(note) or not is_known(note):
        line.unknown_note = note
    elif any(map(_CUT_OFF.match, _parts(note))):
        line.is_cut_off = True
    else:
        note_gamma(note, job)
        job.leave_out(line.number, f"({note})", could_be_steps=False)


def is_count_or_cut(note: str) -> bool:
    return bool(repeats_in(note) or any(map(_CUT_OFF.match, _parts(note))))


def is_known(note: str) -> bool:
    return all(any(kind.fullmatch(part) for kind in _KNOWN) for part in _parts(note[:_LONGEST]))


def _parts(note: str) -> list[str]:
    return re.split("[,;] ", note)


def _in_brackets(text: str) -> Note | None:
    """`(terminal)` or `(x3)`. Brackets may also hold a reward or a step, or end states' names."""
    if not text.endswith((")", "]")) or not (found := _at_the_end(_IN_BRACKETS, text)):
        return None
    note, before = found[1], text[: found.start()]
    if _A_FIELD.match(note) and not is_known(note):
        return None
    is_like_other_names = not before[-1].isdigit() and re.search(r"\w \([^\W\d]+\)", before)
    is_part_of_a_name = is_like_other_names and not (is_known(note) or COUNT.search(note))
    return None if is_part_of_a_name else (note, found.start())


def _figure(text: str) -> Note | None:
    """`Total: 3`, or `= 3` after a reward, unless steps are written with such marks too."""
    marks = text.count(":") + text.count("=") - text.count("=>")
    if marks != 1:
        return None
    if (found := _at_the_end(_A_SUM, text)) and has_separators(text):
        return f"G{found[0]}", found.start()
    found = _at_the_end(_WITH_A_MARK, text)
    follows_a_step = found and re.search(r"\D.*\d", text[: found.start()][-_LONGEST:])
    return (found[1], found.start()) if found and follows_a_step and is_known(found[1]) else None


def _words(text: str) -> Note | None:
    """`- terminal` after a reward, or a count such as `x3`, `× 3` or `seen twice`."""
    if text[-1:].isalpha() and (found := _at_the_end(_AFTER_A_DASH, text)):
        return found[1], found.start()
    if not COUNT.search(" ".join(text[-_LONGEST:].rsplit(" ", 2)[-2:])):
        return None
    for start in range(max(len(text) - _LONGEST, 1), len(text)):
        note, before = text[start:], text[:start].rstrip()
        if (text[start - 1] == " " or note[0] == "×") and repeats_in(note):
            if not _LIKE_A_STEP.fullmatch(note):
                return note, len(before.rstrip(",- "))
            return (note, start) if _can_precede_a_count(before) else None
    return None


def _can_precede_a_count(steps: str) -> bool:
    """`x3` and `x 3` may be a state or a step: after a separator, or where only spaces separate."""
    is_separated = steps.endswith((")", "]")) or has_separators(steps)
    return is_separated and not steps.endswith((*",;|\t>→", "\\to"))


def _at_the_end(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return pattern.search(text, max(len(text) - _LONGEST, 1))
