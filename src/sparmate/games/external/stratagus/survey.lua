-- The part of an observation that both games share. Like their stock AIs, it sees through the fog.
local HOME = 0.35 -- of the way between two starts; units within it of a side's start are in its base
local SIDES = {"army", "home", "attacking", "intruders", "air", "antiair"}

local function apart(x, y, place) return math.max(math.abs(x - place.x), math.abs(y - place.y)) end

local function count(seen, owner, seat, other_start, reach)
  local start = hands.start(seat)
  local function add(name, amount) seen[owner .. name] = seen[owner .. name] + amount end
  hands.each_unit(seat, function(name, x, y)
    add(name, 1)
    local fighter = hands.FIGHTERS[name]
    if not fighter then return end
    add("army", fighter.worth)
    add(apart(x, y, start) <= reach and "home" or "attacking", fighter.worth)
    if apart(x, y, other_start) <= reach then add("intruders", fighter.worth) end
    if fighter.air then add("air", fighter.worth) end
    if fighter.antiair then add("antiair", fighter.worth) end
  end)
end

local function nearest_enemy(own)
  local start, nearest, least = hands.start(own), own, nil
  for seat = 0, PlayerNumNeutral - 1 do
    if seat ~= own and Players[own]:IsEnemy(Players[seat]) and hands.alive(seat) then
      local distance = apart(start.x, start.y, hands.start(seat))
      if not least or distance < least then nearest, least = seat, distance end
    end
  end
  return least and nearest, least or 0
end

-- `their` is the enemy that started nearest. Buildings that are going up count too.
return function(run)
  local own = AiPlayer()
  local enemy, distance = nearest_enemy(own)
  local seen = {time = GameCycle / 30, ["map.distance"] = distance, ["my.attacks"] = run.attacks}
  for _, names in ipairs({SIDES, hands.NAMES}) do
    for _, name in ipairs(names) do seen["my." .. name], seen["their." .. name] = 0, 0 end
  end
  count(seen, "my.", own, hands.start(enemy or own), HOME * distance)
  if enemy then count(seen, "their.", enemy, hands.start(own), HOME * distance) end
  hands.observe(run, seen)
  return seen
end
