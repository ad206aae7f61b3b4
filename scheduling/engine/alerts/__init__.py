"""Turns what goes wrong with runs into tasks and messages, and delivers the messages."""
