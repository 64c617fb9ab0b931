# Plays Sparmate's training matches in Godot 4.4 or later: the side that sends more units wins.
extends SceneTree

const Base = preload("res://toy.gd")


func _init():
	say({"sparmate": "ready", "protocol": 1})
	var line = read_line()
	while line != "":
		play(int(JSON.parse_string(line).id))  # Godot reads every number as a float
		line = read_line()
	quit()


func play(id):
	var bases = [Base.new(), Base.new()]
	while bases[0].advance() and bases[1].advance():
		for seat in range(2):
			say({"sparmate": "look", "id": id, "seat": seat, "observation": bases[seat].observe()})
			bases[seat].carry_out(JSON.parse_string(read_line()).genes)
	say({"sparmate": "result", "id": id, "scores": [bases[0].sent, bases[1].sent]})


func say(message):
	print(JSON.stringify(message))


# A byte at a time, since a larger read waits until its buffer is full. Gives "" when the input has ended.
func read_line():
	var line = PackedByteArray()
	var byte = OS.read_buffer_from_stdin(1)
	while byte.size() == 1 and byte[0] != 10:
		line.append(byte[0])
		byte = OS.read_buffer_from_stdin(1)
	return line.get_string_from_utf8()
