"""Everything else, on a small and a large input of a shape that no other section uses."""

import asyncio
import io
import json
import subprocess
import tempfile
import time
from pathlib import Path

import openpyxl
import pandas as pd

import mcfv
from benchmarks.common import MCFV, PROGRAMS, as_csv, best, make_episodes, serving
from benchmarks.visitor import Visitor
from mcfv.reading import load
from mcfv.results import export

INPUTS = {
    "200 steps": (3, 12, 6, 200),
    "1M steps": (5, 90, 60, 1_000_000),
    "1M, 100k states": (5, 90, 100_000, 1_000_000),
}
PAGES = {
    "Explore": ("", ""),
    "Explore, focused": ("", "&focus=1&log=1"),
    "Compare γ": ("compare", ""),
    "Compare methods": ("compare", "&view=methods"),
    "Practice": ("practice", ""),
}


def as_workbook(frame):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    sheet.append(list(frame))
    for row in frame.head(500_000).itertuples(index=False):  # more would unpack to over 100 MB
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def in_python(pairs):
    episodes = mcfv.Episodes.from_pairs(pairs)
    result = mcfv.estimate(episodes, 0.9)
    frame = pd.read_csv(io.BytesIO(as_csv(pairs)))
    arrows = [" -> ".join(f"s{s} {r:+}" for s, r in episode) for episode in pairs]
    latex = ["".join(rf"s{s} \xrightarrow{{{r}}} " for s, r in episode) for episode in pairs]
    files = {
        "CSV": as_csv(pairs),
        "Parquet": frame.to_parquet(),
        "xlsx (up to 500,000 rows)": as_workbook(frame),
        "JSON": json.dumps(pairs).encode(),
        "JSON Lines": frame.to_json(orient="records", lines=True).encode(),
        "arrows": "\n".join(arrows).encode(),
        "arrows after bullets": "\n".join(f"- {line}" for line in arrows).encode(),
        "arrows with counts": "\n".join(f"{line} (x1)" for line in arrows).encode(),
        "LaTeX": "\n".join(f"${line}T$" for line in latex).encode(),
    }
    jobs = {f"read {name}": lambda data=data: load([("", data)]) for name, data in files.items()}
    jobs |= {
        "diagnose a wrong answer": lambda: mcfv.diagnose(episodes, 0.9, {episodes.labels[1]: "77"}),
        "download values": lambda: export.to_csv(result.table().reset_index()),
        "download returns": lambda: export.to_csv(result.steps()),
        "download history": lambda: export.to_csv(result.history()),
        "download episodes": lambda: export.to_json(episodes),
    }
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "log.csv").write_bytes(files["CSV"])
        jobs["mcfv estimate"] = lambda: command("estimate", Path(folder, "log.csv"))
        return {name: best(job, 2)[0] for name, job in jobs.items()}


def command(*args):
    return subprocess.check_output([PROGRAMS / "mcfv", *args])


async def on_the_server(address, pairs):
    times, data = {}, as_csv(pairs)
    for name, (page, query) in PAGES.items():
        async with Visitor(address, f"source=upload&gamma=0.9{query}", page) as visitor:
            times[f"{name}: upload to page"] = await visitor.upload(data)
            times[f"{name}: new γ"] = await visitor.set_gamma(0.5)
    async with Visitor(address, "source=upload&gamma=0.9&episode=9&walk=0") as visitor:
        await visitor.upload(data)
        times["walk-through move"] = await visitor.click("Next")
    return times


async def measure():
    print(f"{'mcfv --help':36}{best(lambda: command('--help'))[0]:16.2f} s")
    start = time.perf_counter()
    with serving(MCFV) as (address, _):
        async with Visitor(address, ""):
            print(f"{'start to first page':36}{time.perf_counter() - start:16.2f} s")
        for name, page, query in (
            ("Compare bias, 5,000 runs", "compare", "world=loop&view=bias"),
            ("Compare bias, at the cap", "compare", "world=student&view=bias&repeats=20000"),
            ("blackjack heat map, 500,000", "", "world=blackjack&n=500000&map=1"),
            ("the largest simulation", "", "world=random-walk&n=540000"),
            ("a new problem", "practice", "level=3&problem=9"),
        ):
            async with Visitor(address, query, page) as visitor:
                print(f"{name:36}{visitor.first_run:16.2f} s")
        columns = {}
        for name, size in INPUTS.items():
            pairs = make_episodes(*size, seed=1)
            columns[name] = await on_the_server(address, pairs) | in_python(pairs)
    print(pd.DataFrame(columns).to_string(float_format="{:.3f} s".format, col_space=16))


def main():
    asyncio.run(measure())
