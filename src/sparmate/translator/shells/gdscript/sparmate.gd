# Sparmate's run-time for Godot 4 and Godot 3 (MIT licence).
#
#   var opponent = Sparmate.load(preload("sparmate_opponent.gd").DATA)
#   var game = opponent.begin(saved_profile)   # null or "" for a new player
#   var orders = game.look(observation)        # as often as you like; carry out these genes
#   game.finish("lost")
#   saved_profile = game.save()
#
# A bad call or a damaged profile changes nothing. It gives null, puts the cause in the object's `error`, and
# reports it with push_error. After a good call, `error` is "".

const SparmateCore = preload("sparmate_core.gd")
const SparmateJson = preload("sparmate_json.gd")


# The opponent holds nothing about any player, so all players can share it.
static func load(data: String):
	var opponent = SparmateOpponentCalls.new()
	return opponent if opponent._open(data) else null


class SparmateCalls:
	var error := ""
	var _core = SparmateCore.new()
	var _inner

	# Calls a function of the core. Gives null if that fails.
	func _ask(function: String, arguments: Array):
		_core.failed = false
		var answer = _core.callv(function, arguments)
		return _checked(answer, _core.failure if _core.failed else "")

	func _read(text, place: String):
		var json = SparmateJson.new()
		var value = json.read(text)
		if json.failure != "":
			return _checked(null, place + ": " + json.failure)
		return null if _ask("read_keys", [value, place]) == null else value

	func _checked(answer, cause: String):
		error = cause
		if cause == "":
			return answer
		push_error("sparmate: " + cause)
		return null


class SparmateSessionCalls extends SparmateCalls:
	# The genes that are in force, given the named numbers that the opponent can see.
	func look(observation = null):
		var genes = _ask("game_look", [_inner, observation])
		return null if genes == null else _copied(genes)

	# For a game that follows the states itself. The tactic for a state just entered: its id in `tactic`, its `genes`,
	# and in `next` the state that they lead to, or null. `scores` is [the opponent's, the player's].
	func choose(state, observation = null, scores = null):
		var choice = _ask("choose_tactic", [_inner, str(state), observation, scores])
		if choice == null:
			return null
		var next = null if choice.next == "" else choice.next
		return {"tactic": choice.tactic, "genes": _copied(choice.genes), "next": next}

	# Judges, in mid-game, the choices made since the last reward: from 0 (bad) to 1 (good).
	func reward(value) -> void:
		_ask("give_reward", [_inner, value])

	# Ends the game as the opponent sees it: "won", "lost", "draw" or "abandoned". Gives its fitness, if it has one.
	func finish(outcome, scores = null, observation = null):
		var fitness = _ask("finish_game", [_inner, str(outcome), scores, observation])
		return null if fitness == SparmateCore.NO_FITNESS else fitness

	# A sentence on what it believes about this player.
	func belief():
		return _ask("explain_player", [_inner])

	# A sentence on why it chose its plan, during the game or after it.
	func reason():
		return _ask("explain_plan", [_inner])

	# The profile as one line of ASCII, with the game if it is still in progress.
	func save() -> String:
		return SparmateJson.new().write(_ask("save_profile", [_inner]))

	# The caller's own copy. A gene has `verb`, `text` and `items`; an item has `name`, and `number` or null.
	func _copied(genes: Array) -> Array:
		var copies := []
		for gene in genes:
			var items := []
			for item in gene.items:
				var number = item.number
				if floor(number) == number:
					number = int(number)
				items.append({"name": item.name, "number": number if item.numbered else null})
			copies.append({"verb": gene.verb, "items": items, "text": gene.text})
		return copies


class SparmateOpponentCalls extends SparmateCalls:
	var start := ""  # the first state of a game
	var look_period := 0.0  # the game time between the looks that it was trained with
	var personas := []  # the ways to play that a game can ask for, each with its `name` and `about`

	# Starts a game against the player whose profile this is. The options are `map`, `level` or `win_rate`,
	# `persona`, `frozen`, `seed` for a new profile, and `resume` to go on with the game that was saved in the
	# profile. Without `resume`, such a game counts as abandoned.
	func begin(profile = null, options = {}):
		var saved = null
		if profile != null and str(profile) != "":
			saved = _read(profile, "profile")
			if saved == null:
				return null
		var game = SparmateSessionCalls.new()
		game._inner = _ask("begin_game", [_inner, saved, {} if options == null else options])
		return game if error == "" else null

	func _open(data: String) -> bool:
		var value = _read(data, "opponent")
		if value != null:
			_inner = _ask("load_opponent", [value])
		if _inner == null:
			return false
		start = _inner.start
		look_period = _inner.look_period
		for persona in _inner.personas:
			personas.append({"name": persona.name, "about": persona.about})
		return true
