"""What Windows and macOS need, by their documentation. Linux stands in for them."""

import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from sparmate.base import files
from sparmate.base.errors import SparmateError
from sparmate.games.external.boswars.game import prepare_home
from sparmate.games.external.gamefile import _program
from sparmate.games.external.process import apart
from sparmate.runs.journal import Journal


@pytest.mark.parametrize("held_for", [2, 99])
def test_a_file_that_a_scanner_holds_is_replaced_once_it_is_free(tmp_path, monkeypatch, held_for):
    def replace(source, target):
        if next(tries) < held_for:
            raise PermissionError(13, "Access is denied")
        return source.rename(target)

    tries, path = iter(range(99)), tmp_path / "file"
    path.write_text("old")
    monkeypatch.setattr(Path, "replace", replace)
    monkeypatch.setattr(files, "_MOVE_PAUSES", (0, 0, 0))
    if held_for == 2:
        files.write_file(path, "new")
    else:
        with pytest.raises(SparmateError, match="close any program"):
            files.write_file(path, "new")
    assert [one.read_text() for one in tmp_path.iterdir()] == ["new" if held_for == 2 else "old"]


def test_on_windows_an_engine_gets_a_process_group_of_its_own(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 512, raising=False)
    assert apart() == {"creationflags": 512}


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="`which` does this by itself, and asks Windows")
def test_on_windows_game_means_game_exe(tmp_path, monkeypatch):
    (tmp_path / "game.exe").touch(0o755)
    monkeypatch.setattr(shutil.sys, "platform", "win32")
    monkeypatch.setenv("PATHEXT", ".exe")
    assert _program("game", tmp_path) == str(tmp_path / "game.exe")


@pytest.mark.parametrize(
    ("system", "variable", "folder"), [("win32", "APPDATA", "boswars"), ("darwin", "HOME", "Library/boswars")]
)
def test_bos_wars_finds_its_menus(tmp_path, monkeypatch, system, variable, folder):
    monkeypatch.setattr(sys, "platform", system)
    home = prepare_home(tmp_path, "menus")[variable]
    assert Path(home, folder, "scripts", "guichan.lua").read_text() == "menus"


def test_a_journal_asks_the_drive_to_flush(tmp_path):
    with closing(Journal(tmp_path / "journal")) as journal:
        assert journal._db.execute("PRAGMA fullfsync").fetchone() == (1,)
