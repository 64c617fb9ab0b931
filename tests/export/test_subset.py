"""The core keeps to the subset that the translator takes."""

import pytest

from sparmate.base.errors import InputError
from sparmate.translator.read import core_sources, read_core, read_program


def test_the_core_keeps_to_the_subset():
    assert {module.name for module in read_core().modules} | {"host"} == set(core_sources())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("y = [v for v in xs]", "outside the core's subset"),
        ("y = xs[1:]", "outside"),
        ("y = xs[-1]", "outside"),
        ("y = x**2", "outside"),
        ("y = sum(xs)", "outside"),
        ("y = len(name)", "outside"),
        ("y, z = 1, 2", "outside"),
        ("y = f(x, xs=xs, name=name)", "outside"),
        ("y = f'{x}'", "`x` is float, where str is needed"),
        ("y = x % 2", "`x` is float, where int is needed"),
        ("y = 1 if xs else 2", "where bool is needed"),
        ("y = name < 'b'", "cannot be compared"),
        ("y = xs == xs", "cannot be compared"),
        ("y = []", "needs an annotation"),
        ("y: int | None = None", "the type `int | None`"),
        ("y = 0.1234567890123456", "15 digits"),
        ("y = 'é'", "ASCII"),
        ("xs += xs", "takes no list"),
        ("name = 1", "`1` is int, where str is needed"),
        ("for x in xs: break", "already a variable"),
        ("for y in name: break", "over a list or a range"),
        ("if x > 1: y = 1\n    x = y", "`y` may have no value here"),
        ("for y in xs: z = y\n    x = z", "`z` may have no value here"),
        ("return 1\n    x = 2", "can never run"),
    ],
)
def test_what_is_outside_the_subset_is_refused_with_its_line(line, cause):
    text = f"def f(x: float, xs: list[float], name: str) -> int:\n    {line}\n    return 0\n"
    with pytest.raises(InputError) as caught:
        read_program({"host": "", "mine": text})
    assert str(caught.value).startswith(f"mine.py:{2 + line.count(chr(10))}: ") and cause in str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import math", "outside"),
        ("from math import exp", "imports only"),
        ("TAKEN = 2", "another module has `TAKEN`"),
        ("def f(x) -> None: return", "annotate"),
        ("def f(x: int = 1) -> None: return", "no defaults"),
        ("def f(x: int) -> int: x = 1", "must end with a return"),
        ("class A: x: int", "@dataclass"),
    ],
)
def test_a_module_holds_only_constants_records_and_functions(text, cause):
    with pytest.raises(InputError, match=f"mine.py:1: .*{cause}"):
        read_program({"host": "", "first": "TAKEN = 1", "mine": text})
