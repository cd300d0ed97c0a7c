"""Print each speed ratio beside its baseline: `python3 run.py bench [SECTION...]`."""

import sys
import time
import warnings

from benchmarks import browser, classroom, core, drag, features, files, hall, rest, weight

SECTIONS = {
    "core": core.main,
    "files": files.main,
    "browser": browser.main,
    "drag": drag.main,
    "weight": weight.main,
    "hall": hall.main,
    "class": classroom.lesson,
    "neighbour": classroom.neighbour,
    "memory": classroom.memory,
    "rest": rest.main,
    "features": features.main,
}

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"No section {', '.join(unknown)}. The sections are {', '.join(SECTIONS)}.")
warnings.simplefilter("ignore", UserWarning)  # the reader's notices
for name in sys.argv[1:] or SECTIONS:
    print(f"\n{name}", flush=True)
    start = time.monotonic()
    SECTIONS[name]()
    print(f"({time.monotonic() - start:.0f} s)")
