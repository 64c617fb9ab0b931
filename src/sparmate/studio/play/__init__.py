"""Play: a person's games against the opponent, and what they are told afterwards."""
