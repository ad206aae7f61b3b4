"""Plays the coming days against usual durations, overlap, queues and capacity."""
