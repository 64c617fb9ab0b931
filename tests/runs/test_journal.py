from contextlib import closing

import pytest

from sparmate.base.errors import InputError, SparmateError
from sparmate.runs.executors import Threads
from sparmate.runs.journal import Journal, JournalBusy, scratch_journal
from sparmate.runs.seeds import seeds_at


def test_seeds_follow_from_their_place():
    assert seeds_at(1, "spar", 2, count=9)[:3] == seeds_at(1, "spar", 2, count=3)
    places = [(0, "spar", 0), (1, "spar", 0), (0, "spar", 1), (0, "match", 0)]
    seeds = [seed for place in places for seed in seeds_at(*place, count=50)]
    assert len(set(seeds)) == 200 and min(seeds) >= 0 and max(seeds) < 2**31


def test_no_result_is_computed_twice(tmp_path):
    def square(calls, number):
        calls.append(number)
        return (number, number**2)

    calls = []
    for count in (2, 4):
        with closing(Journal(tmp_path / "j")) as journal:
            results = list(journal.map(Threads(2), square, calls, {str(n): n for n in range(count)}))
    assert results == [[0, 0], [1, 1], [2, 4], [3, 9]]
    assert sorted(calls) == [0, 1, 2, 3]


def test_a_second_command_is_shut_out(tmp_path):
    with closing(Journal(tmp_path / "j")), pytest.raises(JournalBusy):
        Journal(tmp_path / "j")


def test_a_full_disk_loses_only_the_last_entries(tmp_path):
    with closing(Journal(tmp_path / "j")) as journal:
        journal.add([("early", 1)])
        journal._db.execute("PRAGMA max_page_count = 8")
        with pytest.raises(SparmateError, match="full"):
            journal.add((str(n), "x" * 4000) for n in range(50))
    with closing(Journal(tmp_path / "j")) as journal:
        assert journal.get(["early", "0"]) == {"early": 1}


def test_a_damaged_journal_is_reported_and_left(tmp_path):
    (tmp_path / "j").write_text("not a journal" * 100)
    with pytest.raises(InputError, match="damaged"):
        Journal(tmp_path / "j")
    assert (tmp_path / "j").read_text() == "not a journal" * 100


def test_a_scratch_journal_lasts_until_its_job_succeeds(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARMATE_CACHE", str(tmp_path))
    with pytest.raises(KeyboardInterrupt), scratch_journal("job") as journal:
        journal.add([("done", True)])
        raise KeyboardInterrupt
    found = []
    for job in ("other job", "job", "job"):
        with scratch_journal(job) as journal:
            found.append(bool(journal.get(["done"])))
    assert found == [False, True, False]
