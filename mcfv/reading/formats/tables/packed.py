"""Tables whose rows are whole episodes, with a list or a sequence in a cell."""

import re

import numpy as np

from mcfv.reading.formats import slides
from mcfv.reading.formats.literals import steps as literals
from mcfv.reading.formats.slides.counts import repeats_in
from mcfv.reading.limits import FIRST_CELLS, SAMPLE
from mcfv.reading.model import Job, ReadError, quote
from mcfv.reading.rows import Found, Lists, Rows
from mcfv.reading.text.arrays import Text, matches, plain, strings, trim
from mcfv.reading.text.words import COUNT, TOTAL, role_of
from mcfv.spelling import ARROW, NUMBER, either

_SEVERAL_REWARDS = either(
    r"^\[.*\d.*[, ].*\d.*\]$",  # [1, 2]
    rf"^{NUMBER}(?:(?:, |; ?){NUMBER})+$",  # 1; 2
    r"\d,-\d|\d,\d\d?,\d",  # 1,-2 or 1,2,3, which are neither decimals nor thousands
    r"\d -?\d\d?(?: |$)",  # 1 2, but not 1 000
)
_LITERAL = r"^\[\s*[(\[{]"
_SEQUENCE = either(
    ARROW,
    "xrightarrow",
    rf"[\pL)][^,]*, ?{NUMBER}(?:,|\$?$)",  # A, 1
    r"[\pL)][^,]*\+\d",  # A+1
)
_NOT_A_COUNT = re.compile(
    rf"(?i){TOTAL}|^(|#|n[oº°r]\.?|id|g|index|run|trial|game|seed|length|steps)$"
)


def unpack(rows: Rows, job: Job) -> Found:
    """The steps in the cells, as if each row were a line of text. Other tables stay as they are."""
    if rows.is_hidden and not job.options.sheet:
        return rows
    names = [name.strip() for name in rows.names or ()]
    chosen = dict.fromkeys(job.options.state, "s")
    chosen |= {job.options.reward: "r"} if job.options.reward else {}
    roles = [chosen.get(name) or role_of(name) for name in names]
    if "r" in roles and _holds(rows.columns[roles.index("r")], _SEVERAL_REWARDS):
        return _parallel_lists(rows, roles, job)
    if "r" in roles and ("s" in roles or job.options.reward):
        return rows
    for k, column in enumerate(rows.columns[:FIRST_CELLS]):
        if _holds(column, _LITERAL) and len(names) < 4:
            return literals.read(_as_lines(rows, strings(column)).encode(), job)
        if _holds_episodes(column):
            return _sequences(rows, strings(trim(plain(column))), {k}, job)
    return rows


def _holds(column: Text, pattern: str) -> bool:
    return bool(matches(trim(plain(column[:SAMPLE])), pattern).any())


def _holds_episodes(column: Text) -> bool:
    is_episode = matches(plain(column[:SAMPLE]), _SEQUENCE)
    return bool(is_episode.any() and is_episode.mean() >= 0.5)


def _parallel_lists(rows: Rows, roles: list[str | None], job: Job) -> Found:
    """A list of states in one cell, and of their rewards in another."""
    lists = [
        k for k, column in enumerate(rows.columns) if matches(column, r"(?s)^\s*\[.*\]\s*$").all()
    ]
    if roles.index("r") in lists and _holds(rows.columns[roles.index("r")], ","):
        used = lists + [k for k, role in enumerate(roles) if role == "c"]
        cells = (
            [f'"{rows.headings[k]}": {cell}' for cell in strings(rows.columns[k])] for k in {*used}
        )
        objects = ["{" + ", ".join(row) + "}" for row in zip(*cells, strict=True)]
        return literals.read(_as_lines(rows, objects).encode(), job)
    paths = [k for k, column in enumerate(rows.columns) if _holds(column, ARROW)]
    if "s" not in roles and len(paths) != 1:
        return rows
    used = [roles.index("s") if "s" in roles else paths[0], roles.index("r")]
    pairs = zip(*(strings(trim(rows.columns[k])) for k in used), strict=True)
    texts = [f"states: {s} rewards: {r}" if re.search(r"\d", r) else "" for s, r in pairs]
    found = _sequences(rows, texts, set(used), job)
    for each in found if job.options.state or job.options.reward else ():
        each.names = [rows.headings[k] if roles[k] else "state" for k in used]
    return found


def _sequences(rows: Rows, texts: list[str], used: set[int], job: Job) -> list[Lists]:
    """Episodes as slides write them. Of the other columns, only ids and counts matter."""
    is_episode = np.array([bool(re.search(r"\w", text)) for text in texts])
    for k, name in enumerate(rows.names or ()):
        cells = trim(plain(rows.columns[k]))
        if k in used:
            continue
        if _holds_episodes(cells) and len(used) == 1:
            raise ReadError(f"{quote(name)} holds steps too. Keep the episodes in one column.")
        is_numbers = matches(cells, r"^\d+(?: ?[-–] ?\d+)?$")[is_episode].all()
        if re.search(COUNT, name) or any(map(repeats_in, strings(cells[:SAMPLE]))):
            form = "{} (repeated {})"
        elif is_numbers and role_of(name) == "e":
            form = "Episode {1}: {0}"
        elif not is_numbers or role_of(name) or _NOT_A_COUNT.search(name.strip()):
            continue
        else:
            raise ReadError(
                f"Beside the episodes is a column of whole numbers, {quote(name)}. If it says how "
                'often each happened, call it "count". If not, remove it.'
            )
        texts = list(map(form.format, texts, strings(cells)))
    texts = [text if keep else "" for text, keep in zip(texts, is_episode, strict=True)]
    found = slides.read(_as_lines(rows, texts), job)
    for lists in found:
        lists.marked_by, lists.open_line = lists.marked_by or "line", 0
    return found


def _as_lines(rows: Rows, texts: list[str]) -> str:
    """Each row's text, on the line that the row came from."""
    first = min(rows.line(0), 1)  # data in memory counts its rows from 0
    lines = [""] * (rows.line(len(rows) - 1) + 1)
    for index, title in enumerate(rows.titles):
        lines[index] = f"# {' '.join(title)}".replace("\n", " ").rstrip("# ")
    for row, text in enumerate(texts):
        lines[rows.line(row) - first] = text.replace("\n", " ")
    return "\n".join(lines)
