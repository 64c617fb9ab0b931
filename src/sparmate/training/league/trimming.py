"""Cutting from a league's scripts each gene, condition and reaction whose absence changes none of their games."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sparmate.games.protocol import Result
from sparmate.scripts.genes import Script, genes_of, opening_of, reactions_of
from sparmate.scripts.tidying import cuts_of, finished, is_answer
from sparmate.training.league.members import Member, Witness
from sparmate.training.matches.arena import Arena
from sparmate.training.search.racing import Batches, run_batches


def trim(arena: Arena, members: Sequence[Member]) -> None:
    """Shortens the members' scripts, the first ones first, as far as the arena's matches reach."""
    for member in members:
        kept = [one for n, one in enumerate(reactions_of(member.script)) if _may_fire(member, n)]
        silent = len(kept) < len(reactions_of(member.script))
        if silent and member.witnesses:
            member.rival = replace(member.rival, side=(*opening_of(member.script), *kept))
    waiting = list(members)
    while waiting and (count := arena.left // (4 * len(genes_of(waiting[0].script)) + 1)):
        run_batches(arena, map(_trimming, waiting[:count]))
        del waiting[:count]


def _may_fire(member: Member, index: int) -> bool:
    return index in member.witnesses or is_answer(member.rules, reactions_of(member.script)[index])


def _trimming(member: Member) -> Batches:
    """Tries all cuts at once, on the member's longest games and those in which its reactions fired."""
    games = list({id(game.match): game for sort in member.witnesses.values() for game in sort}.values())
    telling = games and all(game.result.cycles or any(game.result.a.points) for game in games)
    cuts = list(_cuts(member)) if telling else []
    while cuts:
        for game in games:
            results = yield [game.replayed_by(cut) for cut in cuts]
            cuts = [cut for cut, result in zip(cuts, results, strict=True) if _same(result, game)]
            if not cuts:
                break
        else:
            member.rival = replace(member.rival, side=cuts[0])
            idle = {line for cut in cuts[1:] for line in cuts[0] if line not in cut}
            cuts = [cut for cut in _cuts(member) if idle - set(cut)]  # two genes may stand in for each other
    yield []


def _cuts(member: Member) -> Iterator[Script]:
    """Those that leave the script whole: it still attacks, and still has its answers."""
    sees = any(is_answer(member.rules, one) for one in reactions_of(member.script))
    for cut in cuts_of(member.rules, member.script, range(len(reactions_of(member.script)))):
        if finished(member.rules, cut, sees=sees) == cut:
            yield cut


def _same(result: Result, game: Witness) -> bool:
    def course(one: Result) -> tuple[object, ...]:
        return one.winner, one.cycles, one.a.points, one.b.points, one.a.made, one.b.made

    return course(result) == course(game.result)
