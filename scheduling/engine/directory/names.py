from collections.abc import Iterable


class Names:
    """Those in use, in any case. One left by a rename is free from the next sync on."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = {name.lower() for name in taken}

    def claim(self, wish: str, own: str) -> bool:
        if wish.lower() != own.lower() and wish.lower() in self._taken:
            return False
        self._taken.add(wish.lower())
        return True

    def release(self, name: str) -> None:
        self._taken.discard(name.lower())
