"""From a file to values, against the standard library and the loop."""

import ast
import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import mcfv
from benchmarks.common import GAMMA, SHAPES, as_csv, best, make_episodes, report, same
from benchmarks.plain.loop import plain_loop, read_csv

# How to write the episodes, how one would read them, and the target.
FORMATS = {
    "CSV": (as_csv, read_csv, 5),
    "printed lists": (lambda e: repr(e).encode(), lambda file: ast.literal_eval(file.read()), 5),
    "JSON": (lambda e: json.dumps(e).encode(), json.load, 1),
}


def ours(path):
    return mcfv.estimate(mcfv.read(path), GAMMA).values


def theirs(path, read=FORMATS["printed lists"][1]):
    with open(path, newline="") as file:
        return plain_loop(read(file), GAMMA)


def peak_memory(function, path):
    """The most memory that a new process needs for the call, imports included (Linux)."""
    code = f"from benchmarks.files import *; {function}({str(path)!r}); "
    code += "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"
    return 1024 * int(subprocess.check_output([sys.executable, "-W", "ignore", "-c", code]))


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "episodes")
        for shape, size in SHAPES.items():
            for name, (write, read, target) in FORMATS.items():
                path.write_bytes(write(make_episodes(*size)))
                slow = name == "printed lists"
                our_time, values = best(partial(ours, path))
                their_time, expected = best(partial(theirs, path, read), 1 if slow else 3)
                assert same(values, expected)
                report(f"{name}, {shape}", our_time, their_time, target)
                if slow:
                    peaks = (peak_memory(function, path) for function in ("ours", "theirs"))
                    report(f"{name}, {shape}: peak memory", *peaks, 4, "MB")
