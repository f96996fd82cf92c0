"""From a checked scenario to results: batches of runs, the workers that simulate them, and the files they leave."""
