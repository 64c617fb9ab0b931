// A stand-in for your game. Anything takes 15 seconds to make, and after 200 the player has two flyers.
export class Base {
  time = 0;
  attacks = 0;
  sent = 0;
  home = new Map([["barracks", 1]]);
  due = new Map();
  log = [];

  observe() {
    const seen = { time: this.time, "my.attacks": this.attacks, "their.flyer": this.time >= 200 ? 2 : 0 };
    for (const [name, count] of this.home) seen[`my.${name}`] = seen[`home.${name}`] = count; // no attacker comes back
    return seen;
  }

  carryOut(genes) {
    const orders = new Map(genes.map((gene) => [gene.verb, gene.items]));
    for (const { verb, items } of genes) {
      if (verb === "build" || verb === "research") this.order(items[0].name);
      if (verb === "workers") this.have("worker", items[0].number);
    }
    const guard = new Map((orders.get("defend") ?? []).map((unit) => [unit.name, unit.number]));
    for (const [name, count] of guard) this.have(name, count);
    const force = orders.get("attack") ?? [];
    const ready = force.map((unit) => this.have(unit.name, unit.number + (guard.get(unit.name) ?? 0)));
    if (force.length > 0 && ready.every(Boolean) && !orders.has("hold")) this.send(force);
  }

  count(name) {
    return this.home.get(name) ?? 0;
  }

  have(name, count) {
    if (this.count(name) < count) this.order(name);
    return this.count(name) >= count;
  }

  order(name) {
    if (!this.due.has(name)) this.due.set(name, this.time + 15); // unless one is under way
  }

  send(force) {
    this.attacks += 1;
    for (const { name, number } of force) {
      this.log.push(`${this.time} send ${name} ${number}`);
      this.home.set(name, this.count(name) - number);
      this.sent += number;
    }
  }

  // Runs five seconds, and says whether the game goes on.
  advance() {
    this.time += 5;
    for (const name of [...this.due.keys()].filter((name) => this.due.get(name) === this.time).sort()) {
      this.log.push(`${this.time} have ${name}`);
      this.home.set(name, this.count(name) + 1);
      this.due.delete(name);
    }
    return this.time < 600;
  }

  beatThePlayer() {
    return this.sent >= 30;
  }
}
