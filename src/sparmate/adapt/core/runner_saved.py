"""A runner in mid-game as JSON. It holds no genes: whoever reads it back gives the same tactics again."""

from sparmate.adapt.core.host import (
    Json,
    fail,
    json_get,
    make_flag,
    make_list,
    make_number,
    make_object,
    make_text,
)
from sparmate.adapt.core.lines import GeneData
from sparmate.adapt.core.muster import Muster, Troop
from sparmate.adapt.core.opening import Runner, Stage, new_runner
from sparmate.adapt.core.runner_rules import RunnerRules
from sparmate.adapt.core.values import (
    MAX_NUMBER,
    check_keys,
    make_numbers,
    read_flag,
    read_items,
    read_number,
    read_text,
    read_whole,
)
from sparmate.adapt.core.works import find_work

RUNNER_KEYS = [
    "stages",
    "next",
    "activated",
    "waiting",
    "phase",
    "look",
    "time",
    "reactions",
    "works",
    "force",
]
RUNNER_PLACE = "the saved runner"


def save_runner(runner: Runner) -> Json:
    """Its tables are lists of rows, which keeps a profile small."""
    stages: list[Json] = []
    for stage in runner.stages:
        stages.append(make_list([make_text(stage.state), make_number(float(stage.end))]))
    reactions: list[Json] = []
    for index in range(len(runner.fired)):
        until = runner.lasts_until[index] if index in runner.in_force else 0
        reactions.append(make_numbers([runner.fired[index], float(until)]))
    works = [make_number(runner.works.stalled_for)]
    for work in runner.works.ordered:
        verb = make_text(work.thing.verb)
        works.append(
            make_list(
                [verb, make_text(work.thing.name), make_number(work.wanted), make_number(work.progress)]
            )
        )
    values = [
        make_list(stages),
        make_text(runner.next_state),
        make_number(float(runner.activated)),
        make_flag(runner.waiting),
        make_number(float(runner.phase)),
        make_number(float(runner.look)),
        make_number(runner.time),
        make_list(reactions),
        make_list(works),
        save_muster(runner.muster),
    ]
    return make_object(RUNNER_KEYS, values)


def save_muster(muster: Muster) -> Json:
    troops: list[Json] = []
    for troop in muster.troops:
        name = make_text(troop.name)
        troops.append(
            make_list([name, make_number(troop.alive), make_number(troop.away), make_number(troop.guards)])
        )
    return make_list(
        [
            make_list(troops),
            make_number(muster.attacks),
            make_flag(muster.complete),
            make_number(muster.most),
            make_number(muster.stalled_for),
            make_number(float(muster.short_looks)),
        ]
    )


def saved_row(value: Json, length: int) -> list[Json]:
    row = read_items(value, RUNNER_PLACE)
    if len(row) != length:
        fail(f"{RUNNER_PLACE}: a row should have {length} values")
    return row


def saved_number(value: Json) -> float:
    return read_number(value, -4.0 * MAX_NUMBER, 4.0 * MAX_NUMBER, RUNNER_PLACE)  # progress adds up counts


def read_runner(data: Json, rules: RunnerRules, genes: list[GeneData]) -> Runner:
    """`genes` are all the tactics that it had been given, one after another."""
    check_keys(data, RUNNER_KEYS, RUNNER_PLACE)
    runner = new_runner(rules)
    runner.genes = list(genes)
    end = 0
    for saved in read_items(json_get(data, "stages"), RUNNER_PLACE):
        stage = saved_row(saved, 2)
        end = read_whole(stage[1], float(end), MAX_NUMBER, RUNNER_PLACE)
        runner.stages.append(Stage(read_text(stage[0], RUNNER_PLACE), end))
    if end != len(genes):
        fail(RUNNER_PLACE + ": it was playing other tactics than these")
    runner.next_state = read_text(json_get(data, "next"), RUNNER_PLACE)
    runner.activated = read_whole(json_get(data, "activated"), 0.0, float(end), RUNNER_PLACE)
    runner.waiting = read_flag(json_get(data, "waiting"), RUNNER_PLACE)
    if runner.waiting and (
        runner.activated == 0 or genes[runner.activated - 1].verb not in ["build", "attack"]
    ):
        fail(RUNNER_PLACE + ": it waits for a gene that is no building or attack")
    runner.phase = read_whole(json_get(data, "phase"), 0.0, MAX_NUMBER, RUNNER_PLACE)
    runner.look = read_whole(json_get(data, "look"), -1.0, MAX_NUMBER, RUNNER_PLACE)
    runner.time = read_number(json_get(data, "time"), 0.0, MAX_NUMBER, RUNNER_PLACE)
    read_saved_reactions(runner, json_get(data, "reactions"))
    read_saved_works(runner, json_get(data, "works"))
    runner.muster = read_saved_muster(json_get(data, "force"))
    return runner


def read_saved_reactions(runner: Runner, data: Json) -> None:
    for saved in read_items(data, RUNNER_PLACE):
        row = saved_row(saved, 2)
        until = read_whole(row[1], 0.0, MAX_NUMBER, RUNNER_PLACE)
        if until > 0:
            runner.in_force.append(len(runner.fired))
        runner.fired.append(saved_number(row[0]))
        runner.lasts_until.append(until)


def read_saved_works(runner: Runner, data: Json) -> None:
    rows = read_items(data, RUNNER_PLACE)
    for index in range(len(rows)):
        if index == 0:
            runner.works.stalled_for = saved_number(rows[0])
        else:
            row = saved_row(rows[index], 4)
            work = find_work(runner.works, read_text(row[0], RUNNER_PLACE), read_text(row[1], RUNNER_PLACE))
            work.wanted = saved_number(row[2])
            work.progress = saved_number(row[3])


def read_saved_muster(data: Json) -> Muster:
    row = saved_row(data, 6)
    troops: list[Troop] = []
    for saved in read_items(row[0], RUNNER_PLACE):
        troop = saved_row(saved, 4)
        name = read_text(troop[0], RUNNER_PLACE)
        troops.append(Troop(name, saved_number(troop[1]), saved_number(troop[2]), saved_number(troop[3])))
    return Muster(
        troops=troops,
        attacks=saved_number(row[1]),
        complete=read_flag(row[2], RUNNER_PLACE),
        most=saved_number(row[3]),
        stalled_for=saved_number(row[4]),
        short_looks=read_whole(row[5], 0.0, MAX_NUMBER, RUNNER_PLACE),
    )
