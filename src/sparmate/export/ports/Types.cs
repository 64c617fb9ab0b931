// Sparmate's run-time for .NET Standard 2.0 and later, such as Unity and Godot (MIT licence).
//
//   var opponent = Opponent.Load(data);
//   var game = opponent.Begin(savedProfile);   // null for a new player
//   var choice = game.Choose("1");             // on entering each state; carry out choice.Genes
//   game.Finish(Outcome.Lost);
//   savedProfile = game.Save();
//
// It uses no reflection, so it suits ahead-of-time builds. The arithmetic is that of the Python run-time in the
// same order, so that both make the same choices.

namespace Sparmate
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A bad call, or a damaged profile. Nothing was changed.</summary>
    public sealed class SparmateException : Exception
    {
        public SparmateException(string message) : base(message) { }
    }

    /// <summary>How a game ended, as the opponent sees it. An abandoned game teaches nothing.</summary>
    public enum Outcome { Won, Lost, Draw, Abandoned }

    /// <summary>How hard the opponent plays.</summary>
    public enum Level { Easy, Normal, Hard }

    /// <summary>The opponent's score and the player's.</summary>
    public sealed class Scores
    {
        internal const double Most = 1e15;
        public readonly double Own, Other;

        public Scores(double own, double other)
        {
            Own = Json.InRange("scores", own, 0, Most);
            Other = Json.InRange("scores", other, 0, Most);
        }
    }

    /// <summary>What a gene acts on: a name (mill), a number (10, with the name ""), or both (soldier 6).</summary>
    public sealed class Item
    {
        public readonly string Name;
        public readonly long? Number;

        internal Item(Json data)
        {
            Name = data["name"].Text();
            Number = data.Has("number") ? data["number"].Whole(long.MinValue, long.MaxValue) : (long?)null;
        }
    }

    /// <summary>One line of a script, such as "attack soldier 6, archer 4".</summary>
    public sealed class Gene
    {
        public readonly string Verb, Text;
        public readonly IReadOnlyList<Item> Items;

        internal Gene(Json data)
        {
            Verb = data["verb"].Text();
            Text = data["text"].Text();
            Items = data["items"].List(item => new Item(item)).AsReadOnly();
        }

        public override string ToString() => Text;
    }

    /// <summary>What to do in a state.</summary>
    public sealed class Choice
    {
        /// <summary>The tactic's id; "" only where there are no genes to play.</summary>
        public readonly string Tactic;
        public readonly IReadOnlyList<Gene> Genes;
        /// <summary>The state that the last gene leads to, or null.</summary>
        public readonly string Next;

        internal Choice(string tactic, IEnumerable<Gene> genes, string next)
        {
            Tactic = tactic;
            Genes = new List<Gene>(genes);
            Next = next;
        }
    }

    internal sealed class Tactic
    {
        public readonly string Id, Next;
        public readonly List<Gene> Genes;
        public readonly bool Attacks, Pin;
        public readonly Dictionary<string, double> When;

        public Tactic(Json data)
        {
            Id = data["id"].Text();
            Next = data.Has("next") ? data["next"].Text() : null;
            Genes = data["genes"].List(gene => new Gene(gene));
            Attacks = data["attacks"].Flag();
            Pin = data["pin"].Flag();
            When = data["when"].Table(count => count.Number());
        }
    }

    internal sealed class KnowledgeBase
    {
        public readonly List<Tactic> Tactics;
        public readonly string FallbackId;
        public readonly List<Gene> Fallback;

        public KnowledgeBase(Json data)
        {
            Tactics = data["tactics"].List(tactic => new Tactic(tactic));
            FallbackId = data["fallback"]["id"].Text();
            Fallback = data["fallback"]["genes"].List(gene => new Gene(gene));
        }

        /// <summary>The tactics that conditions and pins leave.</summary>
        public List<Tactic> Options(IReadOnlyDictionary<string, double> seen)
        {
            var options = Tactics.FindAll(tactic => Holds(tactic.When, seen));
            return Learner.Prefer(options, tactic => tactic.Pin);
        }

        static bool Holds(Dictionary<string, double> when, IReadOnlyDictionary<string, double> seen)
        {
            foreach (var least in when)
                if (least.Value > 0 && !seen.Any(count => count.Key.ToLowerInvariant() == least.Key && count.Value >= least.Value))
                    return false;
            return true;
        }
    }
}
