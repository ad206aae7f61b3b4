"""The columns and filters of each noun's list."""
