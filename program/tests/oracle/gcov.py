"""Writes a profile in versions 2 and 3 of GCC's format, with nothing merged or repaired (SPEC.md has the layout)."""
import struct

from profiles import Body, Frame, Profile, functions

CUTOFFS = (10000, 100000, 200000, 300000, 400000, 500000, 600000, 700000, 800000, 900000, 950000, 990000, 999000,
           999900, 999990, 999999)
NO_FILE = 0xffffffff
INDIRECT_CALL = 7


def string(text: str) -> bytes:
    return struct.pack("<I", len(text) + 1) + text.encode() + b"\0"


def location(frame: Frame) -> int:
    return frame.line << 16 | frame.discriminator & 0xffff


def body_bytes(profile: Profile, body: Body, indices: dict[str, int]) -> bytes:
    out = struct.pack("<III", indices[body.name], len(body.records), len(body.inlinees))
    for stack in body.records:
        targets = profile.targets.get(stack, {})
        out += struct.pack("<IIQ", location(stack[-1]), len(targets), profile.counts[stack])
        out += b"".join(struct.pack("<IQQ", INDIRECT_CALL, indices[name], count)
                        for name, count in sorted(targets.items()))
    for (call, _), inlinee in body.inlinees.items():
        out += struct.pack("<I", location(call)) + body_bytes(profile, inlinee, indices)
    return out


def summary(profile: Profile, heads: list[int]) -> bytes:
    counts = sorted(profile.counts.values(), reverse=True)
    whole, reached, taken = sum(counts), 0, 0
    out = struct.pack("<I6Q", 0xa8000000, whole, counts[0], max(heads), len(counts), len(heads), len(CUTOFFS))
    for cutoff in CUTOFFS:
        while reached < whole * cutoff // 10**6 or taken < len(counts) and counts[taken] == counts[taken - 1]:
            reached, taken = reached + counts[taken], taken + 1
        out += struct.pack("<IQQ", cutoff, counts[taken - 1], taken)
    return out


def write(profile: Profile, version: int, path: str = "") -> bytes:
    """In version 3, a path becomes the source file of every name."""
    names = sorted({"", *(frame.name for stack in profile.counts for frame in stack),
                    *(name for targets in profile.targets.values() for name in targets)})
    indices = {name: index for index, name in enumerate(names)}
    outer = functions(profile)
    heads = [profile.heads.get(body.name, 1) for body in outer]
    files = file_index = timestamp = b""
    if version == 3:
        files = struct.pack("<I", 1) + string(path) if path else bytes(4)
        file_index, timestamp = struct.pack("<I", 0 if path else NO_FILE), bytes(8)

    out = b"adcg" + struct.pack("<II", version, 0) + (summary(profile, heads) if version == 3 else b"")
    out += struct.pack("<II", 0xaa000000, 1 + sum(1 + (len(name) + 4) // 4 for name in names))
    out += files + struct.pack("<I", len(names))
    out += b"".join(string(name) + file_index for name in names)
    table = b"".join(struct.pack("<Q", head) + timestamp + body_bytes(profile, body, indices)
                     for head, body in zip(heads, outer))
    out += struct.pack("<III", 0xac000000, 1 + (len(table) - len(timestamp) * len(outer)) // 4, len(outer)) + table
    return out + struct.pack("<IIIII", 0xae000000, 1, 0, 0xaf000000, 3 * 128) + bytes(12 * 128)
