"""A stand-in for your game. Anything takes 15 seconds to make, and after 200 the player has two flyers."""

from collections import Counter


class Base:
    def __init__(self):
        self.time, self.attacks, self.sent = 0, 0, 0
        self.home, self.due, self.log = Counter(barracks=1), {}, []

    def observe(self):
        seen = {"time": self.time, "my.attacks": self.attacks, "their.flyer": 2 if self.time >= 200 else 0}
        for name, count in self.home.items():
            seen[f"my.{name}"] = seen[f"home.{name}"] = count  # in this toy, no attacker comes back
        return seen

    def carry_out(self, genes):
        orders = dict(genes)
        for verb, items in genes:
            if verb in ("build", "research"):
                self.order(items[0][0])
            elif verb == "workers":
                self.have("worker", items[0][1])
        guard, force = dict(orders.get("defend", [])), orders.get("attack", [])
        for name, count in guard.items():
            self.have(name, count)
        ready = [self.have(name, count + guard.get(name, 0)) for name, count in force]
        if force and all(ready) and "hold" not in orders:
            self.send(force)

    def have(self, name, count):
        if self.home[name] < count:
            self.order(name)
        return self.home[name] >= count

    def order(self, name):
        self.due.setdefault(name, self.time + 15)  # unless one is under way

    def send(self, force):
        self.attacks += 1
        for name, count in force:
            self.log.append(f"{self.time} send {name} {count}")
            self.home[name] -= count
            self.sent += count

    def advance(self):
        """Runs five seconds, and says whether the game goes on."""
        self.time += 5
        for name in sorted(name for name, due in self.due.items() if due == self.time):
            self.log.append(f"{self.time} have {name}")
            self.home[name] += 1
            del self.due[name]
        return self.time < 600

    def beat_the_player(self):
        return self.sent >= 30
