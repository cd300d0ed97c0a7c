"""Set up a private environment in .venv and use it. Needs only Python 3.11 or later.

python run.py [ARGS]        open the app; ARGS go to the mcfv command
python run.py test [ARGS]   run the tests; ARGS go to pytest
python run.py bench [ARGS]  run the benchmarks
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

# This comes first, and the file keeps to Python 3.6's syntax, so that old versions get this far.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("mcfv needs Python 3.11 or later.")

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
MODULES = {"test": "pytest", "bench": "benchmarks"}


def install(extra: str) -> None:
    """Install the project, unless that has been done since its settings last changed."""
    stamp, settings = PROGRAMS.parent / f"installed-{extra}", (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == settings:
        return
    print("Setting up .venv. This takes a minute or two, once.", file=sys.stderr, flush=True)
    if not PROGRAMS.exists():
        venv.create(PROGRAMS.parent, symlinks=os.name != "nt")
    if not any(PROGRAMS.glob("pip*")):
        subprocess.run([PYTHON, "-m", "ensurepip"], stdout=subprocess.DEVNULL, check=True)
    project = f".[{extra}]" if extra else "."
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-e", project], cwd=ROOT, check=True)
    stamp.write_bytes(settings)


def main(args: list[str]) -> int:
    if args and args[0] in MODULES:
        install(args[0])
        return subprocess.call([PYTHON, "-m", MODULES[args[0]], *args[1:]], cwd=ROOT)
    install("")
    command = [str(PROGRAMS / "mcfv"), *args]
    if os.name != "nt":
        os.execv(command[0], command)  # so that stopping this process stops the server
    return subprocess.call(command)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed: see the messages above.")
    except KeyboardInterrupt:
        sys.exit(130)
