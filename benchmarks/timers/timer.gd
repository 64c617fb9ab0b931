# Prints the milliseconds that each call took in Godot 3, for ports.py. Each choice is a game's first, among all plans.
extends SceneTree

const Sparmate = preload("sparmate.gd")
const Opponent = preload("sparmate_opponent.gd")

var times = {"load": [], "begin": [], "update": [], "look": [], "save": []}
var began = 0


func _init():
	began = clock()
	var opponent = Sparmate.load(Opponent.DATA)
	lap("load")
	var profile = null
	for number in range(1, 201):
		var game = opponent.begin(profile)
		lap("begin")
		game.choose(opponent.start)
		game.finish("won" if number * number % 7 < 2 else "lost", [number, 500])
		lap("update")
		profile = game.save()
		lap("save")
	var watching = opponent.begin(profile)
	for number in range(1, 201):
		var seen = {"time": 5 * number}
		for kind in range(1, 61):
			seen["their.kind%d" % kind] = kind
		began = clock()
		watching.look(seen)
		lap("look")
	print(to_json(times))
	quit()


func lap(call):
	times[call].append((clock() - began) / 1000.0)
	began = clock()


# Microseconds, without those that Linux spent on other programs. Godot has no clock of CPU time.
func clock():
	var file = File.new()
	var known = file.open("/proc/self/schedstat", File.READ) == OK
	return OS.get_ticks_usec() - (int(file.get_line().split(" ")[1]) / 1000 if known else 0)
