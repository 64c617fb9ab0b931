namespace Sparmate
{
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A choice that still waits for its reward.</summary>
    internal sealed class Pick
    {
        public string Tactic, Plan;
        public Scores Scores;

        public static Pick Read(Json data)
        {
            var parts = data.List(part => part);
            data.Expect(parts.Count == 2 || parts.Count == 4, "a tactic, a plan and perhaps two scores");
            var scores = parts.Count == 2 ? null : new Scores(parts[2].Number(0), parts[3].Number(0));
            return new Pick { Tactic = parts[0].Text(), Plan = parts[1].Text(), Scores = scores };
        }

        public string Write()
        {
            string scores = Scores == null ? "" : "," + Json.Write(Scores.Own) + "," + Json.Write(Scores.Other);
            return "[" + Json.Write(Tactic) + "," + Json.Write(Plan) + scores + "]";
        }
    }

    /// <summary>A game in progress.</summary>
    internal sealed class GameState
    {
        public const int MostPicks = 64;
        public string Map, Plan = "";
        public double? WinRate;
        public bool Calm, Frozen, Attacked;
        public List<Pick> Picks = new List<Pick>();

        public static GameState Read(Json data)
        {
            data.OnlyKeys("map", "win_rate", "calm", "frozen", "plan", "attacked", "picks");
            var picks = data["picks"].List(Pick.Read);
            data["picks"].Expect(picks.Count <= MostPicks, "a shorter list");
            return new GameState
            {
                Map = data["map"].Text(),
                WinRate = data["win_rate"].IsNull ? (double?)null : data["win_rate"].Number(0, 1),
                Calm = data["calm"].Flag(),
                Frozen = data["frozen"].Flag(),
                Plan = data["plan"].Text(),
                Attacked = data["attacked"].Flag(),
                Picks = picks,
            };
        }

        public string Write() =>
            "{\"map\":" + Json.Write(Map) + ",\"win_rate\":" + (WinRate == null ? "null" : Json.Write(WinRate.Value))
            + ",\"calm\":" + Json.Write(Calm) + ",\"frozen\":" + Json.Write(Frozen) + ",\"plan\":" + Json.Write(Plan)
            + ",\"attacked\":" + Json.Write(Attacked) + ",\"picks\":" + Json.Write(Picks, pick => pick.Write()) + "}";
    }

    /// <summary>What an opponent has learnt about one player, its random state, and any game in progress.</summary>
    internal sealed class Profile
    {
        const long Multiplier = 48271, Modulus = 2147483647, HalfWord = 65536;
        public Dictionary<string, List<double>> Memory = new Dictionary<string, List<double>>();
        public long Games;
        public double Owed;
        public GameState Game;
        string learner;
        List<string> ids = new List<string>();
        long random;

        /// <summary>A new profile. The generator is linear, so close seeds are stirred apart.</summary>
        public Profile(long seed)
        {
            random = (seed % (Modulus - 1) + (Modulus - 1)) % (Modulus - 1) + 1;
            for (int round = 0; round < 4; round++)
            {
                Draw();
                random = (random + random % HalfWord * (random / HalfWord + 1)) % (Modulus - 1) + 1;
            }
        }

        public Profile(string text, Json limits)
        {
            var data = Json.ReadStamped(text, "profile", "profile");
            data.OnlyKeys("format", "version", "learner", "ids", "memory", "random", "games", "owed", "game");
            learner = data["learner"].Text();
            ids = data["ids"].List(id => id.Text());
            Memory = data["memory"].Table(column => column.Numbers());
            data["memory"].Expect(Memory.Values.All(column => column.Count == ids.Count), "a number for each id");
            foreach (var column in Memory.Where(column => limits.Has(learner + "." + column.Key)))
            {
                var limit = limits[learner + "." + column.Key].Numbers();
                foreach (double x in column.Value) Json.InRange("profile: memory", x, limit[0], limit[1]);
            }
            random = data["random"].Whole(1, Modulus - 1);
            Games = data["games"].Whole(0, (long)Scores.Most);
            Owed = data["owed"].Number();
            Game = data["game"].IsNull ? null : GameState.Read(data["game"]);
        }

        /// <summary>Fits this to an opponent, which may be a retrained one: ids that remain keep their numbers.</summary>
        public void CarryOver(Learner to)
        {
            var old = Learner.Positions(ids);
            var memory = new Dictionary<string, List<double>>();
            foreach (var initial in to.Initial)
            {
                var column = memory[initial.Key] = new List<double>(initial.Value);
                if (learner != to.Name || !Memory.ContainsKey(initial.Key)) continue;
                for (int i = 0; i < column.Count; i++)
                    if (old.ContainsKey(to.Ids[i])) column[i] = Memory[initial.Key][old[to.Ids[i]]];
            }
            Memory = memory;
            learner = to.Name;
            ids = to.Ids;
        }

        public double Draw()
        {
            random = random * Multiplier % Modulus;
            return (double)random / Modulus;
        }

        /// <summary>An index, with a chance in proportion to its weight.</summary>
        public int Spin(List<double> weights)
        {
            double total = 0;
            foreach (double weight in weights) total += weight;
            double left = Draw() * total;
            for (int index = 0; index < weights.Count; index++)
            {
                left -= weights[index];
                if (left < 0) return index;
            }
            return weights.Count - 1;
        }

        public string Write()
        {
            var columns = Memory.Select(column => Json.Write(column.Key) + ":" + Json.Write(column.Value, Json.Write));
            return "{\"format\":\"sparmate-profile\",\"version\":1,\"learner\":" + Json.Write(learner)
                + ",\"ids\":" + Json.Write(ids, Json.Write) + ",\"memory\":{" + string.Join(",", columns)
                + "},\"random\":" + Json.Write(random) + ",\"games\":" + Json.Write(Games) + ",\"owed\":" + Json.Write(Owed)
                + ",\"game\":" + (Game == null ? "null" : Game.Write()) + "}";
        }
    }
}
