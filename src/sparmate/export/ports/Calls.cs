namespace Sparmate
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A loaded opponent. It holds nothing about any player, so all players and threads can share it.</summary>
    public sealed class Opponent
    {
        /// <summary>The first state of a game.</summary>
        public readonly string Start;
        internal readonly Dictionary<string, KnowledgeBase> States;
        internal readonly Learner Learner;
        readonly Json levels, limits;

        Opponent(Json data)
        {
            Start = data["start"].Text();
            States = data["states"].Table(state => new KnowledgeBase(state));
            Learner = data["learner"].Text() == "paper" ? (Learner)new PaperLearner(data) : new PlanLearner(data);
            levels = data["levels"];
            limits = data["limits"];
        }

        /// <summary>Loads the text of the exported data file.</summary>
        public static Opponent Load(string text) => new Opponent(Json.ReadStamped(text, "export", "opponent"));

        /// <summary>
        /// Starts a game against the player whose saved profile this is; null or "" is a new player.
        /// winRate is the share of games to aim at, in place of the level's. A frozen game teaches nothing.
        /// seed starts a new profile's random numbers. resume goes on with the game that was saved in the
        /// profile; without it, such a game counts as abandoned.
        /// </summary>
        public Session Begin(
            string profile = null, string map = "", double? winRate = null, Level level = Level.Hard,
            bool frozen = false, long seed = 0, bool resume = false)
        {
            var known = string.IsNullOrEmpty(profile) ? new Profile(seed) : new Profile(profile, limits);
            known.CarryOver(Learner);
            if (resume)
            {
                if (known.Game == null) throw new SparmateException("resume: this profile holds no game in progress");
                return new Session(this, known);
            }
            var setting = levels[level.ToString().ToLowerInvariant()];
            if (winRate != null) Json.InRange("win_rate", winRate.Value, 0, 1);
            else if (setting.Has("win_rate")) winRate = setting["win_rate"].Number();
            if (winRate != null && Learner is PaperLearner)
                throw new SparmateException("the paper's learner only plays at full strength");
            if (known.Games == 0) known.Owed = setting["owed"].Number();
            known.Game = new GameState { Map = map ?? "", WinRate = winRate, Calm = setting["calm"].Flag(), Frozen = frozen };
            return new Session(this, known);
        }
    }

    /// <summary>One game against one player.</summary>
    public sealed class Session
    {
        readonly Opponent opponent;
        readonly Profile profile;

        internal Session(Opponent opponent, Profile profile)
        {
            this.opponent = opponent;
            this.profile = profile;
        }

        /// <summary>The tactic for a state just entered. observation holds named counts of what the opponent sees.</summary>
        public Choice Choose(string state, IReadOnlyDictionary<string, double> observation = null, Scores scores = null)
        {
            var game = InProgress();
            var seen = observation ?? new Dictionary<string, double>();
            foreach (var count in seen) Json.InRange("observation." + count.Key, count.Value, 0, Scores.Most);
            KnowledgeBase known;
            if (state == null || !opponent.States.TryGetValue(state, out known))
                throw new SparmateException("state: unknown state " + Json.Write(state ?? ""));
            var options = known.Options(seen);
            if (options.Count == 0) return new Choice(known.FallbackId, known.Fallback, null);
            var tactic = opponent.Learner.Choose(profile, game, state, options);
            game.Picks.Add(new Pick { Tactic = tactic.Id, Plan = game.Plan, Scores = scores });
            if (game.Picks.Count > GameState.MostPicks) game.Picks.RemoveAt(0);
            game.Attacked |= tactic.Attacks;
            bool stalls = tactic.Next == null && !game.Attacked;  // the script would end before any attack
            return new Choice(tactic.Id, stalls ? tactic.Genes.Concat(known.Fallback) : tactic.Genes, tactic.Next);
        }

        /// <summary>Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good).</summary>
        public void Reward(double value)
        {
            var game = InProgress();
            Json.InRange("reward", value, 0, 1);
            if (!game.Frozen) opponent.Learner.Learn(profile, game, new Feedback { Success = value, Fitness = value });
            game.Picks.Clear();
        }

        /// <summary>Ends the game, and gives its fitness. An abandoned one has none.</summary>
        public double? Finish(Outcome outcome, Scores scores = null)
        {
            var game = InProgress();
            if (outcome < Outcome.Won || outcome > Outcome.Abandoned) throw new SparmateException("outcome: unknown outcome");
            profile.Game = null;
            if (outcome == Outcome.Abandoned) return null;
            bool won = outcome == Outcome.Won;
            double success = won ? 1 : outcome == Outcome.Lost ? 0 : Learner.BreakEven, fitness = success;
            if (scores != null && outcome != Outcome.Draw)
            {
                double share = Learner.Share(scores.Own, scores.Other);
                fitness = won ? Math.Max(Learner.BreakEven, share) : Math.Min(Learner.BreakEven, share);
            }
            if (game.Frozen) return fitness;
            opponent.Learner.Learn(profile, game, new Feedback { Success = success, Fitness = fitness, Scores = scores });
            profile.Games += 1;
            if (game.WinRate != null) opponent.Learner.Settle(profile, game.WinRate.Value, won);
            return fitness;
        }

        /// <summary>The profile as one line of ASCII, with the game if it is still in progress.</summary>
        public string Save() => profile.Write();

        GameState InProgress()
        {
            if (profile.Game == null) throw new SparmateException("this game is finished; begin another");
            return profile.Game;
        }
    }
}
