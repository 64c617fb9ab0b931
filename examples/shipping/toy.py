"""A stand-in for your game. Anything takes three ticks to make, and the player razes the barracks once."""

from collections import Counter


class Base:
    def __init__(self):
        self.time, self.sent, self.home, self.orders = 0, 0, Counter(barracks=1), {}

    def buildings(self):
        return {"barracks": 1}

    def count(self, name):
        return self.home[name]

    def order(self, name):
        self.orders.setdefault(name, self.time + 3)

    def research(self, name):
        print(self.time, "research", name)

    def send(self, items):
        for name, number in items:
            print(self.time, "send", name, number)
            self.home[name] -= number
            self.sent += number

    def advance(self):
        """Runs one tick, and says whether the game goes on."""
        self.time += 1
        if self.time == 40:
            print(self.time, "lose barracks")
            self.home["barracks"] -= 1
        for name in sorted(name for name, due in self.orders.items() if due == self.time):
            print(self.time, "have", name)
            self.home[name] += 1
            del self.orders[name]
        return self.time < 150

    def beat_the_player(self):
        return self.sent >= 40
