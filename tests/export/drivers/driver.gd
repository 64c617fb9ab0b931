# Makes the calls of calls.jsonl, in Godot 3 or 4. See hosts.py.
extends SceneTree

const Sparmate = preload("export0/sparmate.gd")
const Json = preload("export0/sparmate_json.gd")

var json = Json.new()
var opponent
var game


func _init():
	var calls = open("res://calls.jsonl", 1)
	var answers = open("res://answers.jsonl", 2)
	var line = calls.get_line()
	while line != "":
		var arguments = revived(json.read(line))
		answers.store_line(answer(arguments.pop_front(), arguments))
		line = calls.get_line()
	answers.close()
	quit()


# Each version's class for files is unknown to the other's compiler.
func open(path, mode):
	var script = GDScript.new()
	if Engine.get_version_info().major >= 4:
		script.source_code = "static func open(path, mode):\n\treturn FileAccess.open(path, mode)"
	else:
		script.source_code = "static func open(path, mode):\n\tvar file = File.new()\n\tfile.open(path, mode)\n\treturn file"
	script.reload()
	return script.open(path, mode)


func answer(method, arguments):
	if method == "load":
		opponent = Sparmate.load(load("res://" + arguments[0] + "/sparmate_opponent.gd").DATA)
		return json.write(opponent.start)
	if method == "begin" or method == "again":
		var begun = opponent.begin(game.save() if method == "again" else arguments[0], arguments.back())
		if begun == null:
			return '"refused"' if opponent.error != "" else '"no cause"'
		game = begun
		return "null"
	var found = game.callv(method, arguments)
	if game.error != "":
		return '"refused"'
	return found if method == "save" else json.write(found)


func revived(value):
	if value is Array:
		for index in range(value.size()):
			value[index] = revived(value[index])
	elif value is Dictionary:
		for key in value:
			value[key] = revived(value[key])
	elif value is String and value == "NaN":
		return NAN
	return value
