"""Files for other engines: a run-time in each language with an opponent's data, and AI files for real games."""
