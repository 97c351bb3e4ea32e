"""A room's secret key, and the short public code that is derived from it.

Any server can check that a key belongs to a code, with nothing stored. So after a restart, or on
another replica, only the browser that has the key can open the room again.
"""

import hashlib
import secrets

ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"
"""That of RFC 8628's user codes: it spells no words, and has no letter that looks like a digit."""
LENGTH = 8

_SALT = b"margin-lab room code"
_SCRYPT_COST = 2**12
"""A code has only 35 bits, so a fast hash would let a search find another key for it. At this cost
a try takes 4 MB and about 10 ms, and the search some years of processor time."""


def new_key() -> str:
    return secrets.token_hex(16)


def code_of(key: str) -> str:
    digest = hashlib.scrypt(key.encode(), salt=_SALT, n=_SCRYPT_COST, r=8, p=1, dklen=16)
    number, base = int.from_bytes(digest), len(ALPHABET)
    return "".join(ALPHABET[number // base**place % base] for place in range(LENGTH))
