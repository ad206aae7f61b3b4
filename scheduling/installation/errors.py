class Unusable(Exception):
    """The installation cannot be opened. The message is one line that says why."""
