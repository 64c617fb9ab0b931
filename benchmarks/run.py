"""Runs the speed benchmarks, with the peers beside us, and writes their tables into docs/performance.md.

    pip install ".[bench]"
    python benchmarks/run.py [NAME ...]

Names limit it to those sections. The whole takes about a quarter of an hour, and needs the machine to itself.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "performance.md"
SECTIONS = {
    "skirmish_speed": "Skirmish",
    "environments": "Environments",
    "microrts": "microRTS",
    "boswars": "Bos Wars",
    "looks": "Looks",
    "search": "The search engine",
    "strike_router": "Strike's router",
    "strike_speed": "Strike's planner",
    "commands": "Commands",
    "coordinator": "Beside the matches",
    "kills": "Kills",
    "cluster": "A cluster",
    "runtime": "The run-time",
    "service": "The HTTP service",
    "studio": "The studio",
}
TAKE_AN_OPPONENT = ("runtime", "service")


def output_of(*arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.strip()


def section(name: str, scratch: Path) -> str:
    arguments = []
    if name in TAKE_AN_OPPONENT:
        output_of("-m", "sparmate", "train", "--out", scratch)  # a finished run returns at once
        arguments.append(scratch / "opponent.json")
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
    tables = output_of(HERE / f"{name}.py", *arguments)
    return f"## {SECTIONS[name]}\n\n`python benchmarks/{name}.py` ({machine})\n\n{tables}\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SECTIONS))
    names = parser.parse_args().names or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"unknown: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            print(f"== {name}", file=sys.stderr)
            fresh = section(name, Path(scratch))
            introduction, *parts = re.split(r"(?m)^(?=## )", PAGE.read_text(encoding="utf-8") + "\n")
            written = {part.partition("\n")[0][3:]: part for part in parts} | {SECTIONS[name]: fresh}
            body = "".join(written.get(title, "") for title in SECTIONS.values())
            PAGE.write_text((introduction + body).rstrip() + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
