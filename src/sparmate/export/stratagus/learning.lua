-- Lets OPPONENT give the orders, and learn from each game against the local player. Its profile is kept in
-- the game's preferences, `stored()`. A game in progress is kept in the run, so it goes into saved games.
local PROFILE = NAME:gsub("-", "_")
local GAMES = PROFILE .. "_games"

local pupil -- the run that this game will teach, and the scores last seen
local kept = {} -- the profile and its count of games, as they were before the engine loaded anything

-- A saved game holds every global, and so the preferences as they were then. A local is safe from it.
local function restore() stored()[PROFILE], stored()[GAMES] = kept.profile, kept.games end

local function begin(run)
  -- Every machine in a network game must choose alike, so none may use its own profile.
  if not IsNetworkGame() then
    local ok, game = pcall(function() return OPPONENT:begin(saving.unpacked(stored()[PROFILE] or "")) end)
    if ok then
      run.games_before = stored()[GAMES] or 0
      return game
    end
    AddMessage(NAME .. " cannot read its profile and will not learn; remove " .. PROFILE .. " from preferences.lua")
    print(NAME .. ": " .. tostring(game))
  end
  return OPPONENT:begin(nil, {seed = SyncRand(32767), frozen = true})
end

local function resume(text) return OPPONENT:begin(text, {resume = true}) end

local function conclude()
  local run, scores = pupil.run, pupil.scores
  -- An old saved game holds an old profile, which must not replace what was learnt since.
  if not run.game or run.games_before ~= (stored()[GAMES] or 0) then return end
  local outcome = ({[GameDefeat] = "won", [GameVictory] = "lost", [GameDraw] = "draw"})[GameResult]
  local game = resume(saving.unpacked(run.game))
  game:finish(outcome or "abandoned", scores)
  stored()[PROFILE], stored()[GAMES] = saving.packed(game:save()), run.games_before + (outcome and 1 or 0)
  SavePreferences()
end

-- The options menu saves the preferences in mid-game, perhaps before any AI has had a turn.
local save, playing = SavePreferences, false
function SavePreferences(...)
  if playing then restore() end
  return save(...)
end

-- The engine tells an AI nothing when a game ends, but these two calls return then.
for _, call in ipairs({"StartMap", "StartSavedGame"}) do
  local play = _G[call]
  _G[call] = function(...)
    pupil, kept = nil, {profile = stored()[PROFILE], games = stored()[GAMES]}
    playing = true
    play(...)
    playing = false
    restore()
    if pupil then conclude() end
    pupil = nil
  end
end

-- Called each second. Gives the function that answers this run's looks.
return function(run)
  local own = Players[AiPlayer()]
  local scores = {math.max(own.Score, 0), math.max(ThisPlayer.Score, 0)}
  if (not pupil or pupil.run == run) and own:IsEnemy(ThisPlayer) and not IsReplayGame() then
    pupil = {run = run, scores = scores}
  end
  return saving.looker(run, function(saved) return saved and resume(saved) or begin(run) end)
end
