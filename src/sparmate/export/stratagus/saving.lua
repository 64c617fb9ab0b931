-- Keeps a game in progress as text in its run, since the engine may save the run at any moment.
local saving, live = {}, {} -- for each seat, the game and the text that it was last saved as

-- Wargus saves strings without escaping their backslashes.
function saving.packed(text)
  return (text:gsub("[%%\\]", function(mark) return ("%%%02x"):format(mark:byte()) end))
end

function saving.unpacked(text)
  return (text:gsub("%%(%x%x)", function(code) return string.char(tonumber(code, 16)) end))
end

-- `open(saved)` begins a game, or goes on with a saved one.
function saving.looker(run, open)
  return function(seen)
    local known = live[AiPlayer()]
    local game = known and known.text == run.game and known.game or open(run.game and saving.unpacked(run.game))
    local genes = game:look(seen)
    run.game = saving.packed(game:save())
    live[AiPlayer()] = {game = game, text = run.game}
    return genes
  end
end

return saving
