-- A stand-in for your game. Anything takes 15 seconds to make, and after 200 the player has two flyers.
local Base = {}
Base.__index = Base

function Base.new()
  return setmetatable({ time = 0, attacks = 0, sent = 0, home = { barracks = 1 }, due = {}, log = {} }, Base)
end

function Base:observe()
  local seen = { time = self.time, ["my.attacks"] = self.attacks, ["their.flyer"] = self.time >= 200 and 2 or 0 }
  for name, count in pairs(self.home) do
    seen["my." .. name], seen["home." .. name] = count, count -- in this toy, no attacker comes back
  end
  return seen
end

function Base:carry_out(genes)
  local orders, guard = {}, {}
  for _, gene in ipairs(genes) do
    orders[gene.verb] = gene.items
    if gene.verb == "build" or gene.verb == "research" then self:order(gene.items[1].name) end
    if gene.verb == "workers" then self:have("worker", gene.items[1].number) end
  end
  for _, unit in ipairs(orders.defend or {}) do
    guard[unit.name] = unit.number
    self:have(unit.name, unit.number)
  end
  local ready = orders.attack and not orders.hold
  for _, unit in ipairs(orders.attack or {}) do
    ready = self:have(unit.name, unit.number + (guard[unit.name] or 0)) and ready
  end
  if ready then self:send(orders.attack) end
end

function Base:have(name, count)
  if (self.home[name] or 0) < count then self:order(name) end
  return (self.home[name] or 0) >= count
end

function Base:order(name) self.due[name] = self.due[name] or self.time + 15 end -- unless one is under way

function Base:send(force)
  self.attacks = self.attacks + 1
  for _, unit in ipairs(force) do
    table.insert(self.log, self.time .. " send " .. unit.name .. " " .. unit.number)
    self.home[unit.name], self.sent = self.home[unit.name] - unit.number, self.sent + unit.number
  end
end

-- Runs five seconds, and says whether the game goes on.
function Base:advance()
  self.time = self.time + 5
  local done = {}
  for name, due in pairs(self.due) do
    if due == self.time then table.insert(done, name) end
  end
  table.sort(done)
  for _, name in ipairs(done) do
    table.insert(self.log, self.time .. " have " .. name)
    self.home[name], self.due[name] = (self.home[name] or 0) + 1, nil
  end
  return self.time < 600
end

function Base:beat_the_player() return self.sent >= 30 end

return Base
