"""Warm Python processes, in which a function can be killed and cannot harm the agent."""
