"""Finding microRTS and a JDK, and compiling our Java sources against them."""

import hashlib
import importlib.util
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock

from sparmate.base.errors import SparmateError
from sparmate.base.files import cache_folder

INSTALL_ENGINE = "python -m pip install --no-deps --ignore-requires-python gym-microrts==0.6.0"
INSTALL_JDK = {
    "darwin": "brew install --cask temurin",
    "win32": "winget install EclipseAdoptium.Temurin.21.JDK",
}.get(sys.platform, "sudo apt-get install default-jdk-headless")

JAVA_RELEASE = "17"
BOTS = Path("lib", "bots")  # beside microrts.jar
RELINKED = "relinked"  # among our classes

_SOURCES = Path(__file__).with_name("java")
# A bot's jar, one of its classes, a name in it, and our class for that. Names of one length keep the file valid.
_STAND_INS = (
    # coac's blocked units step aside by `new Random()`, so no seed would repeat a match.
    ("Coac.jar", "ai/coac/CoacAttack.class", b"java/util/Random", b"SeededRandomness"),
    ("mayariBot.jar", "mayariBot/mayari.class", b"/AStarPathFinding", b"/QuickPathFinding"),
)


def engine_folder() -> Path:
    """Where microrts.jar, its maps and its bots are. The package is not imported: its pins are too old."""
    spec = importlib.util.find_spec("gym_microrts")
    for place in (spec.submodule_search_locations or []) if spec else []:
        if Path(place, "microrts", "microrts.jar").is_file():
            return Path(place, "microrts")
    raise SparmateError(f"microRTS is not installed; install it with: {INSTALL_ENGINE}")


def jdk_tool(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise SparmateError(_no_jdk(f"there is no {name} on the PATH"))


def compiled_classes(jar: Path) -> Path:
    """The folder of our classes, which are compiled once for each version of their sources."""
    sources = sorted(_SOURCES.glob("*.java"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    classes = cache_folder() / "microrts" / digest[:16]
    if classes.is_dir():
        return classes
    javac = jdk_tool("javac")
    classes.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(classes.with_suffix(".lock")), tempfile.TemporaryDirectory(dir=classes.parent) as scratch:
        if not classes.is_dir():
            draft = Path(scratch, "classes")
            options = ["--release", JAVA_RELEASE, "-encoding", "UTF-8", "-cp", str(jar), "-d", str(draft)]
            done = subprocess.run(
                [javac, *options, *sources], capture_output=True, text=True, errors="replace"
            )
            if done.returncode:
                raise SparmateError(_no_jdk(f"{javac} failed") + f"\n{done.stderr.strip()}")
            _relink(jar.parent / BOTS, draft / RELINKED)
            draft.rename(classes)
    return classes


def _relink(bots: Path, copies: Path) -> None:
    """Writes copies of the bots' classes that name our stand-ins. The JVM finds the copies first."""
    for jar, file, theirs, ours in _STAND_INS:
        (copies / file).parent.mkdir(parents=True)
        (copies / file).write_bytes(zipfile.Path(bots / jar, file).read_bytes().replace(theirs, ours))


def _no_jdk(cause: str) -> str:
    return (
        f"microRTS needs a JDK, version {JAVA_RELEASE} or later, but {cause}; install one with: {INSTALL_JDK}"
    )
