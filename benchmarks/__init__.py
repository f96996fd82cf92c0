"""How fast edgesim is. Run `python -m benchmarks`, or name sections: `python -m benchmarks peers scaling`."""
