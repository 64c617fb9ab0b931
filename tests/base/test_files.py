import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sparmate.base.errors import InputError, InputErrors
from sparmate.base.files import (
    check_stamp,
    check_writable,
    parse_json,
    read_text,
    replacing,
    stamp,
    write_file,
)
from sparmate.base.models import Model, parse_toml, validate


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "kept.txt"
    write_file(path, "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    check_writable(path)
    assert [(one.name, one.read_text()) for one in tmp_path.iterdir()] == [("kept.txt", "old")]


def test_a_folder_or_a_path_through_a_file_is_refused(tmp_path):
    write_file(tmp_path / "file", "")
    for path in (tmp_path, tmp_path / "file" / "under"):
        with pytest.raises(InputError):
            check_writable(path)


@pytest.mark.parametrize(("content", "words"), [(b"\x89PNG\x00", "UTF-8"), (b"x" * 11, "limit of 10")])
def test_unreadable_text_names_its_cause(tmp_path, content, words):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=words):
        read_text(tmp_path / "bad", 10)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a":\n[1,', "f:2: .* cut off"),
        ('{"a": 1, "a": 2}', "twice"),
        ("[" * 100_000, "nested"),
        ("9" * 5000, "huge"),
    ],
    ids=["cut", "twice", "deep", "huge"],
)
def test_bad_json(text, words):
    with pytest.raises(InputError, match=words):
        parse_json(text, "f")


def test_a_newer_file_asks_for_an_upgrade():
    assert check_stamp(stamp("style", 1), "style", 2)
    with pytest.raises(InputError, match="upgrade"):
        check_stamp(stamp("style", 3), "style", 2)
    with pytest.raises(InputError, match="no Sparmate opponent"):
        check_stamp(stamp("style", 1), "opponent", 1)


class Site(Model):
    name: str
    value: float


class Sites(Model):
    sites: list[Site]


def test_every_fault_names_line_key_and_cure():
    text = '[[sites]]\nNAME = "a"\nvalue = nan\n\n[[sites]]\nname = "b"\nvalu = 1\n'
    with pytest.raises(InputErrors) as caught:
        validate(Sites, parse_toml(text), "f", text)
    assert str(pickle.loads(pickle.dumps(caught.value))).splitlines() == [
        'f:7: sites[1].valu: unknown key; did you mean "value"?',
        "f:3: sites[0].value: should be a finite number, not nan",
        "f:5: sites[1].value: this is missing",
    ]


@given(st.text('[]{}"=.,\n ab1sitenam', max_size=40))
def test_any_toml_is_read_or_refused(text):
    try:
        assert isinstance(validate(Sites, parse_toml(text, "f"), "f", text), Sites)
    except InputError as fault:
        assert fault.place == "f"
