"""User and product ids, kept as salted hashes because they are often e-mail addresses."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Self

import numpy as np

from adagate.text.corpus import Ints

UNKNOWN = 0
_SALT_BYTES = 16
_HASH_BYTES = 8


class IdIndex:
    """Maps an id to its table row. New and missing ids share the row `UNKNOWN`."""

    def __init__(self, packed: bytes) -> None:
        self.packed = packed
        self._salt = packed[:_SALT_BYTES]
        self._hashes = np.frombuffer(packed, "<u8", offset=_SALT_BYTES)

    @classmethod
    def fit(cls, ids: Sequence[str]) -> Self:
        known = sorted({name.strip() for name in ids} - {""})
        # Derived from all the ids together: training repeats exactly, yet no two data sets share hashes.
        salt = blake2b("\0".join(known).encode(errors="replace"), digest_size=_SALT_BYTES).digest()
        return cls(salt + np.unique(_hash(known, salt)).tobytes())

    def __len__(self) -> int:
        return len(self._hashes) + 1

    def rows(self, ids: Sequence[str]) -> Ints:
        if not len(self._hashes):
            return np.full(len(ids), UNKNOWN)
        hashes = _hash([name.strip() for name in ids], self._salt)
        places = self._hashes.searchsorted(hashes)
        return np.where(self._hashes.take(places, mode="clip") == hashes, places + 1, UNKNOWN)


def _hash(ids: Sequence[str], salt: bytes) -> Ints:
    digests = {
        name: blake2b(name.encode(errors="replace"), digest_size=_HASH_BYTES, salt=salt).digest()
        for name in set(ids)
    }
    return np.frombuffer(b"".join(map(digests.__getitem__, ids)), "<u8")
