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

    internal sealed class Plan
    {
        public readonly Dictionary<string, string> Chain;  // its tactic's id in each state
        public readonly List<double> Traits;
        public readonly bool Rush, Lone;

        public Plan(Json data)
        {
            Chain = data["chain"].Table(id => id.Text());
            Traits = data["traits"].Numbers();
            Rush = data["rush"].Flag();
            Lone = data["lone"].Flag();
        }

        public int StatesIn(Plan other)
        {
            int count = 0;
            foreach (string state in Chain.Keys) count += other.Chain.ContainsKey(state) ? 1 : 0;
            return count;
        }

        public double Dot(Plan other)
        {
            double total = 0;
            for (int i = 0; i < Math.Min(Traits.Count, other.Traits.Count); i++) total += Traits[i] * other.Traits[i];
            return total;
        }
    }

    /// <summary>
    /// Chooses among whole plans. A game moves its plan's chance toward the result, and moves the plans that
    /// beat the same rivals a part of the way too.
    /// </summary>
    internal sealed class PlanLearner : Learner
    {
        readonly List<Plan> plans;
        readonly Dictionary<string, List<double>> priors;
        readonly double trust;

        public PlanLearner(Json data) : base(data)
        {
            plans = Tables["plans"].List(plan => new Plan(plan));
            priors = Tables["priors"].Table(prior => prior.Numbers());
            trust = Setting("trust");
        }

        /// <summary>Follows the game's plan. Only a lone tactic competes with it, unless it has no option here.</summary>
        public override Tactic Choose(Profile profile, GameState game, string state, List<Tactic> options)
        {
            var allowed = options.ToDictionary(tactic => tactic.Id);
            var candidates = Enumerable.Range(0, plans.Count)
                .Where(i => plans[i].Chain.ContainsKey(state) && allowed.ContainsKey(plans[i].Chain[state])).ToList();
            int current;
            if (IndexOf.TryGetValue(game.Plan, out current) && !plans[current].Lone && candidates.Contains(current))
            {
                candidates = candidates.FindAll(i => plans[i].Lone);
                candidates.Insert(0, current);
            }
            if (game.Calm) candidates = Prefer(candidates, i => !plans[i].Rush);
            int index = candidates.Count == 1 ? candidates[0] : Pick(profile, game, candidates);
            game.Plan = Ids[index];
            return allowed[plans[index].Chain[state]];
        }

        public override void Learn(Profile profile, GameState game, Feedback feedback)
        {
            foreach (string id in game.Picks.Select(pick => pick.Plan).Distinct())
                if (IndexOf.ContainsKey(id))  // else the opponent was retrained in mid-game
                    LearnPlan(profile.Memory, Prior(game), IndexOf[id], feedback);
        }

        public override void Settle(Profile profile, double winRate, bool won)
        {
            double most = Setting("most_owed");
            profile.Owed = Clamp(profile.Owed + (winRate - (won ? 1 : 0)), -most, most);
        }

        List<double> Prior(GameState game) => priors[priors.ContainsKey(game.Map) ? game.Map : ""];

        int Pick(Profile profile, GameState game, List<int> candidates)
        {
            var merits = Merits(profile, game, candidates);
            double floor = merits.Max() - Setting("band");
            var near = Enumerable.Range(0, merits.Count).Where(place => merits[place] >= floor).ToList();
            return candidates[near[profile.Spin(near.ConvertAll(place => merits[place] - floor))]];
        }

        /// <summary>At full strength the likeliest plans are best. With an aim, those near a target whose games are close.</summary>
        List<double> Merits(Profile profile, GameState game, List<int> candidates)
        {
            List<double> prior = Prior(game), shift = profile.Memory["shift"];
            if (game.WinRate == null)
            {
                double boredom = Setting("boredom");
                return candidates.ConvertAll(i => prior[i] + shift[i] - boredom * profile.Memory["wins"][i]);
            }
            double target = game.WinRate.Value + Setting("pull") * profile.Owed + Setting("wobble") * (profile.Draw() - 0.5);
            double evenness = Setting("evenness"), closeness = Setting("closeness"), slope = 2 * target - 1 + evenness;
            return candidates.ConvertAll(i =>
            {
                double chance = prior[i] + shift[i];
                return chance * (slope - evenness * chance) - closeness * profile.Memory["margin"][i];
            });
        }

        void LearnPlan(Dictionary<string, List<double>> memory, List<double> prior, int index, Feedback feedback)
        {
            List<double> shift = memory["shift"], games = memory["games"], margin = memory["margin"];
            var played = plans[index];
            double before = shift[index], error = feedback.Success - (prior[index] + before);
            double kept = games[index] * (1 - Setting("surprise") * error * error / (1 + trust));
            games[index] = Math.Min(Math.Max(kept, 0) + 1, Setting("most_games"));
            double step = error / (trust + games[index]), keep = 1 - Setting("fade") / plans.Count;
            double scale = Setting("spread") / (played.Dot(played) + Setting("own_variance"));
            for (int i = 0; i < plans.Count; i++) shift[i] = shift[i] * keep + step * (played.Dot(plans[i]) * scale);
            shift[index] = before + step;
            var wins = memory["wins"];
            double kinship = Setting("kinship");
            for (int i = 0; i < plans.Count; i++)
            {
                double boring = i == index ? 1 : kinship * plans[i].StatesIn(played) / plans[i].Chain.Count;
                wins[i] = feedback.Success > BreakEven ? wins[i] + boring : 0;
            }
            if (feedback.Scores != null)
                margin[index] += (Math.Abs(feedback.Fitness - BreakEven) - margin[index]) / games[index];
        }
    }
}
