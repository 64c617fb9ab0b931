"""What outlasts one `train` command: a designer's edits, and a run that cannot go on."""
