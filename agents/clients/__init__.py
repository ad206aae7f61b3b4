"""What the built-in steps do inside a worker. The agent itself never loads these."""
