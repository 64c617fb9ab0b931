"""Carries genes out in order. Call `tick` a few times a second; `base` is your game's side of things."""


class Executor:
    def __init__(self, base, choose, state):
        self.base, self.choose, self.state = base, choose, state
        self.genes, self.keep, self.guard, self.last_attack = [], base.buildings(), {}, None

    def tick(self):
        for name, count in [*self.keep.items(), *self.guard.items()]:
            self.have(name, count)  # rebuilds and retrains whatever was lost
        if not self.genes and self.state is not None:  # the last gene has led to a new state
            _, genes, self.state = self.choose(self.state)
            self.genes = list(genes)
        if not self.genes and self.last_attack:  # the script is over
            self.genes = [self.last_attack]
        if self.genes and self.carry_out(*self.genes[0]):  # else it waits for the next tick
            self.genes.pop(0)

    def carry_out(self, verb, items):
        name, number = items[0]
        if verb == "workers":
            self.keep["worker"] = number
        elif verb == "research":
            self.base.research(name)
        elif verb == "defend":
            self.guard = dict(items)
        elif verb == "build":
            if not self.have(name, self.keep.get(name, 0) + 1):
                return False
            self.keep[name] = self.keep.get(name, 0) + 1
        elif verb == "attack":
            ready = [self.have(unit, count + self.guard.get(unit, 0)) for unit, count in items]
            if not all(ready):
                return False
            self.base.send(items)
            self.last_attack = (verb, items)
        return True

    def have(self, name, count):
        if self.base.count(name) < count:
            self.base.order(name)
        return self.base.count(name) >= count
