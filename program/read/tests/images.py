"""ELF and PE files, written from their specifications. Their code is never looked at, and is left out."""
import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Optional, Union

REL, EXEC, DYN, CORE = 1, 2, 3, 4
PROGBITS, SYMTAB, STRTAB, RELA, NOTE, NOBITS, DYNSYM = 1, 2, 3, 4, 7, 8, 11
ALLOC, CODE, COMPRESSED = 2, 6, 0x800
LOCAL_FUNC, OBJECT, FUNC, IFUNC, NOTYPE = 0x02, 0x11, 0x12, 0x1a, 0x10
LOW, HIGH = 0x1000, 0x100000  # where the code is, unless a test says otherwise


class Section(NamedTuple):
    content: bytes = b""
    type: int = PROGBITS
    flags: int = 0
    address: int = 0
    size: Optional[int] = None
    link: int = 0
    info: int = 0


class Symbol(NamedTuple):
    name: str
    address: int
    size: int = 16
    info: int = FUNC
    visibility: int = 0
    section: int = 3  # the first of the test's sections


Sections = Mapping[str, Union[bytes, Section]]


def code(low: int, high: int) -> Section:
    return Section(type=NOBITS, flags=CODE, address=low, size=high - low)


def elf(sections: Sections, symbols: Sequence[Symbol] = (), *, bits: int = 64, order: str = "<", kind: int = EXEC,
        machine: int = 62, table: int = SYMTAB, segments: Sequence[tuple[int, int, int, int, int]] = ()) -> bytes:
    """Section 1 has all strings, 2 the symbols and 3 is .text. What follows a space in a section's name is dropped.
    A segment is a type, flags, an offset, an address and a size, for 64 bits."""
    strings, word = bytearray(1), "Q" if bits == 64 else "I"

    def string(text: str) -> int:
        strings.extend(text.encode() + b"\0")
        return len(strings) - len(text) - 1

    entries = b"".join(
        struct.pack(order + "IBBHQQ", string(s.name), s.info, s.visibility, s.section, s.address, s.size) if bits == 64
        else struct.pack(order + "IIIBBH", string(s.name), s.address, s.size, s.info, s.visibility, s.section)
        for s in (Symbol("", 0, 0, 0, 0, 0), *symbols))
    parts = {".strtab": Section(), ".symtab": Section(entries, table, link=1), ".text": code(LOW, HIGH),
             **{name: part if isinstance(part, Section) else Section(part) for name, part in sections.items()}}
    names = [string(name.split()[0]) for name in parts]
    parts[".strtab"] = Section(bytes(strings), STRTAB)
    header = struct.Struct(f"{order}II4{word}II2{word}")
    body = bytes(64) + b"".join(struct.pack(order + "II6Q", *row[:4], 0, 0, row[4], 0) for row in segments)
    headers = bytes(header.size)
    for name, part in zip(names, parts.values()):
        size = len(part.content) if part.size is None else part.size
        headers += header.pack(name, part.type, part.flags, part.address, len(body), size, part.link, part.info, 1,
                               (24 if bits == 64 else 16) * (part.type in (SYMTAB, DYNSYM, RELA)))
        body += part.content + bytes(-len(part.content) % 8)
    start = b"\x7fELF" + bytes([bits // 32, 1 + (order == ">"), 1]) + bytes(9) + struct.pack(
        f"{order}HHI3{word}I6H", kind, machine, 1, 0, 64 * bool(segments), len(body), 0, 64, 56, len(segments),
        header.size, len(parts) + 1, 1)
    return start + body[len(start):] + headers


def build_id(digits: str) -> Sections:
    return {".note.gnu.build-id": Section(struct.pack("<III", 4, len(digits) // 2, 3) + b"GNU\0"
                                          + bytes.fromhex(digits), NOTE)}


def debug_link(name: str, crc: int = 0) -> Sections:
    return {".gnu_debuglink": name.encode() + bytes(4 - len(name) % 4) + struct.pack("<I", crc)}


def packed(method: int, size: int, content: bytes) -> Section:
    """Method 1 is zlib and 2 is zstd."""
    return Section(struct.pack("<IIQQ", method, 0, size, 1) + content, flags=COMPRESSED)


def zstd(content: bytes) -> bytes:
    """A frame of one raw block (RFC 8878)."""
    return struct.pack("<IBI", 0xfd2fb528, 0xa0, len(content)) + (len(content) << 3 | 1).to_bytes(3, "little") + content


class CoffSymbol(NamedTuple):
    name: str
    offset: int
    section: int = 1
    type: int = 0x20  # a function
    storage: int = 3  # static; 2 is external
    auxiliaries: int = 0  # how many of the next entries belong to it


def pe(sections: Sections, symbols: Sequence[CoffSymbol], bits: int = 64, base: int = 0x400000) -> bytes:
    """The strings come last. Sections are padded with 0xff."""
    strings = bytearray(4)

    def string(text: str) -> int:
        strings.extend(text.encode() + b"\0")
        return len(strings) - len(text) - 1

    optional = struct.pack("<H22xQ", 0x20b, base) if bits == 64 else struct.pack("<H26xI", 0x10b, base)
    start, headers, body = 64 + 24 + len(optional) + 40 * len(sections), b"", b""
    for name, given in sections.items():
        part = given if isinstance(given, Section) else Section(given)
        stored = part.content + b"\xff" * (3 if part.content else 0)
        headers += struct.pack("<8s4I12xI", (f"/{string(name)}" if len(name) > 8 else name).encode(),
                               part.size or len(part.content), part.address, len(stored), start + len(body),
                               0x60000020 if part.flags == CODE else 0x40000040)
        body += stored
    table = b"".join(struct.pack("<8sIHHBB", struct.pack("<4xI", string(s.name)) if len(s.name) > 8
                                 else s.name.encode(), *s[1:]) for s in symbols)
    return (struct.pack("<2s58xI4sHH4xIIH2x", b"MZ", 64, b"PE", 0x8664 if bits == 64 else 0x14c, len(sections),
                        start + len(body), len(symbols), len(optional)) + optional + headers + body + table + strings)
