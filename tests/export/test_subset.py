"""The core keeps to the subset that the translator takes."""

from sparmate.export.translator.read import core_sources, read_core


def test_the_core_keeps_to_the_subset():
    assert {module.name for module in read_core().modules} | {"host"} == set(core_sources())
