"""Writes the listing of a GCC AutoFDO file, in any version."""
from layouts import Listing, Plan, Value, spell
from profiles import MAX32, Body, Location, Profile

NO_FILE = MAX32


class Gcov(Listing):
    VERSIONS = {"gcov704": "0x3430372a", "gcov1": "1", "gcov2": "2", "gcov3": "3"}

    def __init__(self, format_name: str, profile: Profile, plan: Plan) -> None:
        super().__init__(format_name, profile, plan)
        if plan.names is None:
            self.names = [""] + [name for name in self.names if name]
        self.paths = sorted(set(profile.files.values())) if plan.paths is None else plan.paths
        self.padded = self.layout in ("gcov704", "gcov1")
        self.parts = {"summary", "files", "timestamps"} - set(plan.without.split()) if self.layout == "gcov3" else set()

    def write(self) -> None:
        self.field("magic", "u32", "0x67636461", "adcg")
        self.field("version", "u32", self.VERSIONS[self.format])
        self.field("stamp", "u32", 0)
        if "summary" in self.parts:
            self.field("summary_tag", "u32", "0xa8000000")
            self.summary("u64", "u32")
        self.name_table()
        stamped = self.functions if "timestamps" in self.parts else []
        self.part("functions", 0xac, "words(functions)" + (f" - {2 * len(stamped)}" if stamped else ""))
        self.field("function_count", "u32", len(self.functions))
        for function in self.functions:
            self.mark("function")
            self.field("function.head", "u64", function.head)
            if stamped:
                self.field("function.timestamp", "u64", function.timestamp)
            self.body("function", function, len(function.inlinees))
        self.close()
        self.part("modules", 0xae, "words(modules)")
        self.field("module_count", "u32", 0)
        self.close()
        self.part("working_set", 0xaf, "words(working_set)")
        for opening in ("first_entry", "repeat 127"):
            self.open(opening)
            self.field("counter_count", "u32", 0)
            self.field("min_counter", "u64", 0)
            self.close()
        self.close()
        self.spare("file")

    def part(self, name: str, tag: int, length: Value) -> None:
        self.field(f"{name}_tag", "u32", hex(tag << 24))
        self.field(f"{name}_length", "u32", length)
        self.open(name)

    def name_table(self) -> None:
        padded_words = 1 + sum(1 + (len(name) + 4) // 4 for name in self.names)
        self.part("names", 0xaa, "words(names)" if self.padded else padded_words)
        if "files" in self.parts:
            self.field("file_count", "u32", len(self.paths))
            for index, path in enumerate(self.paths):
                self.measured_string("path", index, path)
        self.field("name_count", "u32", len(self.names))
        for index, name in enumerate(self.names):
            self.measured_string("name", index, name)
            if "files" in self.parts:
                known = name in self.profile.files
                self.field("file_index", "u32", self.paths.index(self.profile.files[name]) if known else hex(NO_FILE))
        self.close()

    def measured_string(self, kind: str, index: int, text: str) -> None:
        self.mark(f"{kind}:{text}")
        self.field(f"{kind}_length", "u32", f"{'words' if self.padded else 'size'}({kind}_{index})")
        self.open(f"{kind}_{index}")
        self.string(kind, text)
        if self.padded:
            self.field("padding", "align", 4)
        self.close()

    def location(self, kind: str, location: Location) -> None:
        self.mark(kind)
        self.field(f"{kind}.location", "u32", location[0] << 16 | location[1], spell(location))

    def inlinee(self, body: Body, inlinee_count: int) -> None:
        self.location("inlinee", body.location)
        self.body("inlinee", body, inlinee_count)

    def body(self, kind: str, body: Body, inlinee_count: int) -> None:
        self.index(kind, body.name, "u32")
        self.field("record_count", "u32", len(body.records))
        self.field("inlinee_count", "u32", inlinee_count)
        self.depth += 1
        for record in self.ordered("records", body.records):
            self.location("record", record.location)
            self.field("record.target_count", "u32", len(record.targets))
            self.field("record.count", "u64", record.count)
            for name, count in self.ordered("targets", record.targets):
                self.mark("target")
                self.field("target.target_kind", "u32", 7)
                self.index("target", name, "u64")
                self.field("target.count", "u64", count)
        self.depth -= 1
        self.inlinees(body)
