from functools import cache

import pytest
from export.hosts import HOSTS, NEEDS, make_host


@pytest.fixture(scope="session")
def host_named(need, tmp_path_factory):
    @cache
    def make(name):
        need(*NEEDS.get(name, (True, "")))
        return make_host(name, tmp_path_factory.mktemp(name))

    return make


@pytest.fixture(params=HOSTS)
def host(request, host_named):
    return host_named(request.param)


@pytest.fixture
def mono(need):
    need(*NEEDS["csharp"])
