"""The cache of compiled code, on a toy kernel that each run loads in a new process."""

import os
import shutil
import subprocess
import sys

import pytest

PROGRAM = "import logging; logging.basicConfig(level='INFO'); from toy.kernel.top import top; print(top(2))"
TOP = """from sparmate.base.jit import kernel
from toy.kernel.part import part

@kernel
def top(number):
    return part(number)
"""
PART = """from sparmate.base.jit import inner

@inner()
def part(number):
    return number * {}
"""


@pytest.fixture
def first(tmp_path):
    folder = tmp_path / "first/toy/kernel"
    folder.mkdir(parents=True)
    (folder / "top.py").write_text(TOP)
    (folder / "part.py").write_text(PART.format(3))
    return tmp_path / "first"


def run(folder, cache):
    """What the toy kernel gives, and the notes that it logs."""
    settings = os.environ | {"SPARMATE_CACHE": str(cache), "NUMBA_DISABLE_JIT": "0"}
    command = [sys.executable, "-B", "-c", PROGRAM]
    done = subprocess.run(command, cwd=folder, env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return int(done.stdout), done.stderr


def test_the_cache_goes_by_all_the_sources_and_not_by_their_place_or_time(first, tmp_path):
    value, notes = run(first, tmp_path / "cache")
    assert value == 6
    assert notes.count("Compiling the toy code") == 1
    assert "This happens once" in notes

    second = shutil.copytree(first, tmp_path / "second", copy_function=shutil.copy)
    assert run(second, tmp_path / "cache") == (6, "")

    (first / "toy/kernel/part.py").write_text(PART.format(5))
    assert run(first, tmp_path / "cache")[0] == 10


def test_loading_from_the_cache_imports_nothing_that_only_compiling_needs(first, tmp_path):
    (first / "toy/__init__.py").write_text(
        "import atexit, sys; atexit.register(lambda: print('numba.np.arraymath' in sys.modules, file=sys.stderr))"
    )
    assert [run(first, tmp_path / "cache")[1].split()[-1] for _ in range(2)] == ["True", "False"]


def test_without_a_writable_folder_it_compiles_and_says_so(first, tmp_path):
    (tmp_path / "file").touch()
    value, notes = run(first, tmp_path / "file/cache")
    assert value == 6
    assert "every time, until SPARMATE_CACHE" in notes
    assert not list(first.rglob("__pycache__"))
