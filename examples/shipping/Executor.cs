using System.Collections.Generic;
using System.Linq;
using Sparmate;

// Carries genes out in order. Call Tick a few times a second.
class Executor
{
    readonly Base home;
    readonly Session game;
    readonly Dictionary<string, long> keep, guard = new Dictionary<string, long>();
    Queue<Gene> genes = new Queue<Gene>();
    Gene lastAttack;
    string state;

    public Executor(Base home, Session game, string start)
    {
        this.home = home;
        this.game = game;
        state = start;
        keep = home.Buildings();
    }

    public void Tick()
    {
        foreach (var kept in keep.Concat(guard)) Have(kept.Key, kept.Value);  // rebuilds whatever was lost
        if (genes.Count == 0 && state != null)  // the last gene has led to a new state
        {
            var choice = game.Choose(state);
            genes = new Queue<Gene>(choice.Genes);
            state = choice.Next;
        }
        if (genes.Count == 0 && lastAttack != null) genes.Enqueue(lastAttack);  // the script is over
        if (genes.Count > 0 && CarryOut(genes.Peek())) genes.Dequeue();  // else it waits for the next tick
    }

    bool CarryOut(Gene gene)
    {
        string name = gene.Items[0].Name;
        switch (gene.Verb)
        {
            case "workers": keep["worker"] = gene.Items[0].Number.Value; break;
            case "research": home.Research(name); break;
            case "defend":
                guard.Clear();
                foreach (var item in gene.Items) guard[item.Name] = item.Number.Value;
                break;
            case "build":
                if (!Have(name, Get(keep, name) + 1)) return false;
                keep[name] = Get(keep, name) + 1;
                break;
            case "attack":
                if (gene.Items.Count(unit => !Have(unit.Name, unit.Number.Value + Get(guard, unit.Name))) > 0) return false;
                home.Send(gene.Items);
                lastAttack = gene;
                break;
        }
        return true;
    }

    bool Have(string name, long count)
    {
        if (home.Count(name) < count) home.Order(name);
        return home.Count(name) >= count;
    }

    static long Get(Dictionary<string, long> counts, string name) => counts.ContainsKey(name) ? counts[name] : 0;
}
