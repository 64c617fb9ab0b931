using System;
using System.Collections.Generic;
using System.Linq;
using Sparmate;

// A stand-in for your game. Anything takes 15 seconds to make, and after 200 the player has two flyers.
class Base
{
    public readonly List<string> Log = new List<string>();
    readonly Dictionary<string, double> home = new Dictionary<string, double> { ["barracks"] = 1 };
    readonly SortedDictionary<string, double> due = new SortedDictionary<string, double>(StringComparer.Ordinal);
    double time, attacks, sent;

    public bool BeatThePlayer => sent >= 30;

    public Dictionary<string, double> Observe()
    {
        var seen = new Dictionary<string, double> { ["time"] = time, ["my.attacks"] = attacks, ["their.flyer"] = time >= 200 ? 2 : 0 };
        foreach (var kind in home) seen["my." + kind.Key] = seen["home." + kind.Key] = kind.Value;  // no attacker comes back
        return seen;
    }

    public void CarryOut(IReadOnlyList<Gene> genes)
    {
        foreach (var gene in genes)
        {
            if (gene.Verb == "build" || gene.Verb == "research") Order(gene.Items[0].Name);
            else if (gene.Verb == "workers") Have("worker", gene.Items[0].Amount);
        }
        var guard = genes.Where(gene => gene.Verb == "defend").SelectMany(gene => gene.Items).ToList();
        var force = genes.Where(gene => gene.Verb == "attack").SelectMany(gene => gene.Items).ToList();
        foreach (var unit in guard) Have(unit.Name, unit.Amount);
        bool ready = force.Count > 0 && genes.All(gene => gene.Verb != "hold");
        foreach (var unit in force)
            ready &= Have(unit.Name, unit.Amount + guard.Where(kept => kept.Name == unit.Name).Sum(kept => kept.Amount));
        if (ready) Send(force);
    }

    // Runs five seconds, and says whether the game goes on.
    public bool Advance()
    {
        time += 5;
        foreach (string name in due.Keys.Where(name => due[name] == time).ToList())
        {
            Log.Add($"{time} have {name}");
            home[name] = Count(name) + 1;
            due.Remove(name);
        }
        return time < 600;
    }

    double Count(string name) => home.ContainsKey(name) ? home[name] : 0;

    bool Have(string name, double count)
    {
        if (Count(name) < count) Order(name);
        return Count(name) >= count;
    }

    void Order(string name)
    {
        if (!due.ContainsKey(name)) due[name] = time + 15;  // unless one is under way
    }

    void Send(List<Item> force)
    {
        attacks += 1;
        foreach (var unit in force)
        {
            Log.Add($"{time} send {unit.Name} {unit.Number}");
            home[unit.Name] -= unit.Amount;
            sent += unit.Amount;
        }
    }
}
