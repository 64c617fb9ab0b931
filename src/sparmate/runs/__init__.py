"""Seeds, executors, the run folder and its journal."""
