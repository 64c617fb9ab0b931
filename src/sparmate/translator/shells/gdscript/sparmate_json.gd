# JSON text for Sparmate's run-time (MIT licence). Godot's own JSON gets the last digits of a number wrong, so an
# opponent would choose differently after each save.

const DEEPEST = 16
const WORDS = {"true": true, "false": false, "null": null}
const ESCAPES = {'"': 34, "\\": 92, "/": 47, "b": 8, "f": 12, "n": 10, "r": 13, "t": 9}
const HEX = "0123456789abcdef"
const EXACT_WHOLE = 9007199254740992  # a float holds every whole number up to this
const EXACT_POWER = 22  # and every power of ten up to this
const MOST_DIGITS = 18  # of an int

var failure := ""  # why `read` failed

var _text := ""
var _at := 0
var _powers := [1.0]


func _init():
	for power in range(EXACT_POWER):
		_powers.append(_powers[power] * 10.0)


func read(text):
	if not (text is String):
		failure = "should be text"
		return null
	_text = text
	_at = 1 if _text.length() > 0 and _code(_text) == 0xFEFF else 0
	var value = _read_value(0)
	_need(_next() == "")
	return value


# One line of ASCII.
func write(value) -> String:
	if value is float or value is int:
		return _write_number(1.0 * value)
	if value is String:
		return _write_text(value)
	var parts := ""
	if value is Array:
		for item in value:
			parts += "," + write(item)
		return "[" + parts.trim_prefix(",") + "]"
	if value is Dictionary:
		for key in value:
			parts += "," + _write_text(key) + ":" + write(value[key])
		return "{" + parts.trim_prefix(",") + "}"
	if value == null:
		return "null"
	return "true" if value else "false"


func _need(holds: bool) -> bool:
	if not holds and failure == "":
		failure = "the text seems cut off" if _at >= _text.length() else "bad JSON at " + str(_at + 1)
	return failure == ""


# The next character that is no space, or "" at the end.
func _next() -> String:
	while _at < _text.length():
		var character: String = _text[_at]
		if character > " " or not (character in " \t\r\n"):
			return character
		_at += 1
	return ""


func _take(mark: String) -> bool:
	if _next() != mark:
		return false
	_at += 1
	return true


func _read_value(depth: int):
	var first := _next()
	if first == '"':
		return _read_text()
	if first == "[" or first == "{":
		_at += 1
		if not _need(depth < DEEPEST):
			return null
		if first == "[":
			return _read_list(depth)
		return _read_object(depth)
	if first >= "a":
		for word in WORDS:
			if _text.substr(_at, word.length()) == word:
				_at += word.length()
				return WORDS[word]
	return _read_number()


func _read_list(depth: int) -> Array:
	var items := []
	if _take("]"):
		return items
	while failure == "":
		items.append(_read_value(depth + 1))
		if not _take(","):
			break
	_need(_take("]"))
	return items


func _read_object(depth: int) -> Dictionary:
	var members := {}
	if _take("}"):
		return members
	while _need(_next() == '"'):
		var key := _read_text()
		if _need(not members.has(key) and _take(":")):
			members[key] = _read_value(depth + 1)
		if not _take(","):
			break
	_need(_take("}"))
	return members


func _read_text() -> String:
	var found := ""
	_at += 1
	while failure == "":
		var quote := _text.find('"', _at)
		var plain := _text.substr(_at, (_text.length() if quote < 0 else quote) - _at)
		var escape := plain.find("\\")
		if escape < 0:
			_at += plain.length() + 1
			_need(quote >= 0)
			return found + plain
		found += plain.substr(0, escape)
		_at += escape
		var code := _read_escape()
		if code >= 0xD800 and code < 0xDC00 and _text.substr(_at, 2) == "\\u":
			code = (code - 0xD7C0) * 1024 + _read_escape() - 0xDC00
		var is_character := code > 0 and code <= 0x10FFFF and (code < 0xD800 or code > 0xDFFF)
		found += char(code if is_character else 0xFFFD)
	return found


func _read_escape() -> int:
	var letter := _text.substr(_at + 1, 1)
	_at += 2
	if letter != "u":
		_need(ESCAPES.has(letter))
		return ESCAPES.get(letter, 0)
	var code := 0
	for _place in range(4):
		var digit := HEX.find(_text.substr(_at, 1).to_lower())
		_need(digit >= 0)
		code = code * 16 + digit
		_at += 1
	return code


func _write_text(text: String) -> String:
	var written := ""
	for index in range(text.length()):
		var character: String = text[index]
		if character >= " " and character <= "~" and character != '"' and character != "\\":
			written += character
			continue
		var code := _code(character)
		if code > 0xFFFF:
			written += "\\u%04x" % (0xD7C0 + (code >> 10))
			code = 0xDC00 + (code & 1023)
		written += "\\u%04x" % code
	return '"' + written + '"'


# The first character's code. `text` has no type, since each version of Godot lacks the other's method.
func _code(text) -> int:
	return text.unicode_at(0) if Engine.get_version_info().major >= 4 else text.ord_at(0)


func _read_number() -> float:
	var negative := _take("-")
	var whole := _read_digits()
	_need(whole == "0" or not whole.begins_with("0"))
	var fraction := _read_digits() if _take(".") else ""
	var power := 0
	if _take("e") or _take("E"):
		var direction := -1 if not _take("+") and _take("-") else 1
		power = direction * int(_read_digits().lstrip("0").substr(0, 4))
	var digits := (whole + fraction).lstrip("0")
	var kept := digits.substr(0, MOST_DIGITS)
	var size := _decimal(int(kept), power - fraction.length() + digits.length() - kept.length())
	return -size if negative else size


func _read_digits() -> String:
	var first := _at
	var end := _text.length()
	while _at < end and _text[_at] in "0123456789":
		_at += 1
	_need(_at > first)
	return _text.substr(first, _at - first)


func _write_number(number: float) -> String:
	var size: float = abs(number)
	if size == floor(size) and size <= EXACT_WHOLE:
		return str(int(number))
	var whole := 0
	var power := 0
	for digits in [15, 17, MOST_DIGITS]:  # the logarithm may be one out, and leave 17 digits one short
		power = int(floor(log(size) / log(10.0))) + 1 - digits
		var parts := _scaled(size, 0.0, -power)
		whole = int(parts[0]) + int(round(parts[0] - floor(parts[0]) + parts[1]))
		if _decimal(whole, power) == size:
			break
	var brief := str(whole).rstrip("0")
	return ("-" if number < 0.0 else "") + brief + "e" + str(power + str(whole).length() - brief.length())


# The float that is nearest to whole * 10 ^ power.
func _decimal(whole: int, power: int) -> float:
	var rounded := 1.0 * whole  # Godot 3's float() rounds to 32 bits
	if power == 0:
		return rounded
	var parts := _scaled(rounded, 1.0 * (whole - int(rounded)), power)
	return parts[0] if is_nan(parts[1]) else parts[0] + parts[1]


# (high + low) * 10 ^ power as two floats, the second of which holds what the first has lost by rounding.
func _scaled(high: float, low: float, power: int) -> Array:
	while power != 0:
		var step := int(clamp(power, -EXACT_POWER, EXACT_POWER))
		var factor: float = _powers[int(abs(step))]
		if step > 0:
			low = low * factor + _lost(high, factor)
			high = high * factor
		else:
			var quotient := high / factor
			low = (high - quotient * factor - _lost(quotient, factor) + low) / factor
			high = quotient
		power -= step
	return [high, low]


# What one * other loses by rounding. Each is cut in halves, whose products are exact (Dekker, 1971).
func _lost(one: float, other: float) -> float:
	var a := one * 134217729.0
	a -= a - one
	var b := other * 134217729.0
	b -= b - other
	return a * b - one * other + a * (other - b) + (one - a) * b + (one - a) * (other - b)
