# Plays one game. It needs the files of `sparmate export opponent.json --to gdscript --out addons/sparmate`.
extends Label

const Sparmate = preload("res://addons/sparmate/sparmate.gd")
const Opponent = preload("res://addons/sparmate/sparmate_opponent.gd")
const SAVE = "user://save.cfg"

var base = preload("res://toy.gd").new()
var save = ConfigFile.new()
var game


func _ready():
	randomize()
	save.load(SAVE)  # a new player has none
	var opponent = Sparmate.load(Opponent.DATA)
	game = opponent.begin(save.get_value("opponent", "profile", ""), {"seed": randi()})


func _process(_delta):
	if base.advance():
		base.carry_out(game.look(base.observe()))
		text = base.diary
		return
	var outcome = "won" if base.beat_the_player() else "lost"
	game.finish(outcome)
	save.set_value("opponent", "profile", game.save())
	save.save(SAVE)
	text = "The opponent %s.\n%s" % [outcome, base.diary]
	print(base.diary)
	set_process(false)
	if "--once" in OS.get_cmdline_args():
		get_tree().quit()
