"""Passes the topics of changes on to browsers, which then fetch what they show again."""
