"""Opens users' own databases, for the `sql` trigger and step. No Django.

SQLAlchemy is slow to import, so each function imports it when it is called.
"""

from scheduling.databases.errors import DatabaseError, OwnDatabase
from scheduling.databases.opening import connect
from scheduling.databases.statements import bound
from scheduling.databases.urls import parse_url, passwords_in

__all__ = ["DatabaseError", "OwnDatabase", "bound", "connect", "parse_url", "passwords_in"]
