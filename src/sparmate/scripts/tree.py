"""The states of a tech tree. Each is a set of marks, held as the bits of a number.

Forty buildings that go up in any order make a million million states, so each is worked out when it is asked for.
"""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any, Generic, TypeVar

from sparmate.scripts.genes import Gene, Item
from sparmate.scripts.rules import Named

MAX_LISTED = 4096  # states; a tree with more has too many to list, or to number without gaps
_REMEMBERED = 4096  # states of such a tree

T = TypeVar("T")


class Tree:
    """`needs` is as in `Rules`. `always` holds the verbs that are legal in every state, with their names."""

    def __init__(
        self,
        needs: Mapping[str, Named],
        always: Named,
        start: Collection[str],
        marks: Collection[str],
        repeatable: Collection[str],
    ) -> None:
        needed = {need for table in needs.values() for wanted in table.values() for need in wanted} - set(
            start
        )
        marking = [("build", name) for name in needs["build"] if name in marks or name in needed]
        marking += [
            ("research", name) for name in needs["research"] if name in marks and name not in needs["build"]
        ]
        bits = {mark: 1 << index for index, mark in enumerate(marking)}
        self._always = always
        # For each verb and name, the marks that must be there, and the one that must not.
        self._terms = {
            word: {
                name: (
                    sum({bits["build", need] for need in wanted if need not in start}),
                    0 if name in repeatable else bits.get((word, name), 0),
                )
                for name, wanted in table.items()
            }
            for word, table in needs.items()
        }
        self._marks = [
            (Gene(word, (Item(name),)), bit, self._terms[word][name][0]) for (word, name), bit in bits.items()
        ]
        self._numbers = {mask: number for number, mask in enumerate(self._all_masks(), 1)}
        self.states = tuple(map(str, self._numbers.values())) or ("1",)

    def table(self, work_out: Callable[[int], T]) -> Mapping[str, T]:
        """One of the three methods below, by state."""
        if self._numbers:
            return {str(number): work_out(mask) for mask, number in self._numbers.items()}
        return _OnDemand(self, work_out)

    def options(self, mask: int) -> Named:
        legal = {
            word: tuple(
                [name for name, (need, bar) in terms.items() if mask & need == need and not mask & bar]
            )
            for word, terms in self._terms.items()
        }
        return {**self._always, **{word: names for word, names in legal.items() if names}}

    def exits(self, mask: int) -> Mapping[Gene, str]:
        return {gene: str(self._numbers.get(to, to + 1)) for gene, to in self._ways_on(mask)}

    def label(self, mask: int) -> str:
        return ", ".join(gene.items[0].name for gene, bit, _ in self._marks if mask & bit) or "start"

    def mask_of(self, state: str) -> int:
        """For a tree that is too large to list. Raises `KeyError` for what is no state."""
        if not (
            isinstance(state, str) and state.isascii() and state.isdigit() and len(state) <= len(self._marks)
        ):
            raise KeyError(state)
        mask = int(state) - 1
        whole = all(mask & need == need for _, bit, need in self._marks if mask & bit)
        if not whole or state[0] == "0" or mask.bit_length() > len(self._marks):
            raise KeyError(state)
        return mask

    def _ways_on(self, mask: int) -> list[tuple[Gene, int]]:
        return [
            (gene, mask | bit) for gene, bit, need in self._marks if not mask & bit and mask & need == need
        ]

    def _all_masks(self) -> list[int]:
        """None of them, if they are too many."""
        found, waiting = {0}, [0]
        while waiting:
            new = {to for _, to in self._ways_on(waiting.pop())} - found
            found |= new
            waiting += new
            if len(found) > MAX_LISTED:
                return []
        return sorted(found)


class _OnDemand(Mapping[str, T], Generic[T]):
    """It answers for every state, but lists only the first."""

    def __init__(self, tree: Tree, work_out: Callable[[int], T]) -> None:
        self._tree, self._work_out = tree, work_out
        self._find = lru_cache(_REMEMBERED)(lambda state: work_out(tree.mask_of(state)))

    def __getitem__(self, state: str) -> T:
        return self._find(state)

    def __iter__(self) -> Iterator[str]:
        return iter(self._tree.states)

    def __len__(self) -> int:
        return len(self._tree.states)

    def __reduce__(self) -> tuple[Any, ...]:
        return _OnDemand, (self._tree, self._work_out)
