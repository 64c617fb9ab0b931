-- A stand-in for your game. Anything takes three ticks to make, and the player razes the barracks once.
local base, time, sent, home, orders = {}, 0, 0, { barracks = 1 }, {}

local function say(...) print(table.concat({ time, ... }, " ")) end

function base.buildings() return { barracks = 1 } end
function base.count(name) return home[name] or 0 end
function base.order(name) orders[name] = orders[name] or time + 3 end
function base.research(name) say("research", name) end
function base.beat_the_player() return sent >= 40 end

function base.send(items)
  for _, item in ipairs(items) do
    say("send", item.name, item.number)
    home[item.name], sent = base.count(item.name) - item.number, sent + item.number
  end
end

-- Runs one tick, and says whether the game goes on.
function base.advance()
  time = time + 1
  if time == 40 then
    say("lose barracks")
    home.barracks = home.barracks - 1
  end
  local done = {}
  for name, due in pairs(orders) do
    if due == time then done[#done + 1] = name end
  end
  table.sort(done)
  for _, name in ipairs(done) do
    say("have", name)
    home[name], orders[name] = base.count(name) + 1, nil
  end
  return time < 150
end

return base
