"""The bots that come with microRTS, and a user's own."""

import re
import zipfile
from pathlib import Path

from sparmate.base.errors import InputError, quote, suggest
from sparmate.games.external.microrts.install import BOTS

# Each one's class, and then the jars that it needs beside the engine's.
RIVALS = {
    "WorkerRush": ("ai.abstraction.WorkerRush",),
    "LightRush": ("ai.abstraction.LightRush",),
    "HeavyRush": ("ai.abstraction.HeavyRush",),
    "RangedRush": ("ai.abstraction.RangedRush",),
    "coac": ("ai.coac.CoacAI", "Coac.jar"),
    "mayari": ("mayariBot.mayari", "mayariBot.jar"),
}
SEARCH_BOTS = {
    "Tiamat": ("ai.competition.tiamat.Tiamat", "TiamatBot.jar"),
    "Izanagi": ("ai.competition.IzanagiBot.Izanagi", "Izanagi.jar"),
    "Droplet": ("GNS.Droplet", "Droplet.jar"),
    "MixedBot": ("ai.JZ.MixedBot", "MixedBot.jar", "TiamatBot.jar", "Izanagi.jar"),
    "GRojoA3N": ("ai.competition.GRojoA3N.GuidedRojoA3N", "GRojoA3N.jar"),
}
BUILT_IN = RIVALS | SEARCH_BOTS

_OWN_BOT = re.compile(r"(?P<jar>.+\.jar)(\s*:\s*(?P<kind>[\w.$/]*))?", re.IGNORECASE)


def jars_of(engine: Path, name: str) -> list[Path]:
    """Those that a bot needs beside the engine's."""
    if name in BUILT_IN:
        return [engine / BOTS / jar for jar in BUILT_IN[name][1:]]
    found = find_bot(engine, name)
    if found is None:
        raise InputError(f"microrts has no bot {quote(name)}; {suggest(name, BUILT_IN)}")
    return [found[0]]


def find_bot(engine: Path, text: str) -> tuple[Path, str] | None:
    """The jar and the class that `JAR:CLASS` names. A class may go without its package."""
    if (named := _OWN_BOT.fullmatch(text.strip())) is None:
        return None
    jar = Path(named["jar"]).expanduser()
    wanted = (named["kind"] or "").removesuffix(".class").replace("/", ".")
    classes = _classes_in(jar)
    if not wanted:
        raise InputError(f"name the bot's class too, as in {jar.name}:ai.mine.MyBot", jar)
    found = [wanted] if wanted in classes else [one for one in classes if one.endswith(f".{wanted}")]
    if len(found) != 1:
        raise InputError(
            f"this jar has no single class {quote(wanted)}; {suggest(wanted, found or classes)}", jar
        )
    if found[0] in _classes_in(engine / "microrts.jar"):
        raise InputError(
            f"microRTS has a {found[0]} of its own, which would play in its place; rename yours", jar
        )
    return jar.resolve(), found[0]


def _classes_in(jar: Path) -> list[str]:
    try:
        with zipfile.ZipFile(jar) as archive:
            files = archive.namelist()
    except OSError as error:
        raise InputError(f"cannot read this jar: {error.strerror}", jar) from None
    except zipfile.BadZipFile:
        raise InputError("this is not a jar; make one with: jar cf NAME.jar -C CLASSES .", jar) from None
    return [file.removesuffix(".class").replace("/", ".") for file in files if file.endswith(".class")]
