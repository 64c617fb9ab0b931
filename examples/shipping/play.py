"""Plays one game. Run it in a folder with an opponent.json."""

from pathlib import Path

from executor import Executor
from toy import Base

from sparmate import runtime

opponent = runtime.load("opponent.json")
save = Path("profile.txt")  # in a real game, a field of the player's save file
game = opponent.begin(save.read_text() if save.exists() else None)

base = Base()
executor = Executor(base, game.choose, "1")
while base.advance():
    executor.tick()

game.finish("won" if base.beat_the_player() else "lost")
save.write_text(game.save())
