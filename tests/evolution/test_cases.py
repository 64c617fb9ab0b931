"""Case injection, and the stored case base."""

import json
from collections import Counter

import numpy as np
import pytest
from numpy.random import default_rng

from sparmate.base.errors import InputError
from sparmate.evolution import BitGenome, CaseBase, Injection, ListGenome, Search, Settings, run_search


class Line(ListGenome[int]):
    """Children are a step above their parents, and all random members are 0."""

    def create(self, rng):
        return 0

    def breed(self, parent, rng):
        return parent() + 1

    def difference(self, one, other):
        return abs(one - other)


class Letters:
    """A member means the set of letters whose bits are on."""

    domain = "letters"

    def __init__(self, alphabet):
        self.alphabet = alphabet

    def describe(self, member):
        return [letter for letter, bit in zip(self.alphabet, member, strict=True) if bit]

    def encode(self, meaning):
        if not set(meaning) & set(self.alphabet):
            raise InputError("it shares no letter")
        return [letter in meaning for letter in self.alphabet]


def after_first_population(injection, seed=0):
    """A population of 10, 20, ..., 100, in which the highest is the best."""
    settings = Settings(population=10, generations=9)
    search = Search(Line(), settings, default_rng(seed), start=range(10, 101, 10), injection=injection)
    search.tell(search.ask())
    return search


@pytest.mark.parametrize(("strategy", "chosen"), [("closest", [95, 107]), ("furthest", [107, 300])])
def test_chosen_cases_replace_the_worst(strategy, chosen):
    search = after_first_population(Injection([1, 95, 107, 300], strategy=strategy, share=0.2))
    assert search.ask() == chosen
    search.tell([-5, -6])
    assert sorted(search.population) == sorted([*range(30, 101, 10), *chosen])


@pytest.mark.parametrize(("strategy", "odds"), [("probabilistic-closest", [12, 6, 3]), ("random", [1, 1, 1])])
def test_chances_of_the_random_strategies(strategy, odds):
    injection = Injection([101, 107, 110], strategy=strategy)
    drawn = Counter(after_first_population(injection, seed).ask()[0] for seed in range(1500))
    shares = [drawn[case] / 1500 for case in injection.cases]
    assert shares == pytest.approx(np.array(odds) / sum(odds), abs=0.04)


def test_one_case_can_replace_the_whole_population_for_one_evaluation():
    search = after_first_population(Injection([7], share=1))
    search.tell(search.ask())
    assert (search.population, search.evaluations, search.best.member) == ([7] * 10, 11, 100)


@pytest.mark.parametrize(
    ("options", "generations"),
    [
        ({}, [0, 5, 10, 15]),
        ({"every": 12, "until": 1}, [0, 12, 24, 36]),
        ({"until": 0}, [0]),
        ({"share": 0}, []),
    ],
)
def test_when_cases_are_injected(options, generations):
    settings = Settings(population=25, generations=40)
    search, found = Search(Line(), settings, default_rng(0), injection=Injection([-99], **options)), []
    while not search.done:
        if (batch := search.ask()) == [-99]:
            found.append(len(search.history) - 1)
        search.tell(batch)
    assert found == generations


def test_inflation_keeps_a_costly_trait_and_fitness_stays_true():
    def fitness(batch):  # the first 8 bits cost a little each; the other 8 gain much
        return 100 - 0.2 * batch[:, :8].sum(axis=1) + 10.0 * batch[:, 8:].sum(axis=1)

    def best(inflation):
        injection = Injection([[1] * 8 + [0] * 2 + [1] * 6], inflation=inflation)
        settings = Settings(population=25, generations=150)
        return run_search(Search(BitGenome(16), settings, default_rng(0), injection=injection), fitness)

    assert (best(0).member.tolist(), best(0).fitness) == ([0] * 8 + [1] * 8, 180)
    assert (best(0.1).member.tolist(), best(0.1).fitness) == ([1] * 16, pytest.approx(178.4))


def test_cases_of_one_problem_solve_a_related_one_at_once(tmp_path):
    def solve(alphabet, **options):
        wanted = np.array([letter in "sparmte" for letter in alphabet])
        settings = Settings(population=25, evaluations=9000, target=26)
        search = Search(BitGenome(26), settings, default_rng(0), **options)
        return run_search(search, lambda batch: (batch == wanted).sum(axis=1))

    forward, base = "abcdefghijklmnopqrstuvwxyz", CaseBase("letters")
    cold = solve(forward, on_best=base.recorder(Letters(forward)))
    base.save(tmp_path / "cases.json")
    loaded = CaseBase.load(tmp_path / "cases.json")
    warm = solve(forward[::-1], injection=Injection(loaded.encode(Letters(forward[::-1])), share=0.5))
    assert list(loaded) == list(base)
    assert [case.fitness for case in base] == sorted({case.fitness for case in base})
    assert (cold.fitness, warm.fitness) == (26, 26)
    assert warm.evaluations < 40 < 150 < cold.evaluations


def test_a_meaning_is_stored_once_and_as_it_was():
    base, meaning = CaseBase("any"), {"Target": " Depot ", "rc": [1.5]}
    base.add(meaning, source="flown")
    base.add(dict(reversed(meaning.items())))
    meaning["rc"].append(2)
    (case,) = CaseBase.from_data(base.to_data())
    assert (case.meaning, case.source) == ({"Target": " Depot ", "rc": [1.5]}, "flown")
    with pytest.raises(InputError, match="plain JSON"):
        base.add([float("nan")])


def test_unrelated_cases_are_refused_with_the_reason():
    with pytest.raises(InputError, match='are for "strike", and mean nothing for "letters"'):
        CaseBase("strike").encode(Letters("ab"))
    base = CaseBase("letters")
    base.add(["x"])
    with pytest.raises(InputError, match=r"no case fits.*shares no letter"):
        base.encode(Letters("ab"))
    base.add(["b"])
    assert base.encode(Letters("ab")) == [[False, True]]


FIRST_FORMAT = {"format": "sparmate-cases", "version": 1, "domain": "d", "cases": [{"meaning": 5}]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "upgrade"),
        ({"format": "x"}, "no Sparmate cases"),
        ({"cases": [{}]}, r"\[0\].meaning"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, change, cause):
    assert [case.meaning for case in CaseBase.from_data(FIRST_FORMAT)] == [5]
    (tmp_path / "bad.json").write_text(json.dumps(FIRST_FORMAT | change))
    with pytest.raises(InputError, match=f"bad.json: .*{cause}"):
        CaseBase.load(tmp_path / "bad.json")
