# A stand-in for your game. Anything takes 15 seconds to make, and after 200 the player has two flyers.

var time = 0
var attacks = 0
var sent = 0
var home = {"barracks": 1}
var due = {}
var diary = ""


func observe():
	var seen = {"time": time, "my.attacks": attacks, "their.flyer": 2 if time >= 200 else 0}
	for kind in home:
		seen["my." + kind] = home[kind]
		seen["home." + kind] = home[kind]  # in this toy, no attacker comes back
	return seen


func carry_out(genes):
	var orders = {}
	for gene in genes:
		orders[gene.verb] = gene.items
		if gene.verb == "build" or gene.verb == "research":
			order(gene.items[0].name)
		elif gene.verb == "workers":
			have("worker", gene.items[0].number)
	var guard = {}
	for unit in orders.get("defend", []):
		guard[unit.name] = unit.number
		have(unit.name, unit.number)
	var complete = orders.has("attack")
	for unit in orders.get("attack", []):
		complete = have(unit.name, unit.number + guard.get(unit.name, 0)) and complete
	if complete and not orders.has("hold"):
		send(orders.attack)


func have(kind, count):
	if home.get(kind, 0) < count:
		order(kind)
	return home.get(kind, 0) >= count


func order(kind):
	if not due.has(kind):  # unless one is under way
		due[kind] = time + 15


func send(force):
	attacks += 1
	for unit in force:
		diary += "%d send %s %d\n" % [time, unit.name, unit.number]
		home[unit.name] -= unit.number
		sent += unit.number


# Runs five seconds, and says whether the game goes on.
func advance():
	time += 5
	var kinds = due.keys()
	kinds.sort()
	for kind in kinds:
		if due[kind] == time:
			diary += "%d have %s\n" % [time, kind]
			home[kind] = home.get(kind, 0) + 1
			due.erase(kind)
	return time < 600


func beat_the_player():
	return sent >= 30
