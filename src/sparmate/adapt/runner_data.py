"""What the runner must know of a game's rules, as the plain data that the core reads."""

from typing import Any

from sparmate.scripts.rules import ATTACK, Rules

PATIENT_LOOKS = 36  # three minutes at five seconds a look, which is several times what a building takes


def runner_data(rules: Rules, look_period: float | None, patience: float = 0) -> dict[str, Any]:
    """It names no state of a tech tree but the first, so it stays small however many there are."""
    period = look_period or 0
    becomes = {base: upgrade for upgrade, base in rules.upgrades.items()}
    things = [
        {
            "verb": verb,
            "name": name,
            "needs": _all_needs(rules, needs),
            "levels": rules.levels.get(name, 0) if verb == "research" else 0,
            "becomes": becomes.get(name, "") if verb == "build" else "",
            "standing": verb == "build" and name in rules.standing,
        }
        for verb in ("build", "research", ATTACK)
        for name, needs in rules.needs.get(verb, {}).items()
    ]
    return {
        "start": rules.start,
        "period": period,
        "patience": patience or PATIENT_LOOKS * (period or 5),
        "armies": bool(rules.needs),
        "phases": [] if rules.needs else list(rules.states),
        "things": things,
    }


def _all_needs(rules: Rules, needs: tuple[str, ...]) -> list[str]:
    """These buildings and all that they need, each after its own needs. Those of the start are left out."""
    found: list[str] = []

    def add(name: str) -> None:
        if name not in found and name not in rules.standing:
            for need in rules.needs["build"][name]:
                add(need)
            found.append(name)

    for name in needs:
        add(name)
    return found
