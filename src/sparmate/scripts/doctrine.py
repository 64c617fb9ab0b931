"""The reactions that any commander tries first, in a game that shows both armies. Evolution keeps those that serve."""

from random import Random

from sparmate.scripts.armies import unit_needs
from sparmate.scripts.drawing import random_force, random_gene
from sparmate.scripts.genes import HOLD, Condition, Genes, Reaction, Script, genes_of, opening_of
from sparmate.scripts.rules import ATTACK, DEFEND, WORKERS, Rules
from sparmate.scripts.sightings import Sightings


def growth(rules: Rules, script: Script) -> Genes:
    """A script's most workers and its first research, which a reaction can order while an opening is held up."""
    genes = genes_of(script)
    research = list(dict.fromkeys(gene for gene in genes if gene.verb == "research"))[:2]
    return (*sorted(gene for gene in genes if gene.verb == WORKERS)[-1:], *research)


def doctrine(rules: Rules, script: Script, sightings: Sightings, rng: Random) -> list[Reaction]:
    """Arm when behind, and stop growing when far behind. Strike when ahead, keep off a strong base, and grow."""
    forces = [gene for gene in opening_of(script) if gene.verb == ATTACK]
    if not rules.armies or not forces:
        return []

    def more(name: str, other: str, low: float, high: float, sign: int = 1) -> Condition:
        margin = sign * sightings.small(name, rng) + 0.0
        return Condition(name, ">", margin, round(rng.uniform(low, high), 1), other)

    main = forces[-1].items[0].name
    first = rng.choice(rules.options[rules.start].get(DEFEND) or (main,))
    behind = more("their.army", "my.army", 0.8, 1.4, rng.choice((1, -1)))
    way = [gene.items[0].name for gene in opening_of(script) if gene.verb == "build"]
    ready = [Condition(f"my.{need}", ">=", 1.0) for need in way if need in unit_needs(rules, main)][-1:]
    fewer = min(random_gene(rules, None, WORKERS, rng), random_gene(rules, None, WORKERS, rng))
    late = Condition("time", ">", sightings.small("time", rng))
    drafts = [
        Reaction((behind, *ready), (random_force(rules, DEFEND, main, 2, 3, rng),)),
        Reaction((behind,), (random_force(rules, DEFEND, first, 2, 3, rng),)),
        Reaction((more("their.army", "my.army", 1.1, 1.5),), (fewer,)),
        Reaction(
            (more("my.army", "their.army", 1.1, 1.7),), (random_force(rules, ATTACK, first, 0, 0.2, rng),)
        ),
        Reaction((more("their.home", "my.home", 0.6, 1.0),), (HOLD,)),
        Reaction(
            (late, Condition("their.army", ">", sightings.small("their.army", rng))), growth(rules, script)
        ),
    ]
    return [
        one for one in drafts if one.genes and all(sightings.shows(condition) for condition in one.conditions)
    ]
