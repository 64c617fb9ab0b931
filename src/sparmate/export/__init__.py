"""Files for other engines: the Lua and C# run-times with an opponent's data, and AI files for real games."""
