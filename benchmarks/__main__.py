"""Print each speed ratio beside its baseline: `python3 run.py bench [SECTION...]`."""

import sys

from benchmarks import browser, classroom, core, files, rest

SECTIONS = {
    "core": core.main,
    "files": files.main,
    "browser": browser.main,
    "class": classroom.lesson,
    "neighbour": classroom.neighbour,
    "memory": classroom.memory,
    "rest": rest.main,
}

if unknown := set(sys.argv[1:]) - set(SECTIONS):
    sys.exit(f"No section {', '.join(unknown)}. The sections are {', '.join(SECTIONS)}.")
for name in sys.argv[1:] or SECTIONS:
    print(f"\n{name}", flush=True)
    SECTIONS[name]()
