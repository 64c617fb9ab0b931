
-- A fixed script, with the `look` and `save` of an opponent's game. `saved` is what `save` gave, if anything.
return function(text, saved)
  local script, reactions = json.read(text, "script"), {}
  for index, reaction in ipairs(script.reactions) do reactions[index] = core.load_reaction(reaction) end

  local function tactic(state, genes)
    local found = script.tactics[state] or {genes = {}, next = ""}
    for _, gene in ipairs(found.genes) do genes[#genes + 1] = core.load_gene(gene) end
    return genes, found.next
  end

  local rules = core.load_runner_rules(script.rules)
  local mind = {runner = core.new_runner(rules)}
  if saved then
    local data, genes = json.read(saved, "saved game"), {}
    for _, stage in ipairs(data.stages) do tactic(stage[1], genes) end
    mind.runner = core.read_runner(data, rules, genes)
  end

  function mind:look(seen)
    core.begin_look(self.runner, seen)
    local state = core.wanted_state(self.runner, seen)
    while state ~= "" do
      core.give_tactic(self.runner, tactic(state, {}))
      state = core.wanted_state(self.runner, seen)
    end
    return core.end_look(self.runner, reactions, seen)
  end

  function mind:save() return json.write(core.save_runner(self.runner)) end

  return mind
end
