// Makes the calls on standard input, a JSON list a line, and prints an answer a line. See drivers.py.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Sparmate;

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
        using (var output = new StreamWriter(Console.OpenStandardOutput()))
            for (string line; (line = Console.ReadLine()) != null;)
            {
                var call = Json.Read(line, "call").List(part => part);
                try { output.WriteLine(Answer(call)); }
                catch (SparmateException) { output.WriteLine("\"refused\""); }
            }
    }

    static string Answer(List<Json> call)
    {
        switch (call[0].Text())
        {
            case "load":
                opponent = Opponent.Load(call[1].Text());
                return Json.Write(opponent.Start);
            case "begin":
                game = Begin(call[1].Text(), call[2]);
                return "null";
            case "again":
                game = Begin(game.Save(), call[1]);
                return "null";
            case "choose":
                return Write(game.Choose(call[1].Text(), call[2].IsNull ? null : call[2].Table(Number), ToScores(call[3])));
            case "reward":
                game.Reward(Number(call[1]));
                return "null";
            case "finish":
                var fitness = game.Finish(Named<Outcome>(call[1]), ToScores(call[2]));
                return fitness == null ? "null" : Json.Write(fitness.Value);
            default:
                return game.Save();
        }
    }

    static Session Begin(string profile, Json options) => opponent.Begin(
        profile,
        map: options.Has("map") ? options["map"].Text() : "",
        winRate: options.Has("win_rate") ? Number(options["win_rate"]) : (double?)null,
        level: options.Has("level") ? Named<Level>(options["level"]) : Level.Hard,
        frozen: options.Has("frozen") && options["frozen"].Flag(),
        seed: options.Has("seed") ? options["seed"].Whole(long.MinValue, long.MaxValue) : 0,
        resume: options.Has("resume") && options["resume"].Flag());

    // Any other name stands for a value outside the enum.
    static T Named<T>(Json name) where T : struct
    {
        T value;
        return Enum.TryParse(name.Text(), true, out value) ? value : (T)Enum.ToObject(typeof(T), 99);
    }

    // JSON has no NaN, so a call holds null in its place.
    static double Number(Json number) => number.IsNull ? double.NaN : number.Number(double.MinValue, double.MaxValue);

    static Scores ToScores(Json pair) => pair.IsNull ? null : new Scores(pair.List(Number)[0], pair.List(Number)[1]);

    static string Write(Choice choice) =>
        "[" + Json.Write(choice.Tactic) + "," + Json.Write(choice.Genes.ToList(), Write) + ","
        + (choice.Next == null ? "null" : Json.Write(choice.Next)) + "]";

    static string Write(Gene gene) =>
        "[" + Json.Write(gene.Text) + "," + Json.Write(gene.Verb) + "," + Json.Write(gene.Items.ToList(), Write) + "]";

    static string Write(Item item) =>
        "[" + Json.Write(item.Name) + "," + (item.Number?.ToString(CultureInfo.InvariantCulture) ?? "null") + "]";
}
