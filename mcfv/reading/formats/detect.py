"""A file's content decides its format."""

import re

from mcfv.reading.formats import memory, slides
from mcfv.reading.formats.literals import steps as literals
from mcfv.reading.formats.tables import delimited, headers, packed, parquet, workbooks
from mcfv.reading.limits import BATCH, HEAD, LINE_START, LONGEST_REMARK
from mcfv.reading.model import Job, ReadError
from mcfv.reading.rows import Found
from mcfv.reading.text.words import role_of
from mcfv.spelling import ARROW, either, visible

_ZIP_HEADER = 300  # bytes, which hold the name of the first member
_FIRST_LINES, _LONGEST_LINE = 500, 50_000  # that decide the format
_NESTED = re.compile(
    either(
        r"\[\s{0,99}[(\[{]",  # [(
        r"\{\s{0,99}[\"']",  # {"state"
        r"\w\(\w+=[^\n=]{1,99}=",  # Step(s=0, r=
    )
)
_BULLET_OR_NOTE = r"[^,\]]*\] +\w[^\[]*$|[a-z ]+\]\s*$"  # the rest of `[1] A+1` or `[done]`
_OPENING = either(
    rf"\[(?!{_BULLET_OR_NOTE})",
    r"\{",
    r"\( *\( *\(",  # (((0, 1), 5)
    r"(?<!\d )\($",  # episode = (
)
_OPENS_A_LIST = re.compile(rf"^[^,(\[{{$\\]*+{_OPENING}")
"""A line whose first bracket comes before any comma, and is not just that of a step."""
_HAS_ARROW = re.compile(rf"{ARROW}|\\xrightarrow")
_REWARD_TABLE = re.compile(
    either(
        r"\s*(?i:rewards?) *[:=] *\{? *(?:\(.*\)|[^\[,:=]+)[:=]",  # rewards: A=
        r"\s*[rR]\(.*\) *=",  # R(A) =
    )
)
_TABULAR = re.compile(r"(?m)^[ \t]*\\begin\{tabular")
_TABLE_RULES = re.compile(
    either(r"\\\\", r"\\(?:hline|\w+rule|centering)", r"^\s*?\\(?:begin|end|caption|label)\b.*"),
    re.MULTILINE,
)
_STATES_ACROSS = re.compile(r"(?i)[| ]*states? *[,;|\t]")
_REWARDS_ACROSS = re.compile(r"(?i)[| ]*rewards? *[,;|\t][ ,;|\t]*[-+−.\d]")


def read(content: object, job: Job) -> dict[str, Found]:
    """What a file holds, by sheet. Other files than workbooks have one sheet with no name."""
    job.progress(0)
    if isinstance(content, str):
        return {"": _read_text(content.encode(errors="replace").decode("utf-8-sig"), job)}
    if not isinstance(content, bytes):
        rows = memory.read(content, job)
        has_rewards = job.options.reward or not rows.names or "r" in map(role_of, rows.names)
        return {"": rows if has_rewards else packed.unpack(rows, job)}
    if content.startswith(b"PK\3\4") and b".npy" in content[:_ZIP_HEADER]:
        return {"": memory.read_npz(content, job)}
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        if isinstance(sheets := workbooks.read(content, job), str):
            return {"": _read_text(sheets, job)}
        return {name: packed.unpack(rows, job) for name, rows in sheets.items()}
    if content.startswith(b"PAR1\x15"):
        return {"": packed.unpack(parquet.read(content, job), job)}
    return {"": _read_text(_decode(content), job)}


def _decode(data: bytes) -> str:
    from bs4 import UnicodeDammit

    # The library takes an empty result for a failure, so there is always a line end.
    return (
        UnicodeDammit(data or b"\n", user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    )


def _read_text(text: str, job: Job) -> Found:
    if "\0" in text:
        raise ReadError("This is not text, .xlsx, .npz or Parquet. Save it as CSV, in UTF-8.")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if _TABULAR.search(text, 0, LINE_START):
        text = _TABLE_RULES.sub("", text).replace("&", "|")
    lines = [visible(line[:_LONGEST_LINE]) for line in text[:BATCH].split("\n")[:_FIRST_LINES]]
    if _lists_rewards_apart(lines[:HEAD]):
        return slides.read(text, job)
    code = ["" if line.lstrip().startswith("#") else line[:LINE_START] for line in lines]
    nested = next((k for k, line in enumerate(code) if _NESTED.search(line)), len(code))
    # A table's cells may hold lists, but its header comes before them.
    if nested and (header := headers.find_in_text(lines[:HEAD], job.options)):
        index, separator = header
        is_over_lists = not code[index] and any(map(_OPENS_A_LIST.match, code[nested:][:1]))
        if index < nested and not (is_over_lists or lines[index].lstrip().startswith(("[", "{"))):
            return packed.unpack(delimited.read(visible(text), index, separator, job), job)
    has_lists = any(map(_OPENS_A_LIST.match, code)) and not any(map(_HAS_ARROW.search, code))
    if nested < len(code) or has_lists:
        return literals.read(text.encode(), job)
    return slides.read(text, job)


def _lists_rewards_apart(lines: list[str]) -> bool:
    """Whether rewards have lines of their own, which could be taken for a header or a literal."""
    states = sum(bool(_STATES_ACROSS.match(line)) for line in lines)
    rewards = sum(bool(_REWARDS_ACROSS.match(line)) for line in lines)
    has_a_table = any(_REWARD_TABLE.match(line[:LONGEST_REMARK]) for line in lines)
    return has_a_table or states == rewards > 0
