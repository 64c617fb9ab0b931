-- The engine's start file for a match with no screen: the stock configuration, less its title screen.
function SetTitleScreens() end

-- Decoding pictures that nobody sees would take a quarter of a match's time. Sizes in tiles are not touched.
local BLANK = GetCurrentLuaPath() .. "/blank.png"

-- The engine does not tell Lua these, so they are noted as the units are defined.
UnitFacts = {}
local define = DefineUnitType
function DefineUnitType(ident, spec)
  if spec.Points then
    UnitFacts[ident] = {
      points = spec.Points,
      worth = (spec.EnergyValue or 0) + 2 * (spec.MagmaValue or 0), -- magma comes at half the rate
      mobile = not spec.Building,
      able = spec.CanAttack or spec.MaxEnergyUtilizationRate ~= nil, -- it fights, builds or trains
    }
  end
  spec.Image, spec.Shadow, spec.Flip = spec.Image and {"file", BLANK, "size", {1, 1}}, nil, false
  return define(ident, spec)
end

preferences = {
  VideoWidth = 640, VideoHeight = 480, VideoFullScreen = false, UseOpenGL = false, GrabMouse = false,
  FogOfWar = true, ShowCommandKey = false, GroupKeys = "0123456789`", GameSpeed = 30,
  EffectsEnabled = false, EffectsVolume = 0, MusicEnabled = false, MusicVolume = 0,
  StratagusTranslation = "", GameTranslation = "",
}
Load("scripts/boswars.lua")
