"""Plays one game. Run it in a folder with an opponent.json."""

from pathlib import Path

from toy import Base

from sparmate import runtime

opponent = runtime.load("opponent.json")
save = Path("profile.txt")  # in a real game, a field of the player's save file
game = opponent.begin(save.read_text() if save.exists() else None)

base = Base()
while base.advance():
    base.carry_out(game.look(base.observe()))

game.finish("won" if base.beat_the_player() else "lost")
save.write_text(game.save())
print(*base.log, sep="\n")
