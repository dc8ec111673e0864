"""Just enough of the binary formats to write files that no encoder would."""
import struct
import zlib

RAW = bytes.fromhex("ffe5d0b1f4c994a853")
COMPACT = bytes.fromhex("82e4d0b1f4c994a853")
EXT = bytes.fromhex("84e4d0b1f4c994a853")
EMPTY_SUMMARY = bytes(6)

Section = tuple[int, int, bytes]  # type, flags, payload


def uleb(*values: int) -> bytes:
    out = bytearray()
    for value in values:
        while value > 0x7f:
            out.append(value & 0x7f | 0x80)
            value >>= 7
        out.append(value)
    return bytes(out)


def name_table(names: list[bytes]) -> bytes:
    return uleb(len(names)) + b"".join(name + b"\0" for name in names)


def raw102(names: list[bytes], functions: bytes) -> bytes:
    return RAW + uleb(102) + name_table(names) + functions


def nest(depth: int) -> bytes:
    """A function with name 0, and that many inlinees, each within the last."""
    return uleb(0) + uleb(0, 0, 0, 1, 1, 0) * depth + uleb(0, 0, 0, 0)


def extensible(*sections: Section) -> bytes:
    table = bytearray(EXT + uleb(103) + struct.pack("<Q", len(sections)))
    offset = len(table) + 32 * len(sections)
    for kind, flags, payload in sections:
        table += struct.pack("<4Q", kind, flags, offset, len(payload))
        offset += len(payload)
    return bytes(table) + b"".join(payload for _, _, payload in sections)


def packed(plain: bytes, claim: int = 0) -> bytes:
    """The payload of a compressed section, which may `claim` another plain size."""
    stream = zlib.compress(plain)
    return uleb(claim or len(plain), len(stream)) + stream
