"""The script that `look` is running, as JSON. It is stored whole, so that a saved game goes on after a patch."""

from sparmate.adapt.core.host import Json, fail, make_list, make_null, make_number, make_text
from sparmate.adapt.core.lines import ConditionData, GeneData, ItemData, ReactionData
from sparmate.adapt.core.profiles import RunningScript
from sparmate.adapt.core.runner_rules import RunnerRules
from sparmate.adapt.core.runner_saved import RUNNER_PLACE, read_runner, save_runner, saved_number, saved_row
from sparmate.adapt.core.values import is_null, read_items, read_number, read_text

LARGEST_SETTING = 1e18  # a gene's number has at most 18 digits


def write_run(run: RunningScript) -> Json:
    reactions: list[Json] = []
    for reaction in run.reactions:
        conditions: list[Json] = []
        for test in reaction.conditions:
            sides = [make_text(test.name), make_text(test.operator), make_number(test.number)]
            sides.append(make_number(test.factor))
            sides.append(make_text(test.other))
            conditions.append(make_list(sides))
        reactions.append(
            make_list([make_text(reaction.text), make_list(conditions), write_genes(reaction.genes)])
        )
    return make_list([save_runner(run.runner), write_genes(run.runner.genes), make_list(reactions)])


def write_genes(genes: list[GeneData]) -> Json:
    """Each is its text and its verb, and then the name and the number of each item."""
    rows: list[Json] = []
    for gene in genes:
        parts = [make_text(gene.text), make_text(gene.verb)]
        for item in gene.items:
            parts.append(make_text(item.name))
            parts.append(make_number(item.number) if item.numbered else make_null())
        rows.append(make_list(parts))
    return make_list(rows)


def read_run(data: Json, rules: RunnerRules) -> RunningScript:
    parts = saved_row(data, 3)
    reactions: list[ReactionData] = []
    for saved in read_items(parts[2], RUNNER_PLACE):
        row = saved_row(saved, 3)
        conditions: list[ConditionData] = []
        for condition in read_items(row[1], RUNNER_PLACE):
            conditions.append(read_condition(saved_row(condition, 5)))
        reactions.append(ReactionData(conditions, read_genes(row[2], rules), read_text(row[0], RUNNER_PLACE)))
    runner = read_runner(parts[0], rules, read_genes(parts[1], rules))
    if len(runner.fired) != len(reactions):
        fail(RUNNER_PLACE + ": it was playing other reactions than these")
    return RunningScript(runner, reactions)


def read_condition(row: list[Json]) -> ConditionData:
    name = read_text(row[0], RUNNER_PLACE)
    operator = read_text(row[1], RUNNER_PLACE)
    return ConditionData(
        name, operator, saved_number(row[2]), saved_number(row[3]), read_text(row[4], RUNNER_PLACE)
    )


def read_genes(data: Json, rules: RunnerRules) -> list[GeneData]:
    genes: list[GeneData] = []
    for saved in read_items(data, RUNNER_PLACE):
        parts = read_items(saved, RUNNER_PLACE)
        if len(parts) < 2 or len(parts) % 2 == 1:
            fail(RUNNER_PLACE + ": a gene is cut short")
        items: list[ItemData] = []
        for index in range(1, len(parts) // 2):
            item = ItemData(read_text(parts[2 * index], RUNNER_PLACE), 0.0, not is_null(parts[2 * index + 1]))
            if item.numbered:
                item.number = read_number(
                    parts[2 * index + 1], -LARGEST_SETTING, LARGEST_SETTING, RUNNER_PLACE
                )
            items.append(item)
        verb = read_text(parts[1], RUNNER_PLACE)
        if rules.armies and len(items) == 0 and (verb == "build" or verb == "research"):
            fail(RUNNER_PLACE + ": a gene is cut short")
        genes.append(GeneData(verb, items, read_text(parts[0], RUNNER_PLACE)))
    return genes
