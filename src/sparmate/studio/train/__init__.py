"""Train: runs, their opponents, and judgements of balance."""
