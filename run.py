"""Set up a private environment in .venv, if need be, and run one of the project's tasks in it.

It needs only Python 3.10 or later. BJNB_VENV names another folder for the environment.
"""

import argparse
import contextlib
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = Path(os.environ.get("BJNB_VENV", ROOT / ".venv")).resolve()
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")

NBVAL = ["--nbval", "--nbval-current-env", "--nbval-cell-timeout=180"]

# For each task: what it does, the extra that it installs, and its commands.
TASKS = {
    "lab": ("open JupyterLab on the notebooks", "lab", [["-m", "jupyterlab", "notebooks"]]),
    "test": (
        "run the tests and doctests, and check every notebook's stored outputs",
        "test",
        [
            ["-m", "pytest"],
            ["-m", "pytest", *NBVAL, *map(str, sorted(ROOT.glob("notebooks/*.ipynb")))],
        ],
    ),
    "quick": ("the same without the notebooks", "test", [["-m", "pytest"]]),
    "lint": (
        "run ruff and mypy",
        "lint",
        [["-m", "ruff", "check"], ["-m", "ruff", "format", "--check"], ["-m", "mypy"]],
    ),
    "refresh": ("rebuild notebooks from their .py twins", "test", [["tools/refresh_notebooks.py"]]),
    "benchmark": ("measure speed and memory", "", [["benchmarks/measure.py"]]),
}


def call(arguments: list[str], **variables: str) -> None:
    """Run the environment's Python, and stop if it fails."""
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    environment = os.environ | {"PATH": path} | variables
    with subprocess.Popen([PYTHON, *arguments], cwd=ROOT, env=environment) as process:
        while process.returncode is None:
            with contextlib.suppress(KeyboardInterrupt):  # The child has had the Ctrl-C too.
                process.wait()
    if process.returncode:
        sys.exit(process.returncode)


def set_up(extra: str) -> None:
    """Make the environment and install the package, unless that is done for this pyproject.toml."""
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:12]
    done = ENVIRONMENT / f"installed-{extra}-{version}"
    if not done.exists():
        print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
        if not any(ENVIRONMENT.glob("installed-*")):
            venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        call(["-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else "."])
        done.touch()


def main() -> None:
    """Read the command line, and do as it says."""
    tasks = "\n".join(f"  {name:10} {about}" for name, (about, _, _) in TASKS.items())
    parser = argparse.ArgumentParser(
        description=f"{__doc__}\n{tasks}", formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("more", nargs=argparse.REMAINDER, help="passed on to the task's commands")
    arguments = parser.parse_args()
    _, extra, commands = TASKS[arguments.task]
    set_up(extra)
    stored_effort = {"BJNB_EFFORT": "1"} if arguments.task == "test" else {}
    for command in commands:
        call([*command, *arguments.more], **stored_effort)


if __name__ == "__main__":
    main()
