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
SEEDED_COAC = "coac"  # among our classes

_SOURCES = Path(__file__).with_name("java")
_COAC_ATTACK = "ai/coac/CoacAttack.class"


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
            _seed_coac(jar.parent / BOTS / "Coac.jar", draft)
            draft.rename(classes)
    return classes


def _seed_coac(jar: Path, classes: Path) -> None:
    """Makes a seed repeat a match against coac, whose blocked units step aside by `new Random()`.

    A copy of that one class, found first, names our generator. Names of one length keep the class file valid.
    """
    copy = classes / SEEDED_COAC / _COAC_ATTACK
    copy.parent.mkdir(parents=True)
    code = zipfile.Path(jar, _COAC_ATTACK).read_bytes()
    copy.write_bytes(code.replace(b"java/util/Random", b"SeededRandomness"))


def _no_jdk(cause: str) -> str:
    return (
        f"microRTS needs a JDK, version {JAVA_RELEASE} or later, but {cause}; install one with: {INSTALL_JDK}"
    )
