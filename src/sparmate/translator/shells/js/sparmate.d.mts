/** A bad call, or a damaged profile. Nothing was changed. */
export class SparmateError extends Error {}

/** Loads the default export of sparmate_opponent.mjs. */
export function load(data: string): Opponent;

/** A loaded opponent. It holds nothing about any player, so all players can share it. */
export interface Opponent {
  /** The first state of a game. */
  readonly start: string;
  /** The game time between the looks that it was trained with; 0 makes every call a look. */
  readonly lookPeriod: number;
  /** The ways to play that a game can ask for, each with a sentence for a menu. */
  readonly personas: { name: string; about: string }[];
  /** Starts a game against the player whose saved profile this is; null or "" is a new player. */
  begin(profile?: string | null, options?: Options): Session;
}

export interface Options {
  /** The map's name in training. Any other name means "unknown". */
  map?: string;
  /** A name aims at a share of wins. A number from 1 to 10 is a fixed strength. */
  level?: "easy" | "normal" | "hard" | number;
  /** The share of games to aim at, in place of the level's. */
  winRate?: number;
  /** One of the opponent's ways to play. */
  persona?: string;
  /** This game teaches nothing. */
  frozen?: boolean;
  /** A whole number that starts a new profile's random numbers. */
  seed?: number;
  /** Goes on with the game that was saved in the profile. Without it, such a game counts as abandoned. */
  resume?: boolean;
}

/** One game against one player. */
export interface Session {
  /** The genes that are in force. Call it at least once in each `lookPeriod`. */
  look(observation?: Observation | null): Gene[];
  /** The tactic for a state just entered, for a game that follows the states itself. */
  choose(state: string, observation?: Observation | null, scores?: Scores | null): Choice;
  /** Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good). */
  reward(value: number): void;
  /** Ends the game, as the opponent sees it, and gives its fitness. An abandoned one has none. */
  finish(outcome: Outcome, scores?: Scores | null, observation?: Observation | null): number | null;
  /** A sentence on what it believes about this player. */
  belief(): string;
  /** A sentence on why it chose its plan, during the game or after it. */
  reason(): string;
  /** The profile as one line of ASCII, with the game if it is still in progress. */
  save(): string;
}

export type Outcome = "won" | "lost" | "draw" | "abandoned";

/** What the opponent can see, by name. */
export type Observation = Readonly<Record<string, Seen>> | ReadonlyMap<string, Seen>;

/** A flag counts as 0 or 1. A word, as in `phase: "late"`, counts as `phase.late` at 1; `choose` takes none. */
export type Seen = number | boolean | string;

export type Scores = readonly [opponent: number, player: number];

/** What to do in a state. */
export interface Choice {
  /** The tactic's id; "" only where there are no genes to play. */
  tactic: string;
  genes: Gene[];
  /** The state that the last gene leads to. */
  next: string | null;
}

/** One line of a script, such as "attack soldier 6, archer 4". */
export interface Gene {
  verb: string;
  items: Item[];
  text: string;
}

/** What a gene acts on: a name (mill), a number (10, with the name ""), or both (soldier 6). */
export interface Item {
  name: string;
  number: number | null;
}
