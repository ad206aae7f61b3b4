"""Hides the exact text of secrets, however the output is cut into pieces."""

import re
from collections.abc import Collection, Iterable

MASK = "***"


class Masker:
    def __init__(self, secrets: Iterable[str]) -> None:
        # A shell's $(…) and `echo $X` drop the white space at a secret's ends.
        texts = {text for secret in secrets for text in (secret, secret.strip()) if text.strip()}
        self._secrets = sorted(texts, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, self._secrets))) if texts else None
        self._held = ""

    def mask(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._pattern else text

    def feed(self, text: str) -> str:
        """Holds back an ending that the next piece could turn into a secret."""
        if self._pattern is None:
            return text
        text, shown, position = self._held + text, [], 0
        hold = self._unfinished_from(text, 0)
        for found in self._pattern.finditer(text):
            if found.start() >= hold:
                break
            shown += [text[position : found.start()], MASK]
            position = found.end()
            if position > hold:
                hold = self._unfinished_from(text, position)
        self._held = text[hold:]
        return "".join([*shown, text[position:hold]])

    def flush(self) -> str:
        held, self._held = self._held, ""
        return self.mask(held)

    def _unfinished_from(self, text: str, start: int) -> int:
        earliest = len(text)
        for secret in self._secrets:
            at = max(start, len(text) - len(secret) + 1)
            while (at := text.find(secret[0], at, earliest)) >= 0:
                if secret.startswith(text[at:]):
                    earliest = at
                at += 1
        return earliest


_OF_NOTHING = Masker(())


def masker_of(secrets: Collection[str]) -> Masker:
    return Masker(secrets) if secrets else _OF_NOTHING
