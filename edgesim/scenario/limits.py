"""The most that edgesim accepts. Each is far above real use, and is checked before the memory is spent."""

SCENARIO_BYTES = 1_000_000
NESTING = 40
VALUES = 500_000
"""In one scenario, counting an alias as all that it stands for."""
NAME_LENGTH = 200
CLUSTERS = 10_000
NODES = 100_000
TASKS = 50_000_000
"""In one run, and rows in one trace."""
SWEEP_POINTS = 20_000
RUNS = 1_000_000
TRACE_BYTES = 2_000_000_000
"""After unpacking."""
LATEST_ARRIVAL_MS = 1e14
"""Beyond this, doubles are too coarse for times of a tenth of a millisecond."""
FAILURES = 100_000_000
"""Expected in one run."""
LARGEST_NUMBER = 1e15
SMALLEST_POSITIVE = 1e-15
"""Between these two, no time or total that is worked out from them can overflow."""
