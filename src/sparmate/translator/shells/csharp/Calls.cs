namespace Sparmate
{
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A loaded opponent. It holds nothing about any player, so all players and threads can share it.</summary>
    public sealed class Opponent
    {
        /// <summary>The first state of a game.</summary>
        public readonly string Start;
        /// <summary>The game time between the looks that it was trained with; 0 makes every call a look.</summary>
        public readonly double LookPeriod;
        /// <summary>The ways to play that a game can ask for.</summary>
        public readonly IReadOnlyList<Persona> Personas;
        readonly Core.OpponentData inner;

        Opponent(Core.OpponentData inner)
        {
            this.inner = inner;
            Start = inner.start;
            LookPeriod = inner.look_period;
            Personas = inner.personas.ConvertAll(persona => new Persona(persona));
        }

        /// <summary>Loads the text of the exported data file.</summary>
        public static Opponent Load(string text) => new Opponent(Core.load_opponent(Json.Read(text, "opponent")));

        /// <summary>
        /// Starts a game against the player whose saved profile this is; null or "" is a new player.
        /// winRate is the share of games to aim at, in place of the level's. A frozen game teaches nothing.
        /// seed starts a new profile's random numbers. resume goes on with the game that was saved in the
        /// profile; without it, such a game counts as abandoned. persona is one of the opponent's ways to play.
        /// </summary>
        public Session Begin(
            string profile = null, string map = "", double? winRate = null, Level level = Level.Hard,
            bool frozen = false, long seed = 0, bool resume = false, string persona = null) =>
            Open(profile, Core.lower(level.ToString()), map, winRate, frozen, seed, resume, persona);

        /// <summary>The same, at a fixed strength from 1 to 10.</summary>
        public Session Begin(
            string profile, int level, string map = "", bool frozen = false, long seed = 0, bool resume = false,
            string persona = null) =>
            Open(profile, (double)level, map, null, frozen, seed, resume, persona);

        Session Open(
            string profile, object level, string map, double? winRate, bool frozen, long seed, bool resume, string persona)
        {
            object saved = null;
            if (!string.IsNullOrEmpty(profile))
            {
                saved = Json.Read(profile, "profile");
                Core.read_keys(saved, "profile");
            }
            var options = new Dictionary<string, object>
            {
                ["level"] = level, ["map"] = map, ["win_rate"] = winRate, ["frozen"] = frozen, ["resume"] = resume,
                ["persona"] = persona,
                ["seed"] = (double)(seed % (Core.MODULUS - 1)),  // all that the generator uses, and a double holds it
            };
            return new Session(Core.begin_game(inner, saved, options));
        }
    }

    /// <summary>One game against one player.</summary>
    public sealed class Session
    {
        readonly Core.SessionData inner;

        internal Session(Core.SessionData inner)
        {
            this.inner = inner;
        }

        /// <summary>The genes that are in force, given what the opponent can see. Name a phase as "phase.late" = 1.</summary>
        public IReadOnlyList<Gene> Look(IReadOnlyDictionary<string, double> observation = null) =>
            Gene.All(Core.game_look(inner, ToJson(observation)));

        /// <summary>The tactic for a state just entered, for a game that follows the states itself.</summary>
        public Choice Choose(string state, IReadOnlyDictionary<string, double> observation = null, Scores scores = null) =>
            new Choice(Core.choose_tactic(inner, Core.read_text(state, "state"), ToJson(observation), scores?.ToJson()));

        /// <summary>Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good).</summary>
        public void Reward(double value) => Core.give_reward(inner, value);

        /// <summary>Ends the game, and gives its fitness. An abandoned one has none.</summary>
        public double? Finish(Outcome outcome, Scores scores = null, IReadOnlyDictionary<string, double> observation = null)
        {
            double fitness = Core.finish_game(inner, Core.lower(outcome.ToString()), scores?.ToJson(), ToJson(observation));
            return fitness == Core.NO_FITNESS ? (double?)null : fitness;
        }

        /// <summary>A sentence on what it believes about this player.</summary>
        public string Belief() => Core.explain_player(inner);

        /// <summary>A sentence on why it chose its plan, during the game or after it.</summary>
        public string Reason() => Core.explain_plan(inner);

        /// <summary>The profile as one line of ASCII, with the game if it is still in progress.</summary>
        public string Save() => Json.Write(Core.save_profile(inner));

        static object ToJson(IReadOnlyDictionary<string, double> observation) =>
            observation?.ToDictionary(seen => seen.Key, seen => (object)seen.Value);
    }
}
