// Reading a replay: unpacks its columns, and gives the match as it stood at any cycle.

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const column = new Int32Array(await new Response(stream).arrayBuffer());
  for (let n = 1; n < column.length; n++) column[n] += column[n - 1];
  return column;
}

async function unpackAll(table) {
  return Object.fromEntries(await Promise.all(Object.entries(table).map(async ([name, text]) => [name, await unpack(text)])));
}

export class Tracks {
  static async read(replay) {
    const [tracks, units, a, b] = await Promise.all([replay.tracks, replay.units, replay.sides.a, replay.sides.b].map(unpackAll));
    return Object.assign(new Tracks(), { replay, tracks, units, sides: { a, b }, last: a.score.length - 1 });
  }

  /** The frame at or before a cycle, and how far on it is to the next. */
  frameAt(cycle) {
    const { step, cycles } = this.replay;
    return cycle >= cycles ? [this.last, 0] : [Math.floor(cycle / step), (cycle % step) / step];
  }

  unitsAt(cycle) {
    const [frame, share] = this.frameAt(cycle);
    const { id, side, first, count } = this.tracks;
    const { kind, cx, cy, hp, task, target } = this.units;
    const living = [];
    for (let n = 0, start = 0; n < id.length; start += count[n++]) {
      const age = frame - first[n];
      if (age < 0 || age >= count[n]) continue;
      const [row, player] = [start + age, side[n] ? "b" : "a"];
      const next = age + 1 < count[n] ? row + 1 : row;
      // A centre is stored in half tiles, and counts a border of one tile.
      const tiles = (column) => (column[row] + (column[next] - column[row]) * share) / 2 - 1;
      living.push({
        id: id[n], side: player, kind: this.replay.scene.sides[player].kinds[kind[row]].name,
        x: tiles(cx), y: tiles(cy), hp: hp[row], doing: this.replay.doing[task[row]], target: target[row],
      });
    }
    return living;
  }

  statusAt(side, cycle) {
    const [frame] = this.frameAt(cycle);
    const status = Object.fromEntries(Object.entries(this.sides[side]).map(([name, column]) => [name, column[frame]]));
    const reacting = this.reactions(side).map((_, index) => index).filter((index) => (status.reacting >> index) & 1);
    return { ...status, reacting, state: this.replay.scene.sides[side].states[status.state][0] };
  }

  /** A side's reactions as text. A replay of the first version has none. */
  reactions(side) {
    return this.replay.reactions?.[side] ?? [];
  }

  /** Each time that a reaction came into force, earliest first. */
  firings() {
    const found = [];
    for (const side of ["a", "b"]) {
      this.sides[side].reacting?.forEach((bits, frame, column) => {
        const fresh = bits & ~column[frame - 1];
        const cycle = Math.min(frame * this.replay.step, this.replay.cycles);
        if (fresh) this.reactions(side).forEach((text, index) => (fresh >> index) & 1 && found.push({ side, index, text, cycle }));
      });
    }
    return found.sort((one, other) => one.cycle - other.cycle);
  }

  /** A side's score as about `count` points of [seconds, score]. */
  scores(side, count = 300) {
    const { cycles, scene } = this.replay;
    const cycleOf = (n) => (n * cycles) / count;
    return Array.from({ length: count + 1 }, (_, n) => [cycleOf(n) / scene.second, this.sides[side].score[this.frameAt(cycleOf(n))[0]]]);
  }
}
