// The calls, which sparmate.d.mts describes -----------------------------------------------------------------

function parseJson(text, place) {
  if (typeof text !== "string") fail(`${place}: should be text, not ${typeof text}`);
  try {
    return JSON.parse(text.replace(/^\ufeff/, ""));
  } catch (error) {
    fail(`${place}: the text is damaged or cut off (${error.message})`);
  }
}

const asciiJson = (value) =>
  JSON.stringify(value).replace(/[^ -~]/g, (unit) => "\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0"));

const plainObject = (value) => (value instanceof Map ? Object.fromEntries(value) : value);

// The caller's own copy.
const copyGene = ({ verb, items, text }) => ({
  verb,
  items: items.map(({ name, number, numbered }) => ({ name, number: numbered ? number : null })),
  text,
});

export const load = (data) => new Opponent(load_opponent(parseJson(data, "opponent")));

class Opponent {
  #inner;

  constructor(inner) {
    this.#inner = inner;
    this.start = inner.start;
    this.lookPeriod = inner.look_period;
    this.personas = inner.personas.map(({ name, about }) => ({ name, about }));
  }

  begin(profile, options) {
    let saved = null;
    if ((profile ?? "") !== "") {
      saved = parseJson(profile, "profile");
      read_keys(saved, "profile");
    }
    read_keys(options ?? {}, "options");
    const { winRate, ...others } = options ?? {};
    return new Session(begin_game(this.#inner, saved, { win_rate: winRate, ...others }));
  }
}

class Session {
  #inner;

  constructor(inner) {
    this.#inner = inner;
  }

  look(observation) {
    return game_look(this.#inner, plainObject(observation)).map(copyGene);
  }

  choose(state, observation, scores) {
    const choice = choose_tactic(this.#inner, read_text(state, "state"), plainObject(observation), scores);
    return { tactic: choice.tactic, genes: choice.genes.map(copyGene), next: choice.next || null };
  }

  reward(value) {
    give_reward(this.#inner, value);
  }

  finish(outcome, scores, observation) {
    const fitness = finish_game(this.#inner, read_text(outcome, "outcome"), scores, plainObject(observation));
    return fitness === NO_FITNESS ? null : fitness;
  }

  belief() {
    return explain_player(this.#inner);
  }

  reason() {
    return explain_plan(this.#inner);
  }

  save() {
    return asciiJson(save_profile(this.#inner));
  }
}
