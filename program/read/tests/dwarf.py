"""Debug information, written from the DWARF standard."""
import struct
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

CLANG, GCC = "Debian clang version 22.1.8", "GNU C17 14.2.0 -O2"
C, CPLUSPLUS, ASSEMBLER = 0x0c, 0x04, 0x8001
COMPILE, TYPE, PARTIAL, SKELETON, SPLIT = 1, 2, 3, 4, 5
TAGS = {"class": 0x02, "block": 0x0b, "unit": 0x11, "struct": 0x13, "union": 0x17, "inlined": 0x1d, "module": 0x1e,
        "catch": 0x25, "function": 0x2e, "try": 0x32, "variable": 0x34, "namespace": 0x39, "call": 0x48,
        "GNU_call": 0x4109}
ATTRIBUTES = {"name": 0x03, "stmt_list": 0x10, "low_pc": 0x11, "high_pc": 0x12, "language": 0x13, "comp_dir": 0x1b,
              "inline": 0x20, "producer": 0x25, "abstract_origin": 0x31, "decl_file": 0x3a, "decl_line": 0x3b,
              "specification": 0x47, "ranges": 0x55, "call_line": 0x59, "linkage_name": 0x6e, "addr_base": 0x73,
              "dwo_name": 0x76, "call_all_calls": 0x7a, "call_return_pc": 0x7d, "call_origin": 0x7f, "call_pc": 0x81,
              "MIPS_linkage_name": 0x2007, "GNU_all_call_sites": 0x2117, "GNU_dwo_name": 0x2130, "GNU_dwo_id": 0x2131,
              "GNU_ranges_base": 0x2132, "GNU_addr_base": 0x2133, "GNU_discriminator": 0x2136}
OPERAND_COUNTS = bytes([0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 2, 0, 3])  # the last three are a vendor's
COPY, END = b"\1", b"\0\1\1"
Row = tuple[int, ...]  # an address, a line and perhaps a discriminator


def uleb(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + uleb(number >> 7)


def sleb(number: int) -> bytes:
    return bytes([number & 127]) if -64 <= number < 64 else bytes([number & 127 | 128]) + sleb(number >> 7)


def sized(content: bytes, order: str = "<") -> bytes:
    return struct.pack(order + "I", len(content)) + content


def extended(opcode: int, operand: bytes) -> bytes:
    return bytes([0, 1 + len(operand), opcode]) + operand


def sequence(*rows: Row, end: int, order: str = "<") -> bytes:
    program, line = b"", 1
    for address, next_line, *discriminator in rows:
        program += extended(2, struct.pack(order + "Q", address)) + b"\3" + sleb(next_line - line)
        program += b"".join(extended(4, uleb(number)) for number in discriminator) + COPY
        line = next_line
    return program + extended(2, struct.pack(order + "Q", end)) + END


def line_table(program: bytes, version: int = 4, *, names: Optional[bytes] = None, wide: bool = False, step: int = 1,
               line_base: int = -5, line_range: int = 14, opcode_base: int = 13, order: str = "<") -> bytes:
    """Unless `names` lists others, file 1 is a.c, file 2 is b.h and file 3 is c.h."""
    if names is None:
        names = (b"src\0lib\0\0a.c\0\1\2\3b.h\0\2\x81\1\x82\1c.h\0\0\0\0\0" if version < 5
                 else b"\1\1\x08\1src\0\1\1\x08\4a.c\0a.c\0b.h\0c.h\0")
    fields = (bytes([step, *[1] * (version >= 4), 1, line_base % 256, line_range, opcode_base])
              + OPERAND_COUNTS[:opcode_base - 1] + names)
    size = struct.Struct(order + ("Q" if wide else "I"))
    table = struct.pack(order + "H", version) + b"\x08\0" * (version >= 5) + size.pack(len(fields)) + fields + program
    return b"\xff" * 4 * wide + size.pack(len(table)) + table


class Raw(NamedTuple):
    """The value of an attribute in a form of the test's choice."""
    form: int
    content: bytes


class Entry:
    """`at` stands for low_pc and high_pc."""

    def __init__(self, tag: str, *children: "Entry", at: Sequence[int] = (), **attributes: Any) -> None:
        self.tag, self.children = tag, children
        self.attributes: dict[str, Any] = {**dict(zip(("low_pc", "high_pc"), at)), **attributes}


class Unit(NamedTuple):
    root: Entry
    version: int = 4
    type: int = COMPILE
    id: int = 0


def function(name: Optional[str], low: int, *children: Entry, **attributes: Any) -> Entry:
    """It has 16 bytes and starts on line 10."""
    attributes = {"at": (low, low + 16), "name": name, "decl_line": 10, **attributes}
    return Entry("function", *children, **attributes)


def unit(*children: Entry, rows: bytes = b"", version: int = 4, type: int = COMPILE, **attributes: Any) -> Unit:
    """Without `rows`, all code is on line 11."""
    table = line_table(rows or sequence((0x1000, 11), end=0x100000), version)
    attributes = {"producer": CLANG, "language": C, "name": "src/a.c", "stmt_list": table, **attributes}
    return Unit(Entry("unit", *children, **attributes), version, type)


class Writer:
    def __init__(self, order: str) -> None:
        self.order = order
        self.info, self.line, self.ranges = bytearray(), bytearray(), bytearray()
        self.shapes: dict[bytes, int] = {}
        self.offsets: dict[Entry, int] = {}
        self.links: list[tuple[int, Entry]] = []

    def pack(self, layout: str, *numbers: int) -> bytes:
        return struct.pack(self.order + layout, *numbers)

    def place(self, section: bytearray, content: bytes) -> Raw:
        section += content
        return Raw(0x17, self.pack("I", len(section) - len(content)))

    def encoded(self, name: str, value: Any) -> Raw:
        if isinstance(value, Raw):
            return value
        if isinstance(value, Entry):
            return Raw(0x10, bytes(4))
        if isinstance(value, str):
            return Raw(0x08, value.encode() + b"\0")
        if name == "stmt_list":
            return self.place(self.line, value)
        if name == "ranges":  # from a base of 0
            pairs = [(2**64 - 1, 0), *value, (0, 0)]
            return self.place(self.ranges, b"".join(self.pack("QQ", *pair) for pair in pairs))
        return Raw(0x01, self.pack("Q", value)) if name.endswith("_pc") else Raw(0x0f, uleb(value))

    def add_entry(self, entry: Entry) -> None:
        values = {name: self.encoded(name, value) for name, value in entry.attributes.items() if value is not None}
        shape = uleb(TAGS[entry.tag]) + bytes([bool(entry.children)]) + b"".join(
            uleb(ATTRIBUTES[name]) + uleb(value.form) for name, value in values.items())
        self.offsets[entry] = len(self.info)
        self.info += uleb(self.shapes.setdefault(shape, len(self.shapes) + 1))
        for name, value in values.items():
            if isinstance(entry.attributes[name], Entry):
                self.links.append((len(self.info), entry.attributes[name]))
            self.info += value.content

    def add_unit(self, one: Unit) -> None:
        start = len(self.info)
        self.info += self.pack("IHIB", 0, one.version, 0, 8) if one.version < 5 else self.pack(
            "IHBBI", 0, one.version, one.type, 8, 0)
        if one.version == 5 and one.type in (TYPE, SKELETON, SPLIT):
            self.info += self.pack("Q", one.id) + self.pack("I", 24) * (one.type == TYPE)
        pending: list[Optional[Entry]] = [one.root]
        while pending:
            if entry := pending.pop():
                self.add_entry(entry)
                pending += [None, *reversed(entry.children)] if entry.children else []
            else:
                self.info.append(0)
        self.info[start:start + 4] = self.pack("I", len(self.info) - start - 4)


def sections(*units: Unit, order: str = "<") -> dict[str, bytes]:
    writer = Writer(order)
    for one in units:
        writer.add_unit(one)
    for at, target in writer.links:
        writer.info[at:at + 4] = writer.pack("I", writer.offsets[target])
    abbreviations = b"".join(uleb(code) + shape + b"\0\0" for shape, code in writer.shapes.items()) + b"\0"
    return {".debug_info": bytes(writer.info), ".debug_abbrev": abbreviations, ".debug_line": bytes(writer.line),
            ".debug_ranges": bytes(writer.ranges)}
