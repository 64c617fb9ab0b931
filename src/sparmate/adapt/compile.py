"""Working out before play all that does not depend on the player, as the plain data that the core reads."""

from typing import Any

from sparmate.scripts.genes import Gene, Reaction

Data = dict[str, Any]


def gene_data(gene: Gene) -> Data:
    return {"verb": gene.verb, "items": [item._asdict() for item in gene.items], "text": str(gene)}


def reaction_data(reaction: Reaction) -> Data:
    conditions = [condition._asdict() for condition in reaction.conditions]
    return {"conditions": conditions, "genes": list(map(gene_data, reaction.genes)), "text": str(reaction)}
