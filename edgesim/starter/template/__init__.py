"""The files that `edgesim init` copies."""
