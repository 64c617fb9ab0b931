using System;
using System.Collections.Generic;
using System.Linq;
using Sparmate;

// A stand-in for your game. Anything takes three ticks to make, and the player razes the barracks once.
class Base
{
    readonly Dictionary<string, long> home = new Dictionary<string, long> { ["barracks"] = 1 };
    readonly SortedDictionary<string, long> orders = new SortedDictionary<string, long>(StringComparer.Ordinal);
    long time, sent;

    public bool BeatThePlayer => sent >= 40;
    public Dictionary<string, long> Buildings() => new Dictionary<string, long> { ["barracks"] = 1 };
    public long Count(string name) => home.ContainsKey(name) ? home[name] : 0;
    public void Research(string name) => Console.WriteLine($"{time} research {name}");

    public void Order(string name)
    {
        if (!orders.ContainsKey(name)) orders[name] = time + 3;
    }

    public void Send(IEnumerable<Item> items)
    {
        foreach (var item in items)
        {
            Console.WriteLine($"{time} send {item.Name} {item.Number}");
            home[item.Name] = Count(item.Name) - item.Number.Value;
            sent += item.Number.Value;
        }
    }

    // Runs one tick, and says whether the game goes on.
    public bool Advance()
    {
        if (++time == 40)
        {
            Console.WriteLine($"{time} lose barracks");
            home["barracks"] -= 1;
        }
        foreach (string name in orders.Keys.Where(name => orders[name] == time).ToList())
        {
            Console.WriteLine($"{time} have {name}");
            home[name] = Count(name) + 1;
            orders.Remove(name);
        }
        return time < 150;
    }
}
