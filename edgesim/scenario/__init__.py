"""From a scenario file to checked settings, sweep points and the system they describe."""
