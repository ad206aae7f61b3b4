import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def beside(
    name: str,
    work: Callable[[threading.Event], None],
    wake: Callable[[], None] = lambda: None,
    patience: float | None = None,
) -> Iterator[None]:
    """Runs `work` in a thread. As the block ends, its event is set and it is woken and awaited,
    for at most `patience` seconds."""
    over = threading.Event()
    thread = threading.Thread(target=work, args=[over], name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        wake()
        thread.join(patience)
