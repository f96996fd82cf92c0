"""From a scenario to the tasks of one replication."""
