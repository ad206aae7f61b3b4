"""What an environment runs, and what a deployment would change. Only reads."""
