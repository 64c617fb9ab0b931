"""Makes the calls of calls.jsonl on the exported Python file. See hosts.py."""

import json
import sys
from pathlib import Path


class Player:
    def __init__(self, runtime, load):
        self.runtime, self.load = runtime, load

    def answer(self, call):
        try:
            return self._answer(*map(_revived, call))
        except self.runtime.InputError:
            return "refused"

    def _answer(self, name, *arguments):
        if name == "load":
            self.opponent = self.load(*arguments)
            return self.opponent.opponent.start
        if name in ("begin", "again"):
            profile = self.game.save() if name == "again" else arguments[0]
            self.game = self.opponent.begin(profile, **arguments[-1])
            return None
        answer = getattr(self.game, name)(*arguments)
        if name == "choose":
            return answer._asdict() | {"genes": list(map(_gene, answer.genes))}
        if name == "look":
            return list(map(_gene, answer))
        return json.loads(answer) if name == "save" else answer


def _gene(gene):
    return {"verb": gene.verb, "items": [item._asdict() for item in gene.items], "text": str(gene)}


def _revived(value):
    if isinstance(value, dict):
        return {key: _revived(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(_revived, value))
    return float(value) if value == "NaN" else value


if __name__ == "__main__":
    sys.path.insert(0, "export0")
    import sparmate_runtime

    player = Player(sparmate_runtime, lambda folder: sparmate_runtime.load(f"{folder}/opponent.json"))
    calls = map(json.loads, Path("calls.jsonl").read_text().splitlines())
    Path("answers.jsonl").write_text("".join(json.dumps(player.answer(call)) + "\n" for call in calls))
