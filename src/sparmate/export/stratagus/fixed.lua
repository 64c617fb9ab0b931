-- Lets SCRIPT give the orders. Gives the function that answers a run's looks.
return function(run)
  return saving.looker(run, function(saved) return scripted(SCRIPT, saved) end)
end
