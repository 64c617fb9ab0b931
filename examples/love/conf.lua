function love.conf(t)
  t.identity = "sparmate-example" -- the folder of its saved files
  t.modules.audio = false
  if arg[2] == "--train" then t.modules.window, t.modules.graphics = false, false end
end
