"""What a recipe calls to add vectors, and how one becomes files and a manifest row."""
import hashlib
import re
import sys
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable, Optional

from extensible import COMPRESSED, Extensible
from gcov import Gcov
from layouts import SUMMARY_FIELDS, Compact, Listing, Plan, Raw, Text, Value, Writer
from profiles import HASH, Profile, fits_text, meaning, parse, sort

ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "tools/support/listing"))
from sprof42_asm import Symbol, assemble  # noqa: E402

TEXT, COMPACT, EXT = ["text"], ["compact"], ["ext103"]
RAW = ["raw101", "raw102", "raw103"]
PADDED_GCOV, GCOV3 = ["gcov704", "gcov1"], ["gcov3"]
GCOV = PADDED_GCOV + ["gcov2"] + GCOV3
LLVM_BINARY = RAW + COMPACT + EXT
BINARY = LLVM_BINARY + GCOV
LLVM = TEXT + LLVM_BINARY
ALL = TEXT + BINARY
NAMED = TEXT + RAW + EXT + GCOV
LLVM_SUMMARISED = ["raw103"] + COMPACT + EXT
SUMMARISED = LLVM_SUMMARISED + GCOV3
FIRST_SUITE = {"gcov3": 3, "raw104": 3, "ext104": 3}  # of the formats that suite 1 lacked

MINIMAL = "f:10:1| 1: 10"
EXAMPLE = "main:100:1| 1: 10| 2.1: 20 bar:15 baz:5| 3: foo:70|  1: 70|bar:15:15| 0: 15"
# One of each item, so that the first of any key is the only one.
ONE_OF_EACH = "f:30:1| 1.1: 10 g:10| 2.1: g:20|  1: 20"
TWO = "f:20:1| 1: 20 g:5|g:10:5| 1: 10"
PROBES = "f:30:1| 1: 10| 2: g:20|  1: 20|  !CFGChecksum: 77| !CFGChecksum: 55"
CONTEXTS = "[f:3.1 @ g]:20:2| 1: 20|[f]:10:1| 3.1: 10 g:2"
VTABLES = "f:10:1| 1.1: 10| 1.1: vtables A:7 B:3"

CLASSES: dict[str, str] = {
    rule: rule_class.lower().replace("noncanonical", "non-canonical") for rule, rule_class in
    re.findall(r'^RULE\(\w+, "([\w-]+)", (\w+),', (ROOT / "codec/core/rules.def").read_text(), re.M)}
WRITERS: dict[str, type[Writer]] = {"text": Text, "raw": Raw, "compact": Compact, "ext": Extensible, "gcov": Gcov}


@dataclass
class Vector:
    id: str
    format: str
    rule: str
    breaks: bool
    since: int
    also: tuple[str, ...] = ()  # further rules that it breaks, where the vector is about two at once
    data: bytes = b""
    listing: str = ""
    place: str = "-"
    means: Optional[Profile] = None
    features: set[str] = field(default_factory=set)
    origin: str = "spec"
    command: tuple[str, ...] = ()  # the text, and the options, from which that release writes these bytes
    numbers: list[tuple[str, Value]] = field(default_factory=list)
    broken_keys: list[str] = field(default_factory=list)  # the fields that were given a wrong value
    layout: str = ""  # the format, also for a vector under an unknown version
    again: Optional[Callable[[str], None]] = None  # adds the same vector in another format

    @property
    def verdict(self) -> str:
        return CLASSES[self.rule] if self.breaks else "valid"

    @property
    def decodable(self) -> bool:
        return self.verdict not in ("malformed", "unsupported")

    @property
    def file(self) -> str:
        return self.id + (".prof" if self.format == "text" else ".bin")


VECTORS: dict[str, Vector] = {}


def slug(key: str) -> str:
    """A key as part of a vector's name."""
    prefix = "summary-" if key in SUMMARY_FIELDS[1:] else ""
    return prefix + key.partition("#")[0].replace("_", "-").replace(".", "-")


def spelt_features(source: bytes) -> set[str]:
    """What a reader needs for the metadata lines of a text, whatever they mean."""
    words = re.findall(rb"(?m)^\s+!(CFGChecksum|Flat|)", source)
    return {{b"CFGChecksum": "probes", b"Flat": "split"}.get(word, "attributes") for word in words}


def render(vector: Vector, layout: str, profile: Profile, plan: Plan) -> None:
    writer = WRITERS[layout.rstrip("0123456789")](layout, profile, plan)
    writer.write()
    if writer.unused:
        raise ValueError(f"{vector.id}: no field or item has the key {writer.unused}")
    vector.numbers, vector.layout = writer.numbers, writer.layout
    vector.broken_keys = [*plan.put, *(f"{name}.section_flags" for name in plan.toggle)] if vector.breaks else []
    vector.features = profile.features()
    if profile.functions and (plan.md5 or layout == "compact"):
        vector.features.add("hashed")
    if isinstance(writer, Text):
        vector.data, vector.place = writer.text.encode("latin-1"), writer.place
        vector.features |= spelt_features(vector.data)
        return
    assert isinstance(writer, Listing)
    if isinstance(writer, Extensible):
        vector.features |= {"compression" for section in writer.table if writer.flags(section) & COMPRESSED}
        vector.features |= {"split" for section in writer.table if section.endswith("_bodies")}
    claim = "valid" if vector.rule == "-" else f"valid, on the good side of {vector.rule}"
    if vector.breaks:
        claim = f"{vector.verdict}, breaks {vector.rule}" + (" at the label `fault`" if plan.at else "")
    vector.listing = "\n".join(["listing 1", f"# {vector.id}: {claim}", *writer.lines, ""])
    assembly = assemble(vector.listing.encode())
    vector.data = assembly.data
    if plan.at:
        section = assembly.streams["fault"].removeprefix("stream_") + "+" if "fault" in assembly.streams else ""
        vector.place = f"{section}{assembly.values[Symbol('offset', 'fault')]:#x}"


def register(vector_id: str, rule: str, breaks: bool, since: int) -> Vector:
    if vector_id in VECTORS or rule not in (*CLASSES, "-"):
        raise ValueError(f"{vector_id}: the id is taken, or there is no rule {rule}")
    return VECTORS.setdefault(vector_id, Vector(vector_id, vector_id.partition("/")[0], rule, breaks, since))


def add(formats: list[str], name: str, rule: str, breaks: bool, profile: str, *, means: Optional[str] = None,
        folder: str = "", since: int = 1, written_by: tuple[str, ...] = (), also: tuple[str, ...] = (),
        **changes: Any) -> None:
    """`changes` are those of Plan. `means` is the content, where it is not what the items add up to.
    `written_by` is a release, then the options with which its llvm-profdata writes these very bytes."""
    plan = Plan(**changes)
    for layout in formats:
        vector = register(f"{folder or layout}/{name}", rule, breaks, max(since, FIRST_SUITE.get(layout, 1)))
        vector.also = also
        if not folder and not written_by:
            vector.again = lambda other: add([other], name, rule, breaks, profile, means=means, since=since, also=also,
                                             **changes)
        written = sort(parse(profile, plan.rename), by_name=layout in GCOV)
        render(vector, layout, written, plan)
        if vector.decodable:
            vector.means = meaning(written if means is None else parse(means, plan.rename), layout in GCOV)
            vector.features |= vector.means.features()
        if written_by:
            vector.origin = "llvm-" + written_by[0]
            vector.command = (profile.removeprefix("+partial|").replace("|", "\n") + "\n", *written_by[1:])


def good(formats: list[str], name: str, rule: str, profile: str = MINIMAL, **changes: Any) -> None:
    """A vector without any finding, on the good side of `rule`."""
    add(formats, name, rule, False, profile, **changes)


def bad(formats: list[str], name: str, rule: str, at: str, profile: str = MINIMAL, **changes: Any) -> None:
    """A vector that breaks `rule` at the key `at`."""
    add(formats, name, rule, True, profile, at=at, **changes)


def literal(vector_id: str, rule: str, data: bytes, place: str = "-", since: int = 1) -> None:
    """A file that is given as bytes, and has no content."""
    vector = register(vector_id, rule, True, since)
    vector.data, vector.place = data, place


def text(name: str, rule: str, source: str, means: str = MINIMAL, since: int = 1, also: tuple[str, ...] = (),
         **rename: str) -> None:
    """A text vector as it is spelled: | is LF, and one more ends the file unless $ does. With a ^ it
    breaks `rule` at the next byte; without, it is valid."""
    source = (source[:-1] if source.endswith("$") else source + "|").replace("|", "\n")
    vector = register(f"text/{name}", rule, "^" in source, since)
    vector.data, vector.also = source.replace("^", "").encode("latin-1"), also
    if vector.breaks:
        before = source.partition("^")[0].split("\n")
        vector.place = f"{len(before)}:{len(before[-1]) + 1}"
    vector.features = parse(means, rename).features() | spelt_features(vector.data)
    vector.means = meaning(parse(means, rename)) if vector.decodable else None


def expected_file(profile: Profile) -> tuple[str, bytes]:
    """The path and bytes of a conforming file with that content. The path follows from the bytes."""
    carrier = Vector("expected", "-", "-", False, 1)
    layout = "text" if fits_text(profile) else "ext103"
    if profile.features() & {"files", "timestamps"}:
        layout, profile = "gcov3", sort(deepcopy(profile), by_name=True)
    names = profile.names()
    render(carrier, layout, profile, Plan(compress="names" if any(len(name) > 4096 for name in names) else "",
                                          md5="fixed" if any(name[:1] == HASH for name in names) else ""))
    suffix = "prof" if layout == "text" else "bin"
    return f"expected/{hashlib.sha256(carrier.data).hexdigest()[:12]}.{suffix}", carrier.data
