"""Writes the GCC format without the codec, so that a real tool can be given files that sprof42 would not write."""
import struct
from collections.abc import Iterator, Mapping, Sequence
from typing import Optional

from peers.meaning import Body, Profile

VERSION_704 = 0x3430372a
UNKNOWN_FILE = 0xffffffff
CUTOFFS = (10000, *range(100000, 1000000, 100000), 950000, 990000, 999000, 999900, 999990, 999999)


def record_counts(body: Body) -> Iterator[int]:
    yield from (count for count, _ in body.records.values())
    for inlinee in body.inlinees.values():
        yield from record_counts(inlinee)


def summary(profile: Profile) -> bytes:
    counts = sorted((count for body in profile.values() for count in record_counts(body)), reverse=True)
    out = struct.pack("<I6Q", 0xa8000000, sum(counts) % 2**64, max(counts, default=0),
                      max((body.head for body in profile.values()), default=0), len(counts), len(profile), len(CUTOFFS))
    for cutoff in CUTOFFS:
        taken = 0
        while sum(counts[:taken]) < sum(counts) * cutoff // 1000000:
            taken += counts.count(counts[taken])
        out += struct.pack("<IQQ", cutoff, counts[taken - 1] if taken else 0, taken)
    return out


def write(profile: Profile, version: int, listed: Sequence[bytes] = (), files: Optional[Mapping[bytes, bytes]] = None,
          timestamps: Optional[Mapping[bytes, int]] = None) -> bytes:
    """The name table is the empty name, `listed` and then the other names in order of use.

    Everything else keeps the order of `profile`, and the length words are 0. A name that is listed twice is referred
    to by its first entry.
    """
    names, files, timestamps = [b"", *listed], files or {}, timestamps or {}
    paths = list(dict.fromkeys(files.values()))

    def index(name: bytes) -> int:
        if name not in names:
            names.append(name)
        return names.index(name)

    def string(text: bytes) -> bytes:
        if version in (2, 3):
            return struct.pack("<I", len(text) + 1) + text + b"\0"
        return struct.pack("<I", len(text) // 4 + 1) + text + bytes(4 - len(text) % 4)

    def instance(name: bytes, body: Body) -> bytes:
        out = struct.pack("<III", index(name), len(body.records), len(body.inlinees))
        for (line, discriminator), (count, targets) in body.records.items():
            out += struct.pack("<HHIQ", discriminator, line, len(targets), count)
            out += b"".join(struct.pack("<IQQ", 7, index(target), calls) for target, calls in targets.items())
        for ((line, discriminator), callee), inlinee in body.inlinees.items():
            out += struct.pack("<HH", discriminator, line) + instance(callee, inlinee)
        return out

    def since_3(part: bytes) -> bytes:
        return part if version == 3 else b""

    functions = b"".join(struct.pack("<Q", body.head) + since_3(struct.pack("<Q", timestamps.get(name, 0)))
                         + instance(name, body) for name, body in profile.items())
    strings = b"".join(string(name) + since_3(struct.pack("<I", paths.index(files[name]) if name in files
                                                          else UNKNOWN_FILE)) for name in names)
    return (b"adcg" + struct.pack("<II", version, 0) + since_3(summary(profile)) + struct.pack("<II", 0xaa000000, 0)
            + since_3(struct.pack("<I", len(paths)) + b"".join(map(string, paths)))
            + struct.pack("<I", len(names)) + strings + struct.pack("<III", 0xac000000, 0, len(profile)) + functions
            + struct.pack("<IIIII", 0xae000000, 0, 0, 0xaf000000, 0) + bytes(128 * 12))
