# The logic of Sparmate's run-time (MIT licence). A game calls sparmate.gd, and not this file.
# After the first part, it was generated from Sparmate's Python, so it makes the same choices.

# What the core asks of GDScript ---------------------------------------------------------------------------

# GDScript has no exceptions. A function that fails sets these, and each caller returns when it sees `failed`.
var failed := false
var failure := ""

func fail(message: String) -> void:
	failed = true
	failure = message

func quoted(text: String) -> String:
	return '"' + text.c_escape() + '"'

func hint(_name: String, choices: Array) -> String:
	var cure := "choose from "
	for index in range(smaller(choices.size(), 12)):
		cure += ("" if index == 0 else ", ") + choices[index]
	return cure

func floor_(number: float) -> int:
	return int(floor(number))

func lower(text: String) -> String:
	if text == text.to_lower():
		return text
	var lowered := ""
	for index in range(text.length()):
		var letter: String = text[index]
		lowered += letter.to_lower() if letter >= "A" and letter <= "Z" else letter
	return lowered

func json_kind(value) -> String:
	if value == null:
		return "null"
	if value is float or value is int:
		return "number"
	if value is String:
		return "text"
	if value is Array:
		return "list"
	if value is Dictionary:
		return "object"
	if value is bool:
		return "flag"
	var is_string_name: bool = Engine.get_version_info().major >= 4 and typeof(value) == 21  # Godot 3 has no such type
	return "text" if is_string_name else "other"

func json_flag(value) -> bool:
	return value

func json_number(value) -> float:
	return 1.0 * value

func json_text(value) -> String:
	return str(value)

func json_items(value) -> Array:
	return value

func json_keys(value) -> Array:
	var keys := []
	for key in value:
		keys.append(str(key))
	keys.sort()
	return keys

func json_get(value, key: String):
	return value.get(key)

func make_null():
	return null

func make_flag(flag: bool):
	return flag

func make_number(number: float):
	return number

func make_text(text: String):
	return text

func make_list(items: Array):
	return items

func make_object(keys: Array, values: Array):
	var object := {}
	for index in range(keys.size()):
		object[keys[index]] = values[index]
	return object

# Godot 3's own min, max and float round to 32 bits.
func smaller(one, other):
	return other if other < one else one

func larger(one, other):
	return other if other > one else one

func repeated(item, count: int) -> Array:
	var items := []
	for _index in range(count):
		items.append(item)
	return items

func popped(items: Array, index: int):
	var item = items[index]
	for later in range(index + 1, items.size()):  # each version of Godot has its own name for removing one
		items[later - 1] = items[later]
	items.pop_back()
	return item
