"""Results that a worker compresses once, and that the server can still add to."""

import struct
import zlib
from dataclasses import dataclass
from typing import Self

_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_RAW = -zlib.MAX_WBITS


@dataclass(frozen=True, slots=True)
class Packed:
    """The start of a gzip stream (RFC 1952), which lacks its last block and its checksum."""

    blocks: bytes
    checksum: int
    size: int

    @classmethod
    def of(cls, data: bytes, level: int = 1) -> Self:
        packer = zlib.compressobj(level, wbits=_RAW)
        blocks = packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)
        return cls(blocks, zlib.crc32(data), len(data))

    def __len__(self) -> int:
        return len(self.blocks)

    def gzipped(self, ending: bytes = b"") -> bytes:
        trailer = struct.pack("<II", zlib.crc32(ending, self.checksum), self.size + len(ending))
        return b"".join((_GZIP_HEADER, self.blocks, zlib.compress(ending, 0, _RAW), trailer))

    def plain(self, ending: bytes = b"") -> bytes:
        return zlib.decompressobj(_RAW).decompress(self.blocks) + ending
