class DatabaseError(Exception):
    """Its text is a sentence for the user, and never quotes a password."""


class OwnDatabase(DatabaseError):
    def __init__(self) -> None:
        super().__init__("This is Rota's own database, or a copy of it. No connection may use it.")


# A database is known for Rota's by this table, so no spelling of a path or host hides it.
OWN_TABLE = "scheduling_projectvalue"
