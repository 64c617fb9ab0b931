"""Games, scripts and edited rules for Skirmish's tests."""

import re

import pytest

from sparmate.games.skirmish.game import Skirmish, packaged
from sparmate.scripts.text import parse_script


@pytest.fixture(scope="session")
def game():
    return Skirmish()


@pytest.fixture(scope="session")
def script(game):
    """A built-in script by its name, or a script from genes with semicolons between them."""

    def read(text):
        return parse_script(game.info.scripts.get(text, text.replace(";", "\n")), game.info.rules)

    return read


@pytest.fixture(scope="session")
def edited():
    """The packaged rules with changes, such as `edited(soldier={"hp": 300})`."""

    def edit(**tables):
        text = packaged("rules.toml")
        for table, values in tables.items():
            found = re.search(rf"^\[(?:\w+\.)?{table}\].*\n((?:.+\n)*)", text, re.MULTILINE)
            kept = [line for line in found[1].splitlines() if line.partition(" ")[0] not in values]
            lines = [f"{key} = {value}" for key, value in values.items()] + kept
            text = text[: found.start(1)] + "\n".join(lines) + "\n" + text[found.end(1) :]
        return text

    return edit
