namespace Sparmate
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    internal sealed class Feedback
    {
        public double Success, Fitness;
        public Scores Scores;
    }

    internal abstract class Learner
    {
        public const double BreakEven = 0.5;
        public readonly string Name;
        public readonly List<string> Ids;
        public readonly Dictionary<string, List<double>> Initial;
        protected readonly Dictionary<string, int> IndexOf;
        protected readonly Json Tables;

        protected Learner(Json data)
        {
            Name = data["learner"].Text();
            Ids = data["ids"].List(id => id.Text());
            Initial = data["initial"].Table(column => column.Numbers());
            IndexOf = Positions(Ids);
            Tables = data["tables"];
        }

        public abstract Tactic Choose(Profile profile, GameState game, string state, List<Tactic> options);

        public abstract void Learn(Profile profile, GameState game, Feedback feedback);

        /// <summary>Books a finished game against the share of wins that it aimed at.</summary>
        public virtual void Settle(Profile profile, double winRate, bool won) { }

        public static double Share(double own, double other) => own + other > 0 ? own / (own + other) : BreakEven;

        /// <summary>The items that pass, or all if none does.</summary>
        public static List<T> Prefer<T>(List<T> items, Predicate<T> keep) => items.Exists(keep) ? items.FindAll(keep) : items;

        public static Dictionary<string, int> Positions(List<string> ids)
        {
            var found = new Dictionary<string, int>();
            for (int i = 0; i < ids.Count; i++) found[ids[i]] = i;
            return found;
        }

        protected static double Clamp(double x, double low, double high) => x < low ? low : x > high ? high : x;

        protected double Setting(string name) => Tables[name].Number();
    }

    /// <summary>Dynamic scripting: Ponsen et al., "Automatically Acquiring Domain Knowledge for Adaptive Game AI".</summary>
    internal sealed class PaperLearner : Learner
    {
        const double Settled = 1e-9;
        readonly List<string> states;

        public PaperLearner(Json data) : base(data)
        {
            states = Tables["states"].List(state => state.Text());
        }

        public override Tactic Choose(Profile profile, GameState game, string state, List<Tactic> options)
        {
            var weights = profile.Memory["weight"];
            return options[profile.Spin(options.ConvertAll(tactic => weights[IndexOf[tactic.Id]]))];
        }

        public override void Learn(Profile profile, GameState game, Feedback feedback)
        {
            for (int position = 0; position < game.Picks.Count; position++)
            {
                var pick = game.Picks[position];
                if (!IndexOf.ContainsKey(pick.Tactic)) continue;
                var before = pick.Scores;
                var after = position + 1 < game.Picks.Count ? game.Picks[position + 1].Scores : feedback.Scores;
                double inState = before == null || after == null
                    ? feedback.Fitness
                    : Share(Math.Max(after.Own - before.Own, 0), Math.Max(after.Other - before.Other, 0));
                MoveWeight(profile.Memory["weight"], IndexOf[pick.Tactic], WeightChange(feedback.Fitness, inState));
            }
        }

        double WeightChange(double overall, double inState)
        {
            double b = BreakEven, penalty = Setting("max_penalty"), reward = Setting("max_reward");
            if (overall < b) return -0.3 * (b - overall) / b * penalty - 0.7 * (b - inState) / b * penalty;
            return 0.3 * (overall - b) / (1 - b) * reward + 0.7 * (inState - b) / (1 - b) * reward;
        }

        /// <summary>Spreads the opposite change over the state's other tactics. What they cannot give or take is not moved.</summary>
        void MoveWeight(List<double> weights, int index, double change)
        {
            double low = Setting("min_weight"), high = Setting("max_weight");
            var others = Enumerable.Range(0, states.Count).Where(i => i != index && states[i] == states[index]).ToList();
            double wanted = Clamp(weights[index] + change, low, high) - weights[index], left = wanted;
            while (others.Count > 0 && Math.Abs(left) > Settled)
            {
                double each = left / others.Count;
                foreach (int other in others)
                {
                    double moved = Clamp(weights[other] - each, low, high);
                    left -= weights[other] - moved;
                    weights[other] = moved;
                }
                others = others.FindAll(other => low < weights[other] && weights[other] < high);
            }
            weights[index] = Clamp(weights[index] + (wanted - left), low, high);
        }
    }

    /// <summary>Chooses among whole plans.</summary>
    internal sealed class PlanLearner : Learner
    {
        readonly List<Dictionary<string, string>> chains;
        readonly List<bool> rush;
        readonly Dictionary<string, List<double>> priors;

        public PlanLearner(Json data) : base(data)
        {
            chains = Tables["plans"].List(plan => plan["chain"].Table(id => id.Text()));
            rush = Tables["plans"].List(plan => plan["rush"].Flag());
            priors = Tables["priors"].Table(prior => prior.Numbers());
        }

        public override Tactic Choose(Profile profile, GameState game, string state, List<Tactic> options)
        {
            var allowed = options.ToDictionary(tactic => tactic.Id);
            var open = Enumerable.Range(0, Ids.Count).Where(i => chains[i].ContainsKey(state) && allowed.ContainsKey(chains[i][state])).ToList();
            int current;
            if (IndexOf.TryGetValue(game.Plan, out current) && open.Contains(current) && chains[current].Count > 1)
                return allowed[chains[current][state]];
            if (game.Calm) open = Prefer(open, i => !rush[i]);
            var prior = priors[priors.ContainsKey(game.Map) ? game.Map : ""];
            var merits = open.ConvertAll(i => prior[i] + profile.Memory["shift"][i]);
            if (game.WinRate != null)
            {
                double target = game.WinRate.Value + Setting("pull") * profile.Owed + Setting("wobble") * (profile.Draw() - 0.5);
                merits = merits.ConvertAll(merit => -(merit - target) * (merit - target));
            }
            double floor = merits.Max() - Setting("band");
            int index = open[profile.Spin(merits.ConvertAll(merit => Math.Max(merit - floor, 0)))];
            game.Plan = Ids[index];
            return allowed[chains[index][state]];
        }

        public override void Learn(Profile profile, GameState game, Feedback feedback)
        {
            var prior = priors[priors.ContainsKey(game.Map) ? game.Map : ""];
            List<double> shift = profile.Memory["shift"], games = profile.Memory["games"];
            foreach (int i in game.Picks.Select(pick => pick.Plan).Distinct().Where(IndexOf.ContainsKey).Select(id => IndexOf[id]))
            {
                games[i] = Math.Min(games[i] + 1, Setting("most_games"));
                shift[i] += (feedback.Success - prior[i] - shift[i]) / (Setting("trust") + games[i]);
            }
        }

        public override void Settle(Profile profile, double winRate, bool won)
        {
            profile.Owed = Clamp(profile.Owed + (winRate - (won ? 1 : 0)), -Setting("most_owed"), Setting("most_owed"));
        }
    }
}
