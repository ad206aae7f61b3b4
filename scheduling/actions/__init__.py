"""One function for each thing that a person can do, whatever the interface.

Each checks access, writes the audit entry and announces the change, or raises `Denied` or
`Invalid` and changes nothing. Those that take a `Change` are parts of a larger action.
"""

from scheduling.actions.actor import Actor, Denied

__all__ = ["Actor", "Denied"]
