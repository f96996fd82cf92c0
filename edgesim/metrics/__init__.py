"""From what happened to each task to the tables of a run."""
