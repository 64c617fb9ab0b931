import inspect
import pkgutil
import re
import subprocess
import sys

import pytest
from manual import DOCS, Page

import sparmate
from sparmate.cli import commands


def test_every_public_name_loads():
    names = {}
    exec("from sparmate import *", names)
    assert set(names) - {"__builtins__"} == set(sparmate.__all__) <= set(dir(sparmate))
    assert not [name for name in sparmate.__all__ if inspect.ismodule(names[name])]
    assert not hasattr(sparmate, "no_such_name")


def test_every_command_is_a_typed_function():
    for name in {module.name for module in pkgutil.iter_modules(commands.__path__)} - {"strike"}:
        function = getattr(sparmate, name)
        assert inspect.isfunction(function), name
        assert set(function.__annotations__) == {*inspect.signature(function).parameters, "return"}, name


def test_no_other_name_is_also_a_package():
    packages = {module.name for module in pkgutil.iter_modules(sparmate.__path__)}
    assert packages & set(sparmate.__all__) == set(sparmate._ALSO_PACKAGES)


@pytest.mark.parametrize(
    "start",
    ["import sparmate.studio.server, sparmate.export.bundle", "from sparmate import export, studio"],
)
def test_functions_and_packages_of_one_name_both_work_in_any_order(start):
    program = f"""{start}
import inspect, sparmate
import sparmate.export.wargus as late
from sparmate.studio import server
assert inspect.isfunction(sparmate.export) and inspect.isfunction(sparmate.studio)
assert sparmate.studio.server.serve_studio is server.serve_studio is sparmate.studio
assert sparmate.export.wargus is late
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_an_unknown_paper_is_refused():
    with pytest.raises(sparmate.InputError, match=r"unknown paper.*akads"):
        sparmate.paper("akad")


def test_the_page_shows_every_name_and_its_example_runs():
    shown = re.findall(r"`(?:sparmate\.)?(\w+)", (DOCS / "python.md").read_text(encoding="utf-8"))
    assert set(sparmate.__all__) <= set(shown)
    assert len(Page("python.md").run_python()["played"].games) == 4
