// Makes the calls of calls.jsonl. See hosts.py.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Sparmate;
using Table = System.Collections.Generic.Dictionary<string, object>;

static class Driver
{
    static Opponent opponent;
    static Session game;

    static void Main()
    {
        // Turkish has a decimal comma and its own lower case of "I"; Swedish has this minus sign.
        var culture = new CultureInfo("tr-TR");
        culture.NumberFormat.NegativeSign = "\u2212";
        CultureInfo.CurrentCulture = culture;
        using (var output = new StreamWriter("answers.jsonl"))
            foreach (string line in File.ReadLines("calls.jsonl"))
            {
                var call = (Items<object>)Json.Read(line, "call");
                try { output.Write(Json.Write(Answer(call)) + "\n"); }
                catch (SparmateException) { output.Write("\"refused\"\n"); }
            }
    }

    static object Answer(List<object> call)
    {
        switch ((string)call[0])
        {
            case "load":
                opponent = Opponent.Load(File.ReadAllText(call[1] + "/SparmateOpponent.json"));
                return opponent.Start;
            case "begin":
                game = Begin((string)call[1], call[2]);
                return null;
            case "again":
                game = Begin(game.Save(), call[1]);
                return null;
            case "choose":
                var choice = game.Choose((string)call[1], Seen(call[2]), ToScores(call[3]));
                return new Table { ["tactic"] = choice.Tactic, ["genes"] = Genes(choice.Genes), ["next"] = choice.Next };
            case "look":
                return Genes(game.Look(Seen(call[1])));
            case "belief":
                return game.Belief();
            case "reason":
                return game.Reason();
            case "reward":
                game.Reward(Number(call[1]));
                return null;
            case "finish":
                return game.Finish(Named<Outcome>(call[1]), ToScores(call[2]), Seen(call[3]));
            default:
                return Json.Read(game.Save(), "profile");
        }
    }

    static Session Begin(string profile, object options)
    {
        Func<string, object> given = name => Core.json_get(options, name);
        string map = (string)given("map") ?? "", persona = (string)given("persona");
        bool frozen = Equals(given("frozen"), true), resume = Equals(given("resume"), true);
        long seed = (long)Number(given("seed") ?? 0.0);
        if (given("level") is double)
            return opponent.Begin(profile, level: (int)Number(given("level")), map: map, frozen: frozen, seed: seed, resume: resume, persona: persona);
        var winRate = given("win_rate") == null ? (double?)null : Number(given("win_rate"));
        return opponent.Begin(profile, map, winRate, Named<Level>(given("level") ?? "hard"), frozen, seed, resume, persona);
    }

    // Any other name stands for a value outside the enum.
    static T Named<T>(object name) where T : struct
    {
        T value;
        return Enum.TryParse((string)name, true, out value) ? value : (T)Enum.ToObject(typeof(T), 99);
    }

    static double Number(object number) => number is bool ? ((bool)number ? 1 : 0) : number as double? ?? double.NaN;

    static bool IsWord(object value) => value is string && (string)value != "NaN";

    static Dictionary<string, double> Seen(object seen) => ((Table)seen)?.ToDictionary(
        pair => IsWord(pair.Value) ? pair.Key + "." + pair.Value : pair.Key, pair => IsWord(pair.Value) ? 1 : Number(pair.Value));

    static Scores ToScores(object pair) => pair == null ? null : new Scores(Number(Core.json_items(pair)[0]), Number(Core.json_items(pair)[1]));

    static object Genes(IEnumerable<Gene> genes) => new Items<object>(genes.Select(gene =>
        new Table { ["verb"] = gene.Verb, ["items"] = new Items<object>(gene.Items.Select(Parts)), ["text"] = gene.Text }));

    static object Parts(Item item) =>
        new Table { ["name"] = item.Name, ["number"] = item.Amount % 1 == 0 ? (double?)item.Number : item.Amount };
}
