"""Times Rota on a large installation and on a small one: `python -m benchmarks.wide --help`."""
