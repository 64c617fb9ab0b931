-- Carries genes out in order. Call the function that it returns a few times a second.
return function(base, game, state)
  local genes, keep, guard, last_attack = {}, base.buildings(), {}, nil

  local function have(name, count)
    if base.count(name) < count then base.order(name) end
    return base.count(name) >= count
  end

  local function carry_out(gene)
    local name, ready = gene.items[1].name, true
    if gene.verb == "workers" then
      keep.worker = gene.items[1].number
    elseif gene.verb == "research" then
      base.research(name)
    elseif gene.verb == "defend" then
      guard = {}
      for _, item in ipairs(gene.items) do guard[item.name] = item.number end
    elseif gene.verb == "build" then
      ready = have(name, (keep[name] or 0) + 1)
      if ready then keep[name] = (keep[name] or 0) + 1 end
    elseif gene.verb == "attack" then
      for _, item in ipairs(gene.items) do ready = have(item.name, item.number + (guard[item.name] or 0)) and ready end
      if ready then base.send(gene.items) end
      last_attack = gene
    end
    return ready
  end

  return function()
    for name, count in pairs(keep) do have(name, count) end -- rebuilds whatever was lost
    for name, count in pairs(guard) do have(name, count) end
    if not genes[1] and state then -- the last gene has led to a new state
      local choice = game:choose(state)
      genes, state = choice.genes, choice.next
    end
    genes[1] = genes[1] or last_attack -- the script is over
    if genes[1] and carry_out(genes[1]) then table.remove(genes, 1) end -- else it waits for the next tick
  end
end
