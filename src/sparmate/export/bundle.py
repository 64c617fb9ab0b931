"""What an export gives."""

from typing import NamedTuple


class Bundle(NamedTuple):
    files: dict[str, str]  # the text of each file, by its name within the output folder
    note: str  # for the user: how to install the files, and whether learning lasts between games
