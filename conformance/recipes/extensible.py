"""Writes the listing of an extensible file, in the dialect of any release from 10 to 22."""
from itertools import groupby

from layouts import Plan, Raw, spell_context
from profiles import Body, Profile, parse

TYPES = {"summary": 1, "names": 2, "symbols": 3, "offsets": 4, "metadata": 5, "contexts": 6, "bodies": 32,
         "unknown": 33}
DEFAULT = "summary names contexts offsets bodies symbols metadata"
SPLIT = "summary names offsets bodies flat_offsets flat_bodies symbols metadata"

COMPRESSED, FLAT = 1, 2
PARTIAL, CONTEXTS, FS, PREINLINED, VTABLES = (1 << bit for bit in (32, 33, 34, 36, 37))
MD5, FIXED, UNIQUE = (1 << bit for bit in (32, 33, 34))
ORDERED = 1 << 32
CHECKSUMS, ATTRIBUTES = 1 << 32, 1 << 33


def kind_of(section: str) -> str:
    """`flat_bodies` and `second_names` are further sections of the types of `bodies` and `names`."""
    return section.rpartition("_")[2]


class Extensible(Raw):
    def __init__(self, format_name: str, profile: Profile, plan: Plan) -> None:
        super().__init__(format_name, profile, plan)
        self.table = plan.table.split() or [section for section in DEFAULT.split() if plan.release >= {
            "contexts": 14, "metadata": 12}.get(section, 10)]
        self.has_contexts = "contexts" in self.features
        self.contexts = self.ordered("contexts", sorted({f.context for f in self.functions if f.context}))
        if plan.contexts is not None:
            self.contexts = plan.contexts
        if self.has_contexts and plan.release < 14 and plan.names is None:
            inner = Profile([Body("", 0, records=f.records, inlinees=f.inlinees) for f in self.functions])
            self.names = sorted({*inner.names()[1:], *(self.old_key(function) for function in self.functions)})

    @staticmethod
    def old_key(function: Body) -> str:
        return spell_context(function.context) if function.context else function.name

    def byte_order(self) -> list[str]:
        if self.plan.order:
            return self.plan.order.split()
        usual = SPLIT.replace("offsets bodies flat_offsets flat_bodies", "bodies offsets flat_bodies flat_offsets")
        if "flat_bodies" not in self.table:
            usual = "summary names contexts bodies symbols offsets metadata"
        ranks = {section: rank for rank, section in enumerate(usual.split())}
        return sorted(self.table, key=lambda section: ranks.get(section, len(ranks)))

    def flags(self, section: str) -> int:
        has, plan = self.features, self.plan
        bits = {
            "summary": {PARTIAL: "partial" in has, CONTEXTS: self.has_contexts and plan.release >= 13,
                        FS: "fs" in has, PREINLINED: "preinlined" in has, VTABLES: "vtables" in has},
            "names": {MD5: bool(plan.md5), FIXED: plan.md5 == "fixed",
                      UNIQUE: not plan.md5 and any(".__uniq." in name for name in self.names)},
            "offsets": {ORDERED: self.has_contexts and plan.release >= 14},
            "metadata": {CHECKSUMS: "probes" in has,
                         ATTRIBUTES: plan.release >= 13 and bool(has & {"contexts", "preinlined", "attributes"})},
        }.get(kind_of(section), {})
        bits |= {COMPRESSED: plan.compress == "*" or section in plan.compress.split(),
                 FLAT: section.startswith("flat_")}
        return sum(bit for bit, present in bits.items() if present) ^ plan.toggle.get(section, 0)

    def write(self) -> None:
        self.start(0x04, int(self.format[3:]))
        self.field("section_count", "u64", len(self.table))
        for section in self.table:
            self.field(f"{section}.section_type", "u64", TYPES[kind_of(section)])
            self.field(f"{section}.section_flags", "u64", hex(self.flags(section)))
            self.field(f"{section}.section_offset", "u64", section)
            self.field(f"{section}.section_size", "u64", f"size({section})")
        self.spare("table")
        header_cut = self.ended
        for section in self.byte_order():
            self.ended = header_cut
            self.open(section)
            if not self.is_empty(section):
                self.section(section)
            self.close()
            self.spare(f"{section}-gap")
        self.spare("file")

    def is_empty(self, section: str) -> bool:
        if section in self.plan.after:
            return False
        return section.startswith("empty_") or {
            "symbols": not self.profile.symbols,
            "metadata": not self.flags(section) >> 32 or not self.described(),
            "bodies": not self.members(section),
        }.get(kind_of(section), False)

    def section(self, section: str) -> None:
        compressed = self.flags(section) & COMPRESSED
        stream = f"stream_{self.table.index(section)}"
        if compressed:
            self.field(f"{section}.plain_size", "uleb", f"plain({stream})")
            self.field(f"{section}.packed_size", "uleb", f"size({stream})")
            if self.mark(f"{section}.stream") in self.plan.put:
                self.open(stream)
                self.line(f"stream bytes {self.plan.put[f'{section}.stream']!s}")
                self.close()
                return
            self.open(f"{stream} zlib" + (f" level {self.plan.level}" if self.plan.level != 9 else ""))
        self.payload(section)
        self.spare(section)
        if compressed:
            self.close()
            self.spare(f"{section}-stream")

    def members(self, section: str) -> list[Body]:
        """The functions that a profile section holds, or an offset table lists."""
        if "second_bodies" in self.table:
            return self.functions[1:] if section.startswith("second_") else self.functions[:1]
        if "flat_bodies" in self.table:
            return [f for f in self.functions if bool(f.inlinees) != section.startswith("flat_")]
        return self.functions

    def payload(self, section: str) -> None:
        kind = kind_of(section)
        if kind == "summary":
            self.summary()
        elif kind == "names":
            self.name_table({"fixed": "u64"}.get(self.plan.md5, self.plan.md5))
        elif kind == "contexts":
            self.context_table()
        elif kind == "bodies":
            self.bodies(self.members(section))
        elif kind == "offsets":
            bodies = section.replace("offsets", "bodies")
            members = self.members(section)
            self.offset_table(sorted(members, key=Body.key) if self.flags(section) & ORDERED else members,
                              "" if self.flags(bodies) & COMPRESSED else f" - {bodies}")
        elif kind == "symbols":
            for symbol in self.ordered("symbols", self.profile.symbols):
                self.string("symbol", symbol)
        elif kind == "metadata":
            for function in self.ordered("metadata", self.described()):
                self.mark("meta")
                self.key("meta", function)
                self.meta(function, self.flags(section))

    def key(self, kind: str, function: Body) -> None:
        if self.has_contexts and self.plan.release >= 14:
            note = spell_context(function.context)[:60]
            self.field(f"{kind}.context_index", "uleb", self.contexts.index(function.context), note)
        else:
            self.index(kind, self.old_key(function))

    def context_table(self) -> None:
        self.field("context_count", "uleb", len(self.contexts))
        for context in self.contexts:
            self.mark("context")
            self.field("frame_count", "uleb", len(context))
            for (name, location), run in groupby(context):
                times = len(list(run))
                if times > 1:
                    self.open(f"repeat {times}")
                self.index("frame", name)
                self.location("frame", location)
                if times > 1:
                    self.close()

    def body(self, kind: str, body: Body, inlinee_count: int) -> None:
        super().body(kind, body, inlinee_count)
        if self.flags("summary") & VTABLES:
            self.field("vtable_site_count", "uleb", len(body.sites))
            for site in self.ordered("sites", body.sites):
                self.location("site", site.location)
                self.pairs("site", "vtable", site)

    def described(self) -> list[Body]:
        return self.functions if self.plan.metadata_of is None else parse(self.plan.metadata_of, {}).functions

    def meta(self, body: Body, flags: int) -> None:
        if flags & CHECKSUMS:
            self.field("meta.checksum", "uleb", body.checksum or 0)
        if flags & ATTRIBUTES:
            self.field("meta.attributes", "uleb", body.attributes)
        if self.plan.release >= 14 and not self.has_contexts if self.plan.nested is None else self.plan.nested:
            self.field("nested_count", "uleb", len(body.inlinees))
            self.depth += 1
            for inlinee in body.inlinees:
                self.location("nested", inlinee.location)
                self.index("nested", inlinee.name)
                self.meta(inlinee, flags)
            self.depth -= 1
