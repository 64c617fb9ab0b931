"""Where a runner stands, and how its opening moves on."""

from dataclasses import dataclass

from sparmate.adapt.core.lines import GeneData
from sparmate.adapt.core.muster import Muster, new_muster, restart_muster
from sparmate.adapt.core.runner_rules import RunnerRules
from sparmate.adapt.core.works import Work, Works, find_work, is_finished, want_at_least, want_one_more


@dataclass
class Stage:
    """A state that the opening has entered."""

    state: str
    end: int  # the place after its tactic's last gene


@dataclass
class Runner:
    rules: RunnerRules
    genes: list[GeneData]  # the tactics given so far, one after another
    stages: list[Stage]
    next_state: str  # where the last tactic leads; "" if the opening ends with it
    activated: int  # how many of the genes have started
    waiting: bool  # for the last of them, or for the last attack when it repeats
    phase: int  # the phase that the game last named, by its place in the rules
    works: Works
    muster: Muster
    look: int  # the number of the last look, counted in periods; -1 before the first
    time: float  # of the last look
    due: bool  # whether the present call is a look
    in_force: list[int]  # the reactions that are
    lasts_until: list[int]  # for each reaction, the first look at which it is no longer in force
    fired: list[float]  # for each reaction, the time at which it first came true, or -1


def new_runner(rules: RunnerRules) -> Runner:
    genes: list[GeneData] = []
    stages: list[Stage] = []
    ordered: list[Work] = []
    in_force: list[int] = []
    lasts_until: list[int] = []
    fired: list[float] = []
    return Runner(
        rules=rules,
        genes=genes,
        stages=stages,
        next_state=rules.start,
        activated=0,
        waiting=False,
        phase=0,
        works=Works(rules, ordered, 0.0),
        muster=new_muster(),
        look=-1,
        time=0.0,
        due=False,
        in_force=in_force,
        lasts_until=lasts_until,
        fired=fired,
    )


def last_gene_of(genes: list[GeneData], end: int, verb: str) -> GeneData | None:
    for back in range(end):
        if genes[end - 1 - back].verb == verb:
            return genes[end - 1 - back]
    return None


def opening_is_over(runner: Runner) -> bool:
    return runner.activated == len(runner.genes) and runner.next_state == ""


def awaited_gene(runner: Runner) -> GeneData | None:
    return runner.genes[runner.activated - 1] if runner.waiting else None


def opening_force(runner: Runner) -> GeneData | None:
    """The attack that the opening waits for. After the last gene, the last attack repeats."""
    awaited = awaited_gene(runner)
    if awaited is not None:
        return awaited if awaited.verb == "attack" else None
    return last_gene_of(runner.genes, runner.activated, "attack") if opening_is_over(runner) else None


def stop_waiting(runner: Runner, verb: str) -> None:
    awaited = awaited_gene(runner)
    if awaited is not None and awaited.verb == verb:
        runner.waiting = False


def leaves_state(runner: Runner) -> bool:
    """Whether the gene that started last is the one that leads to the next state."""
    return runner.activated == len(runner.genes) and runner.next_state != ""


def start_next_gene(runner: Runner, seen: dict[str, float]) -> None:
    gene = runner.genes[runner.activated]
    runner.activated += 1
    runner.waiting = gene.verb == "build" or gene.verb == "attack"
    if gene.verb == "attack":
        restart_muster(runner.muster)
    elif gene.verb == "build" or gene.verb == "research":
        work = find_work(runner.works, gene.verb, gene.items[0].name)
        runner.works.stalled_for = 0.0
        if gene.verb == "build" and leaves_state(runner):
            want_at_least(runner.works, work, 1.0)  # a reaction or the map may have supplied it
        else:
            want_one_more(runner.works, work, seen)


def run_opening(runner: Runner, seen: dict[str, float]) -> bool:
    """Starts genes until one has to wait. Says whether the tactic has run out."""
    while True:
        awaited = awaited_gene(runner)
        if awaited is not None:
            if awaited.verb == "attack":
                return False
            if not is_finished(runner.works, find_work(runner.works, "build", awaited.items[0].name), seen):
                return False
            runner.waiting = False
        if runner.activated == len(runner.genes):
            return True
        start_next_gene(runner, seen)


def phase_place(rules: RunnerRules, state: str) -> int:
    for place in range(len(rules.phases)):
        if rules.phases[place] == state:
            return place
    return 0


def has_visited(runner: Runner, phase: int) -> bool:
    visited = False
    for stage in runner.stages:
        visited = visited or phase_place(runner.rules, stage.state) == phase
    return visited


def next_phase_is_due(runner: Runner) -> bool:
    """Whether the script's next phase lies on the way to the game's. A script has one tactic for each phase."""
    following = phase_place(runner.rules, runner.next_state)
    return (
        following <= runner.phase
        and not has_visited(runner, following)
        and not has_visited(runner, runner.phase)
    )


def settled_end(runner: Runner) -> int:
    """How many of the opening's genes count now. A phase that recurs has the settings that it had before."""
    if runner.rules.armies:
        return runner.activated
    end = 0
    for stage in runner.stages:
        place = phase_place(runner.rules, stage.state)
        if place == runner.phase:
            return stage.end
        if place < runner.phase:
            end = stage.end
    return end
