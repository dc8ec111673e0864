"""Readers of tidy profiles that share nothing with the codec, to compare meanings in tests."""
import hashlib
import re
import struct
import zlib
from dataclasses import dataclass, field

GCOV_704 = 0x3430372a

Location = tuple[int, int]


@dataclass
class Body:
    """A function or an inlinee. Dictionaries compare without regard to order, as profiles do."""
    total: int
    head: int = 0
    records: dict[Location, tuple[int, dict[bytes, int]]] = field(default_factory=dict)
    inlinees: dict[tuple[Location, bytes], "Body"] = field(default_factory=dict)
    vtables: dict[Location, dict[bytes, int]] = field(default_factory=dict)
    metadata: dict[bytes, int] = field(default_factory=dict)


Profile = dict[bytes, Body]


def md5(name: bytes) -> int:
    return int.from_bytes(hashlib.md5(name).digest()[:8], "little")


def parse(text: bytes, hashed: bool = False) -> Profile:
    """With `hashed`, every name becomes its decimal MD5, which is how LLVM prints a hashed name."""
    def name(real: bytes) -> bytes:
        return b"%d" % md5(real) if hashed else real

    def key(header: bytes) -> bytes:
        if not header.startswith(b"["):
            return name(header)
        frames = (frame.partition(b":") for frame in header[1:-1].split(b" @ "))
        return b"[" + b" @ ".join(name(real) + colon + place for real, colon, place in frames) + b"]"

    def counts(items: bytes) -> dict[bytes, int]:
        return {name(real): int(count) for real, count in re.findall(rb" (.+?):(\d+)(?= |$)", items)}

    profile: Profile = {}
    stack: list[Body] = []
    for line in filter(None, text.split(b"\n")):
        item = line.lstrip(b" ")
        del stack[len(line) - len(item):]
        if not stack:
            header, total, head = line.rsplit(b":", 2)
            stack.append(Body(int(total), int(head)))
            profile[key(header)] = stack[0]
            continue
        place, _, rest = item.partition(b": ")
        if item.startswith(b"!"):
            if int(rest or 0):
                stack[-1].metadata[place] = int(rest)
            continue
        offset, _, discriminator = place.partition(b".")
        location = int(offset), int(discriminator or 0)
        if record := re.fullmatch(rb"(\d+)( .*)?", rest):
            stack[-1].records[location] = int(record[1]), counts(record[2] or b"")
        elif rest.startswith(b"vtables "):
            stack[-1].vtables[location] = counts(rest[len("vtables"):])
        else:
            callee, total = rest.rsplit(b":", 1)
            stack.append(Body(int(total)))
            stack[-2].inlinees[location, name(callee)] = stack[-1]
    return profile


def from_show(shown: bytes, contexts: bool = False) -> Profile:
    """Reads what `show` prints, which has no attributes and puts no brackets round a context."""
    lines = []
    for line in re.sub(rb"CFG checksum (\d+)\n", rb"\1, ", shown).split(b"\n"):
        item = line.lstrip(b" ")
        indent = b" " * ((len(line) - len(item) + 2) // 4)
        if body := re.fullmatch(rb"(?:Function|([\d.]+): inlined callee): (.*): (?:(\d+), )?(\d+), (\d+), "
                                rb"\d+ sampled lines", item):
            place, name, checksum, total, head = body.groups(b"0")
            if indent:
                lines.append(b"%s%s: %s:%s" % (indent, place, name, total))
            else:
                lines.append((b"[%s]:%s:%s" if contexts else b"%s:%s:%s") % (name, total, head))
            lines.append(b"%s !CFGChecksum: %s" % (indent, checksum))
        elif item[:1].isdigit():
            lines.append(indent + re.sub(rb"^(\S+ \d+), calls:|^(\S+ vtables):", rb"\1\2", item))
    return parse(b"\n".join(lines))


def without_attributes(text: bytes) -> bytes:
    return re.sub(rb"(?m)^ +!Attributes: \d+\n", b"", text)


def uleb(data: bytes, start: int = 0) -> tuple[int, int]:
    """The number at `start`, and the offset after it."""
    end = start
    while data[end] & 0x80:
        end += 1
    return sum((byte & 0x7f) << 7 * i for i, byte in enumerate(data[start:end + 1])), end + 1


def sections(data: bytes) -> list[tuple[int, int, bytes]]:
    """Type, flags and inflated payload of each table entry of an extensible file.

    LLVM writes metadata entries in hash order, so the bytes of that section come sorted.
    """
    found = []
    count, = struct.unpack_from("<Q", data, 10)
    for kind, flags, offset, size in struct.iter_unpack("<4Q", data[18:18 + 32 * count]):
        payload = data[offset:offset + size]
        if flags & 1 and payload:
            payload = zlib.decompress(payload[uleb(payload, uleb(payload)[1])[1]:])
        found.append((kind, flags, bytes(sorted(payload)) if kind == 5 else payload))
    return found


def gcov_seed(profile: Profile, version: int) -> bytes:
    """The profile with padded strings, for AutoFDO's tools to rewrite: they read no text.

    Names are in order of use and the length words are 0, so that what comes back is their work.
    """
    names = {b"": 0}

    def index(name: bytes) -> int:
        return names.setdefault(name, len(names))

    def instance(name: bytes, body: Body) -> bytes:
        out = struct.pack("<III", index(name), len(body.records), len(body.inlinees))
        for (line, discriminator), (count, targets) in body.records.items():
            out += struct.pack("<HHIQ", discriminator, line, len(targets), count)
            out += b"".join(struct.pack("<IQQ", 7, index(target), calls) for target, calls in targets.items())
        for ((line, discriminator), callee), inlinee in body.inlinees.items():
            out += struct.pack("<HH", discriminator, line) + instance(callee, inlinee)
        return out

    functions = b"".join(struct.pack("<Q", body.head) + instance(name, body) for name, body in profile.items())
    strings = b"".join(struct.pack("<I", len(name) // 4 + 1) + name + bytes(4 - len(name) % 4) for name in names)
    return (b"adcg" + struct.pack("<IIIII", version, 0, 0xaa000000, 0, len(names)) + strings
            + struct.pack("<III", 0xac000000, 0, len(profile)) + functions
            + struct.pack("<IIIII", 0xae000000, 0, 0, 0xaf000000, 0) + bytes(128 * 12))
