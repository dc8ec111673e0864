"""Writes a profile field by field: text, and listings of the raw and compact formats.

Every field and item has a key, such as `record.line`; `record.line#1` is the second of them in the
file. A recipe uses keys to say what to change and where the fault is.
"""
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import Optional, TypeVar, Union

from profiles import CUTOFFS, HASH, Body, Context, Location, Profile, Record, parse, summary

T = TypeVar("T")
Value = Union[int, str, bytes]  # a number, an expression, or bytes in place of the field
MAGIC = 0x5350524f46343200
SUMMARY_FIELDS = ("summary_total", "max_count", "max_head", "record_total", "function_total")
SAME_LAYOUT = {"raw104": "raw103", "ext104": "ext103"}


@dataclass
class Plan:
    """How a file departs from canonical form."""
    at: str = ""  # the key of the fault
    put: dict[str, Value] = field(default_factory=dict)
    pad: dict[str, int] = field(default_factory=dict)  # ULEB128 widths; "*" is every field after the version
    after: dict[str, bytes] = field(default_factory=dict)  # bytes that follow a field, a section or "file"
    cut: str = ""  # the file or section ends before this key
    reverse: str = ""  # the kind of list that is written backwards
    rename: dict[str, str] = field(default_factory=dict)
    names: Optional[list[str]] = None  # the name table
    laid_out_as: str = ""  # another format, under this one's version
    release: float = 22  # whose dialect and summary method
    method: float = 0  # another release, for the summary method alone
    cutoffs: tuple[int, ...] = CUTOFFS
    summary_of: Optional[str] = None  # another profile
    offsets: Optional[list[int]] = None  # the functions that the offset table lists
    # GCC version 3 only.
    paths: Optional[list[str]] = None  # the table of files
    without: str = ""  # "summary" and "timestamps", which the earlier layouts of that number lack
    # The extensible format only.
    table: str = ""  # section names in table order
    order: str = ""  # and in byte order
    toggle: dict[str, int] = field(default_factory=dict)  # flag bits by section
    md5: str = ""  # "fixed" or "uleb"
    compress: str = ""  # section names, or "*"
    level: int = 9
    contexts: Optional[list[Context]] = None  # the context table
    metadata_of: Optional[str] = None  # another profile
    nested: Optional[bool] = None  # whether metadata has nested lists


def quote(name: str) -> str:
    return '"' + "".join(c if " " <= c <= "~" and c not in '"\\' else f"\\x{ord(c):02x}" for c in name) + '"'


def spell(location: Location) -> str:
    return f"{location[0]}.{location[1]}" if location[1] else str(location[0])


def spell_context(context: Context) -> str:
    return "[" + "".join(f"{name}:{spell(location)} @ " for name, location in context[:-1]) + context[-1][0] + "]"


class Writer:
    def __init__(self, format_name: str, profile: Profile, plan: Plan) -> None:
        self.format, self.profile, self.plan = format_name, profile, plan
        self.layout = plan.laid_out_as or SAME_LAYOUT.get(format_name, format_name)
        self.features = profile.features()
        self.seen: Counter[str] = Counter()
        self.numbers: list[tuple[str, Value]] = []  # every number written, by key
        self.unused = {plan.at, plan.cut, *plan.put, *plan.pad, *plan.after} - {"", "*"}
        self.ended = False

    def mark(self, key: str) -> str:
        """Counts an occurrence, and returns the key as a recipe spells it."""
        full = f"{key}#{self.seen[key]}".removesuffix("#0")
        self.seen[key] += 1
        self.unused.discard(full)
        self.ended |= full == self.plan.cut
        if full == self.plan.at:
            self.fault()
        return full

    def fault(self) -> None:
        raise NotImplementedError

    def write(self) -> None:
        raise NotImplementedError

    def ordered(self, kind: str, items: list[T]) -> list[T]:
        return items[::-1] if self.plan.reverse == kind else items


class Text(Writer):
    text = ""
    place = "-"

    def fault(self) -> None:
        lines = self.text.split("\n")
        self.place = f"{len(lines)}:{len(lines[-1]) + 1}"

    def number(self, key: str, value: int, before: str = "", after: str = "") -> None:
        self.text += before
        written = self.plan.put.get(self.mark(key), value)
        self.numbers.append((key, written))
        self.text += f"{written!s}{after}"

    def name(self, name: str) -> None:
        self.mark(f"name:{name}")
        self.text += name

    def location(self, kind: str, location: Location, before: str, after: str) -> None:
        self.text += before
        self.mark(kind)
        self.number(f"{kind}.line", location[0])
        if location[1]:
            self.number(f"{kind}.discriminator", location[1], ".")
        else:
            self.numbers.append((f"{kind}.discriminator", 0))
        self.text += after

    def pair(self, kind: str, name: str, count: int, after: str) -> None:
        self.mark(kind)
        self.name(name)
        self.number(f"{kind}.count", count, ":", after)

    def write(self) -> None:
        for function in self.ordered("functions", self.profile.functions):
            self.mark("function")
            self.text += "[" if function.context else ""
            for name, location in function.context[:-1]:
                self.name(name)
                self.location("frame", location, ":", " @ ")
            self.name(function.name)
            self.number("function.total", function.total, "]:" if function.context else ":")
            self.number("function.head", function.head, ":", "\n")
            self.body(function, " ")

    def body(self, body: Body, indent: str) -> None:
        def sites(location: Location) -> None:
            for site in body.sites:
                if site.location == location:
                    self.location("site", location, indent, ": vtables ")
                    for name, count in self.ordered("vtables", site.targets):
                        self.pair("vtable", name, count, " ")
                    self.text += "\n"

        recorded = {record.location for record in body.records}
        inlined = {inlinee.location for inlinee in body.inlinees}
        alone = {site.location for site in body.sites} - inlined
        for location in self.ordered("records", sorted(recorded | alone)):
            for record in (record for record in body.records if record.location == location):
                self.location("record", location, indent, ": ")
                self.number("record.count", record.count)
                for name, count in self.ordered("targets", record.targets):
                    self.text += " "
                    self.pair("target", name, count, "")
                self.text += "\n"
            sites(location)
        for location, group in groupby(self.ordered("inlinees", body.inlinees), lambda inlinee: inlinee.location):
            for inlinee in group:
                self.location("inlinee", location, indent, ": ")
                self.name(inlinee.name)
                self.number("inlinee.total", inlinee.total, ":", "\n")
                self.body(inlinee, indent + " ")
            if location not in recorded:
                sites(location)
        if "probes" in self.features:
            self.number("meta.checksum", body.checksum or 0, indent + "!CFGChecksum: ", "\n")
        if body.attributes:
            self.number("meta.attributes", body.attributes, indent + "!Attributes: ", "\n")
        else:
            self.numbers.append(("meta.attributes", 0))


class Listing(Writer):
    def __init__(self, format_name: str, profile: Profile, plan: Plan) -> None:
        super().__init__(format_name, profile, plan)
        self.lines: list[str] = []
        self.depth = 0
        self.names = self.ordered("names", profile.names()) if plan.names is None else plan.names
        self.functions = self.ordered("functions", profile.functions)

    def line(self, text: str, note: str = "") -> None:
        self.lines.append("  " * self.depth + text + (f"  # {note}" if note else ""))

    def fault(self) -> None:
        self.line("fault:")

    def open(self, opening: str, note: str = "") -> None:
        self.line(opening + " {", note)
        self.depth += 1

    def close(self) -> None:
        self.depth -= 1
        self.line("}")

    def spare(self, key: str) -> None:
        if key in self.plan.after:
            self.mark(f"after:{key}")
            self.unused.discard(key)
            if self.plan.after[key]:
                self.line(f"spare bytes {self.plan.after[key].hex(' ')}")

    def field(self, key: str, coding: str, value: Value, note: str = "") -> None:
        full = self.mark(key)
        if self.ended:
            return
        if full in self.plan.put:
            value, note = self.plan.put[full], f"in place of {value!s}"
        if coding in ("uleb", "u32", "u64"):
            self.numbers.append((key, value))
        width = self.plan.pad.get(full, 0 if key in ("magic", "version") else self.plan.pad.get("*"))
        if isinstance(value, bytes):
            coding, value = "bytes", value.hex(" ") or '""'
        padded = f" width {width}" if width and coding == "uleb" else ""
        self.line(f"{key.rpartition('.')[2]} {coding} {value}{padded}", note)
        self.spare(full)

    def string(self, key: str, name: str) -> None:
        if len(name) > 4096:
            self.open(f"repeat {len(name) - 1}")
            self.line(f"{key} bytes {quote(name[0])}")
            self.close()
            name = name[0]
        self.field(key, "string", quote(name))

    def summary(self, coding: str = "uleb", cutoff_coding: str = "uleb") -> None:
        profile = self.profile if self.plan.summary_of is None else parse(self.plan.summary_of, {})
        numbers, entries = summary(profile, self.plan.method or self.plan.release, self.plan.cutoffs)
        for key, number in zip(SUMMARY_FIELDS, numbers):
            self.field(key, coding, number)
        self.field("cutoff_count", coding, len(entries))
        for cutoff, min_count, records_reached in entries:
            self.field("cutoff", cutoff_coding, cutoff)
            self.field("min_count", coding, min_count)
            self.field("records_reached", coding, records_reached)

    def index(self, kind: str, name: str, coding: str = "uleb") -> None:
        # A name that is listed twice is used through each of its entries in turn.
        entries = [index for index, entry in enumerate(self.names) if entry == name]
        self.seen[f"use:{name}"] += 1
        index = entries[(self.seen[f"use:{name}"] - 1) % len(entries)]
        self.field(f"{kind}.name_index", coding, index, quote(name[:40]))

    def inlinees(self, body: Body) -> None:
        self.depth += 1
        for inlinee in self.ordered("inlinees", body.inlinees):
            if inlinee.nesting > 1:
                self.open(f"repeat {inlinee.nesting - 1}", "each of these has the next as its one inlinee")
                self.inlinee(inlinee, 1)
                self.close()
            self.inlinee(inlinee, len(inlinee.inlinees))
        self.depth -= 1

    def inlinee(self, body: Body, inlinee_count: int) -> None:
        raise NotImplementedError


class Raw(Listing):
    """Raw binary, and the parts that the compact and extensible formats take from it."""

    def start(self, format_byte: int, version: int) -> None:
        self.field("magic", "uleb", hex(MAGIC | format_byte), f"SPROF42 and the format byte {format_byte:#04x}")
        self.field("version", "uleb", version)

    def write(self) -> None:
        self.start(0xff, int(self.format[3:]))
        if self.layout == "raw103":
            self.summary()
        self.name_table("")
        self.bodies(self.functions)
        self.spare("file")

    def name_table(self, hash_coding: str) -> None:
        self.field("name_count", "uleb", len(self.names))
        for name in self.names:
            self.mark(f"name:{name}")
            if hash_coding:
                self.field("name_hash", hash_coding, int(name[1:]) if name[:1] == HASH else f"md5({quote(name)})")
            else:
                self.string("name", name)

    def label(self, function: Body) -> str:
        return f"function_{[each is function for each in self.functions].index(True)}"

    def key(self, kind: str, function: Body) -> None:
        self.index(kind, function.name)

    def bodies(self, functions: list[Body]) -> None:
        for function in functions:
            self.line(self.label(function) + ":")
            self.mark("function")
            if self.layout != "raw101":
                self.field("function.head", "uleb", function.head)
            self.key("function", function)
            self.body("function", function, len(function.inlinees))

    def location(self, kind: str, location: Location) -> None:
        self.mark(kind)
        self.field(f"{kind}.line", "uleb", location[0])
        self.field(f"{kind}.discriminator", "uleb", location[1])

    def pairs(self, owner: str, kind: str, record: Record) -> None:
        self.field(f"{owner}.{kind}_count", "uleb", len(record.targets))
        for name, count in self.ordered(kind + "s", record.targets):
            self.mark(kind)
            self.index(kind, name)
            self.field(f"{kind}.count", "uleb", count)

    def inlinee(self, body: Body, inlinee_count: int) -> None:
        self.location("inlinee", body.location)
        self.index("inlinee", body.name)
        self.body("inlinee", body, inlinee_count)

    def body(self, kind: str, body: Body, inlinee_count: int) -> None:
        self.field(f"{kind}.total", "uleb", body.total)
        if self.layout == "raw101":
            self.field(f"{kind}.head", "uleb", body.head)
        self.field("record_count", "uleb", len(body.records))
        self.depth += 1
        for record in self.ordered("records", body.records):
            self.location("record", record.location)
            self.field("record.count", "uleb", record.count)
            self.pairs("record", "target", record)
        self.depth -= 1
        self.field("inlinee_count", "uleb", inlinee_count)
        self.inlinees(body)

    def offset_table(self, functions: list[Body], base: str) -> None:
        if self.plan.offsets is not None:
            functions = [functions[index] for index in self.plan.offsets]
        self.field("offset_count", "uleb", len(functions))
        for function in functions:
            self.mark("offset")
            self.key("offset", function)
            self.field("offset.function_offset", "uleb", self.label(function) + base)


class Compact(Raw):
    def write(self) -> None:
        self.start(0x02, 103)
        self.summary()
        self.name_table("uleb")
        if self.plan.release > 7:
            self.field("table_position", "u64", "table")
        self.bodies(self.functions)
        if self.plan.release > 7:
            self.line("table:")
            self.offset_table(self.functions, "")
        self.spare("file")
