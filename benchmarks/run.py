"""Runs the speed benchmarks, with the peers beside us, and writes their tables into docs/performance.md.

    pip install ".[bench]"
    python benchmarks/run.py [NAME ...]

Names limit it to those sections. The whole takes about a quarter of an hour, and needs the machine to itself.
Sections that measure one thread's CPU time, apart from Skirmish's, run two at a time.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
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
    "coordinator": "Beside the matches",
    "commands": "Commands",
    "kills": "Kills",
    "cluster": "A cluster",
    "runtime": "The run-time",
    "service": "The HTTP service",
    "studio": "The studio",
}
IN_PAIRS = (
    "strike_speed",
    "search",
    "boswars",
    "microrts",
    "strike_router",
    "runtime",
    "looks",
)  # longest first
TAKE_THE_RUN = ("commands", "runtime", "service")  # the default `train`, which `coordinator` leaves behind


def output_of(*arguments: object) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.strip()


def section(name: str, trained: Path) -> str | None:
    """None if its benchmark fails, so that the others still run."""
    arguments = ["--out", trained] if name == "coordinator" else [trained] if name in TAKE_THE_RUN else []
    machine = f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, Python {platform.python_version()}"
    started = time.monotonic()
    try:
        if name in TAKE_THE_RUN and not (trained / "report.html").exists():
            output_of("-m", "sparmate", "train", "--out", trained)
        tables = output_of(HERE / f"{name}.py", *arguments)
    except subprocess.CalledProcessError:
        return None
    print(f"== {name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return f"## {SECTIONS[name]}\n\n`python benchmarks/{name}.py` ({machine})\n\n{tables}\n\n"


def sections(names: list[str], trained: Path) -> Iterator[tuple[str, str | None]]:
    yield from ((name, section(name, trained)) for name in SECTIONS if name in names and name not in IN_PAIRS)
    paired = [name for name in IN_PAIRS if name in names]
    with ThreadPoolExecutor(2) as pool:
        yield from zip(paired, pool.map(lambda name: section(name, trained), paired), strict=True)


def write(name: str, text: str) -> None:
    introduction, *parts = re.split(r"(?m)^(?=## )", PAGE.read_text(encoding="utf-8") + "\n")
    written = {part.partition("\n")[0][3:]: part for part in parts} | {SECTIONS[name]: text}
    body = "".join(written.get(title, "") for title in SECTIONS.values())
    PAGE.write_text((introduction + body).rstrip() + "\n", encoding="utf-8", newline="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SECTIONS))
    parser.add_argument(
        "--trained", type=Path, help="the folder of the default run, to keep it or use it again"
    )
    options, failed = parser.parse_args(), []
    if unknown := set(options.names) - set(SECTIONS):
        parser.error(f"unknown: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in sections(
            options.names or list(SECTIONS), options.trained or Path(scratch, "trained")
        ):
            if text:
                write(name, text)
            else:
                failed.append(name)
    if failed:
        raise SystemExit(f"These failed, and keep their old tables: {', '.join(failed)}")


if __name__ == "__main__":
    main()
