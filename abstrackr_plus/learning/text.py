"""Text to words and stems. Case, accents and punctuation do not matter."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import Stemmer

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_FOLD_ASCII = bytes(c if c > 127 else ord(chr(c).lower() if chr(c).isalnum() else " ") for c in range(256))
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI")


def split(text: str) -> list[bytes]:
    """Words as UTF-8, for whole corpora: bytes split several times faster than a regular expression."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: _fold(match[0]), text)
    return text.encode().translate(_FOLD_ASCII).split()


def words(text: str) -> list[str]:
    return [word.decode() for word in split(text)]


def stem_words(plain_words: Sequence[str]) -> list[str]:
    # A stemmer must not be shared between threads, and one without a cache costs nothing to make.
    return Stemmer.Stemmer("english", 0).stemWords(plain_words)


def stems(text: str) -> list[str]:
    return stem_words(words(text))


@lru_cache(maxsize=2**16)
def _fold(character: str) -> str:
    if unicodedata.category(character)[0] not in "LMN":
        return "" if character == "\N{SOFT HYPHEN}" else " "
    parts = unicodedata.normalize("NFKD", character).casefold()
    plain = "".join(part for part in parts if not unicodedata.combining(part))
    return f" {plain} " if unicodedata.name(character, "").startswith(_UNSPACED_SCRIPTS) else plain
