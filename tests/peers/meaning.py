"""Readers of tidy profiles that share nothing with the codec, to compare meanings in tests."""
import hashlib
import re
import struct
import zlib
from dataclasses import dataclass, field
from typing import NamedTuple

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


class Section(NamedTuple):
    kind: int
    flags: int
    rank: int  # of its bytes in the file
    payload: bytes


def stored_sections(data: bytes) -> list[Section]:
    """The entries of an extensible file's section table, each with its inflated payload."""
    count, = struct.unpack_from("<Q", data, 10)
    entries = list(struct.iter_unpack("<4Q", data[18:18 + 32 * count]))
    if sum(size for _, _, _, size in entries) != len(data) - 18 - 32 * count:
        raise ValueError("the sections do not fill the file")
    offsets = sorted({offset for _, _, offset, _ in entries})
    found = []
    for kind, flags, offset, size in entries:
        payload = data[offset:offset + size]
        if flags & 1 and payload:
            payload = zlib.decompress(payload[uleb(payload, uleb(payload)[1])[1]:])
        found.append(Section(kind, flags, offsets.index(offset), payload))
    return found


def without_uniq_flag(data: bytes) -> bytes:
    """LLVM 22 gives hashed names no uniq flag, and we do. The names are the second entry of the section table."""
    at = 18 + 32 + 12
    return data[:at] + bytes([data[at] & ~4 if data[at] & 1 else data[at]]) + data[at + 1:]


def sections(data: bytes) -> list[tuple[int, int, bytes]]:
    """Type, flags and payload of each section. LLVM writes metadata in hash order, so those bytes come sorted."""
    return [(kind, flags, bytes(sorted(payload)) if kind == 5 else payload)
            for kind, flags, _, payload in stored_sections(data)]
