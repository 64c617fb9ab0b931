import shutil

import pytest
from export.drivers import LUAS, CSharpDriver, LuaDriver
from export.vectors import sample


@pytest.fixture(scope="session")
def mono(need):
    need(shutil.which("mcs") and shutil.which("mono"), "install mono and its compiler (Debian: mono-mcs)")


@pytest.fixture(scope="session")
def csharp(mono, tmp_path_factory):
    return CSharpDriver(tmp_path_factory.mktemp("csharp"), sample("default"))


@pytest.fixture(params=[*LUAS, "csharp"])
def port(request):
    return request.getfixturevalue("csharp") if request.param == "csharp" else LuaDriver(request.param)
