using System;
using System.IO;
using Sparmate;

// Plays one game. Build and run it beside the files of `sparmate export opponent.json --to csharp`.
static class Play
{
    static void Main()
    {
        var opponent = Opponent.Load(File.ReadAllText("SparmateOpponent.json"));
        const string save = "profile.txt";  // in a real game, a field of the player's save file
        var game = opponent.Begin(File.Exists(save) ? File.ReadAllText(save) : null);

        var home = new Base();
        while (home.Advance()) home.CarryOut(game.Look(home.Observe()));

        game.Finish(home.BeatThePlayer ? Outcome.Won : Outcome.Lost);
        File.WriteAllText(save, game.Save());
        Console.WriteLine(string.Join("\n", home.Log));
    }
}
