"""Results that a worker compresses once, and to which the server can still append.

Links to one frame share its cached body, but each answer ends with keys of its own. A deflate
stream can be flushed at a byte boundary and continued, so the ending is added as an uncompressed
block, and the CRC-32 is extended over it. The server thus never compresses a frame.
"""

import struct
import zlib
from dataclasses import dataclass
from typing import Self

_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
_RAW_DEFLATE = -zlib.MAX_WBITS
"""As ``wbits``, this asks zlib for blocks without a header or a checksum."""


@dataclass(frozen=True, slots=True)
class PartialGzip:
    """The start of a gzip stream (RFC 1952), which lacks its last block and its trailer.

    ``blocks`` are the compressed data. ``checksum`` and ``size`` are those of the data as given.
    """

    blocks: bytes
    checksum: int
    size: int

    @classmethod
    def of(cls, data: bytes, level: int = zlib.Z_BEST_SPEED) -> Self:
        compressor = zlib.compressobj(level, wbits=_RAW_DEFLATE)
        blocks = compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)
        return cls(blocks=blocks, checksum=zlib.crc32(data), size=len(data))

    def __len__(self) -> int:
        return len(self.blocks)

    def gzipped(self, ending: bytes = b"") -> bytes:
        """The data and then ``ending``, as a complete gzip stream."""
        last_block = zlib.compress(ending, level=zlib.Z_NO_COMPRESSION, wbits=_RAW_DEFLATE)
        trailer = struct.pack("<II", zlib.crc32(ending, self.checksum), self.size + len(ending))
        return b"".join((_GZIP_HEADER, self.blocks, last_block, trailer))

    def plain(self, ending: bytes = b"") -> bytes:
        """The data and then ``ending``, uncompressed."""
        return zlib.decompressobj(wbits=_RAW_DEFLATE).decompress(self.blocks) + ending
