"""The form of what a process writes to standard error."""

import logging

FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"


def start_logging() -> None:
    """For a process that loads no Django."""
    logging.basicConfig(format=FORMAT)
    logging.getLogger("rota").setLevel(logging.INFO)
