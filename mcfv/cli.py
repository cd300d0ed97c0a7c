"""The `mcfv` command. Each subcommand imports what it needs, so that `--help` is instant."""

import argparse
import io
import json
import os
import re
import shlex
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING
from urllib.parse import SplitResult, urlsplit

if TYPE_CHECKING:
    from mcfv.episodes import Episodes

_QUIET_SECONDS = 0.5


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. The exit status is 1 for an answer not all right, and 2 for bad input."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # a local code page has no γ, and few state names
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _run(_parser().parse_args(argv))
    except KeyboardInterrupt:
        return 130


def _run(args: argparse.Namespace) -> int:
    from mcfv.episodes import EpisodeError

    status = 0
    try:
        status = args.command(args)
        sys.stdout.flush()
    except EpisodeError as error:
        print(f"mcfv: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting writes again
        if not isinstance(error, BrokenPipeError):  # which means that `head` has seen enough
            print(f"mcfv: {error}", file=sys.stderr)
            return 2
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="mcfv", description="First-visit Monte Carlo prediction. Alone, mcfv opens the app."
    )
    add = parser.add_argument
    add("--port", type=_port, help="default: 8501, or the next free one")
    add("--host", help="address to listen on; 0.0.0.0 shares the app (default: 127.0.0.1)")
    add("--public-url", type=_public_url, metavar="URL", help="the app's address behind a proxy")
    add("--no-browser", action="store_true", help="don't open a browser")
    add("--large", action="store_true", help="open your own browser in Present mode")
    parser.set_defaults(command=_serve)

    data = argparse.ArgumentParser(add_help=False)
    add = data.add_argument
    add("files", nargs="+", metavar="FILE", help="episodes; - is standard input")
    add("--gamma", type=float, metavar="G", help="from 0 to 1 (default: the file's own, or 0.99)")
    add("--visits", choices=["first", "every"], default="first", help="default: first")
    add = data.add_argument_group("reading options, for when the data leaves a choice").add_argument
    add("--state", action="append", metavar="COLUMN", help="repeat it for several columns")
    add("--reward", metavar="COLUMN")
    add("--episode", metavar="COLUMN")
    add("--fields", help="what a step's unnamed fields are, such as s,a,r; _ skips one")
    add("--split", help="where episodes end: file, line, wrapped, blank, chain, done, id or runs")
    add("--reward-on", choices=["leaving", "arrival"], help="when a state's reward is received")
    add("--run", metavar="COLUMN", help="the column that tells interleaved runs apart")
    add("--sheet", metavar="NAME", help="a workbook's sheet, or * for all")
    add("--order", choices=["rows", "steps"], help="keep the rows' order, or sort by step")
    add("--totals", choices=["none", "rows", "running"], help="which numbers are sums of rewards")
    add("--doubts", choices=["accept"], help="read doubtful places as they stand")
    add("--bins", type=int, metavar="N", help="put each numeric field of a state in N bins")
    add("--time-limit", type=int, metavar="STEPS", help="episodes of this length were cut off")

    commands = parser.add_subparsers(title="commands")
    estimate = commands.add_parser("estimate", parents=[data], help="print the state values")
    estimate.add_argument("--format", choices=["summary", "csv", "json"], default="summary")
    estimate.set_defaults(command=_estimate)
    check = commands.add_parser("check", parents=[data], help="check an answer; exit 0 if right")
    add = check.add_argument
    add("--answer", required=True, metavar="TEXT", help='such as "A=6.91, B=1.6"')
    add("--returns", type=int, metavar="N", help="the answer is episode N's returns")
    check.set_defaults(command=_check)
    return parser


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("give a whole number up to 65535")
    return int(text)


def _public_url(text: str) -> SplitResult:
    host, folder = r"[\w.-]+(:\d+)?", r"[\w~-][\w.~-]*"
    if not re.fullmatch(f"https?://{host}(/{folder})*/?", text, re.ASCII):
        raise argparse.ArgumentTypeError("give an address such as https://example.edu/mcfv")
    return urlsplit(text.rstrip("/"))


def _serve(args: argparse.Namespace) -> int:
    from mcfv.ui.plumbing.server import serve

    serve(args.host, args.port, args.public_url, open_browser=not args.no_browser, large=args.large)
    return 0


def _estimate(args: argparse.Namespace) -> int:
    from mcfv.estimation import estimate
    from mcfv.exercise import summary_line
    from mcfv.results.export import to_csv

    result = estimate(*_read(args), args.visits)
    if args.format == "csv":
        sys.stdout.buffer.write(to_csv(result.table().reset_index()))
    elif args.format == "json":
        print(json.dumps(result.values.to_dict()))
    else:
        print(summary_line(result))
    for note in result.notes():
        print(f"mcfv: {note}", file=sys.stderr)
    return 0


def _check(args: argparse.Namespace) -> int:
    from mcfv.practice import diagnose

    episodes, gamma = _read(args)
    task, episode = args.visits, 1
    if args.returns is not None:
        task, episode = "returns", args.returns
    with _progress("Checking") as progress:
        verdict = diagnose(episodes, gamma, args.answer, task, episode, progress=progress)
    print(verdict)
    return 0 if verdict.correct else 1


def _read(args: argparse.Namespace) -> "tuple[Episodes, float]":
    """The episodes and γ. Notices go to standard error."""
    from mcfv.episodes import EpisodeError, check_gamma
    from mcfv.estimation import DEFAULT_GAMMA
    from mcfv.reading import MAX_BYTES, Options, load, read_bytes

    gamma = None if args.gamma is None else check_gamma(args.gamma)
    files = [
        ("", sys.stdin.buffer.read(MAX_BYTES + 1)) if path == "-" else (path, read_bytes(path))
        for path in args.files
    ]
    try:
        options = Options.of({name: getattr(args, name) for name in asdict(Options())})
        with _progress("Reading") as progress:
            reading = load(files, options, progress)
    except EpisodeError as error:
        raise EpisodeError(_with_flags(str(error))) from None
    for notice in reading.notices:
        print(f"mcfv: {_with_flags(notice.with_option())}", file=sys.stderr)
    return reading.episodes, next(g for g in (gamma, reading.gamma, DEFAULT_GAMMA) if g is not None)


def _with_flags(message: str) -> str:
    """A reader's message, with `--split line` for `split="line"` and `--bins` for "option bins"."""
    from mcfv.reading import Options

    name = rf"\b(?:{'|'.join(asdict(Options()))})\b"
    quoted = r'"[^"]*"'
    setting = rf"(?P<option>{name})=(?P<value>{quoted}|\d+)"
    mention = rf"\boptions? {name}(?:(?:,| and) {name})*(?!=)|^{name}(?= must | names )"

    def flag(option: str) -> str:
        return "--" + option.replace("_", "-")

    def respell(found: re.Match[str]) -> str:
        if found["users_text"]:
            return found[0]
        if found["option"]:
            return flag(found["option"]) + " " + shlex.quote(found["value"].strip('"'))
        return re.sub(name, lambda option: flag(option[0]), found[0])

    return re.sub(f"(?P<users_text>{quoted})|{setting}|{mention}", respell, message)


@contextmanager
def _progress(job: str) -> Iterator[Callable[[float], None]]:
    """Shows the share done on a terminal, once the job has taken a while, and wipes it after."""
    show_at, line = time.monotonic() + _QUIET_SECONDS, ""

    def progress(done: float) -> None:
        nonlocal line
        new = f"{job}: {done:4.0%}"
        if new != line and time.monotonic() >= show_at and sys.stderr.isatty():
            line = new
            print(line, end="\r", file=sys.stderr)

    try:
        yield progress
    finally:
        if line:
            print(" " * len(line), end="\r", file=sys.stderr)
