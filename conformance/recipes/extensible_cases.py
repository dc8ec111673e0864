"""The extensible container, and what only it and text hold: contexts, probes and vtables."""
import zlib

from extensible import (ATTRIBUTES, CHECKSUMS, CONTEXTS as CONTEXT_FLAG, DEFAULT, FLAT, MD5, ORDERED, PARTIAL,
                        PREINLINED, SPLIT, UNIQUE, VTABLES as VTABLES_FLAG)
from profiles import MAX64
from vector import CONTEXTS, EXAMPLE, EXT, MINIMAL, PROBES, TEXT, TWO, VTABLES, bad, good

BOTH = TEXT + EXT
SYMBOLS = MINIMAL + "|=cold|=f|=never"
INLINED = "f:30:1| 1: 10| 2: g:20|  1: 20|  !Attributes: 2"
CONTEXT_PROBES = "[f:3 @ g]:20:2| 1: 20| !CFGChecksum: 77| !Attributes: 1|[f]:10:1| 3: 10 g:2| !CFGChecksum: 55"
EVERYTHING = "+fs|+partial|=cold|" + PROBES.replace("| 2: g", "| 1: vtables A:3| 2.256: g") + "| !Attributes: 2"

# Features
good(EXT, "md5", "-", EXAMPLE, md5="fixed")
good(EXT, "partial", "-", "+partial|" + MINIMAL)
good(EXT, "flow-sensitive", "-", "+fs|f:10:1| 1.1: 3| 1.257: 7")
good(EXT, "symbol-list", "-", SYMBOLS)
good(EXT, "symbol-list-with-md5", "-", SYMBOLS, md5="fixed")
good(EXT, "everything", "-", EVERYTHING)
good(EXT, "everything-compressed-with-md5", "-", EVERYTHING, md5="fixed", compress="*")
good(EXT, "contexts-with-md5", "-", CONTEXTS, md5="fixed")
good(BOTH, "contexts-with-probes", "-", CONTEXT_PROBES)
good(BOTH, "preinlined", "-", INLINED)
good(BOTH, "attributes-without-preinlining", "-", MINIMAL + "| !Attributes: 1")

# Contexts
good(BOTH, "contexts", "CONTEXT-SYNTAX", CONTEXTS)
good(BOTH, "contexts-in-order", "ORDER-FUNCTIONS", "[a]:1:1|[a:0 @ b]:1:1|[a:2 @ b]:1:1|[a:10 @ b]:1:1|[b]:1:1")
good(BOTH, "context-of-one-frame", "CONTEXT-MIXED", "[f]:10:1| 1: 10")
good(BOTH, "context-leaf-without-location", "CONTEXT-LEAF", "[f:1 @ g:2.3 @ h]:10:1| 1: 10")
good(BOTH, "contexts-differ-in-discriminator", "DUP-FUNCTION", "[f:1 @ g]:2:1|[f:1.1 @ g]:1:1")
bad(BOTH, "context-repeated", "DUP-FUNCTION", "function#1", "[f:1 @ g]:7:1| 1: 7|[f:1 @ g]:3:1| 1: 3",
    metadata_of="[f:1 @ g]:0:0")
bad(EXT, "context-without-frames", "CONTEXT-SYNTAX", "frame_count", "[f]:10:1| 1: 10", put={"frame_count": 0},
    cut="frame.name_index")
bad(EXT, "context-leaf-with-location", "CONTEXT-LEAF", "frame#1", "[f:1 @ g:2]:10:1| 1: 10")
bad(EXT, "context-and-plain-name", "CONTEXT-MIXED", "function#1", "[a:1 @ b]:2:2|c:1:1", release=12)
good(BOTH, "caller-at-location-0", "CONTEXT-LOCATION", "[f:1 @ g:0 @ h]:10:1| 1: 10", since=3)
bad(EXT, "context-string-without-location", "CONTEXT-LOCATION", "function", "f:10:1| 1: 10", release=13,
    rename={"f": "[a @ b]"}, toggle={"summary": CONTEXT_FLAG}, means="[a:0 @ b]:10:1| 1: 10", since=3)
bad(EXT, "context-flag-in-split-layout", "CONTEXT-SYNTAX", "function", table=SPLIT,
    toggle={"summary": CONTEXT_FLAG})
good(EXT, "brackets-in-plain-name", "-", rename={"f": "[f]"})
bad(EXT, "open-bracket-without-context-table", "SECTION-LAYOUT", "section_count", release=13, rename={"f": "[f"},
    since=3)
F, G = (("f", (0, 0)),), (("g", (0, 0)),)
bad(EXT, "context-table-unsorted", "ORDER-NAMES", "context#1", CONTEXTS, reverse="contexts")
bad(EXT, "context-table-repeats", "DUP-NAME", "context#1", "[f]:10:1| 1: 10", contexts=[F, F])
bad(EXT, "context-unused", "NAME-UNUSED", "context#1", "[f]:10:1| 1: 10 g:1", contexts=[F, G])
bad(EXT, "context-offsets-unsorted", "ORDER-OFFSETS", "offset#1", CONTEXTS, offsets=[1, 0])
good(EXT, "context-offsets-by-index", "ORDER-OFFSETS", CONTEXTS, offsets=[1, 0], md5="fixed", reverse="contexts",
     since=3)
bad(EXT, "context-offsets-by-name-not-index", "ORDER-OFFSETS", "offset#1", CONTEXTS, md5="fixed", reverse="contexts",
    since=3)

# Probes and metadata
good(BOTH, "probes", "PROBE-INDEX-ZERO", PROBES)
bad(BOTH, "probe-0", "PROBE-INDEX-ZERO", "record", "f:10:1| 0: 10| !CFGChecksum: 5")
bad(BOTH, "inlinee-at-probe-0", "PROBE-INDEX-ZERO", "inlinee", "f:0:1| 0: g:0|  !CFGChecksum: 7| !CFGChecksum: 5")
good(BOTH, "checksum-1-and-inlinee-without", "PROBE-CHECKSUM", "f:0:1| 1: g:0| !CFGChecksum: 1")
bad(BOTH, "checksum-0", "PROBE-CHECKSUM", "function#1", "f:10:1| 1: 10| !CFGChecksum: 5|g:3:1| 1: 3")
good(BOTH, "metadata-on-two-functions", "DUP-METADATA", "f:2:1| !CFGChecksum: 5|g:1:1| !CFGChecksum: 5")
PROBED = MINIMAL + "| !CFGChecksum: 5"
PAIR = PROBED + "|g:3:1| 1: 3| !CFGChecksum: 7"
bad(EXT, "metadata-repeated", "DUP-METADATA", "meta#1", PROBED, metadata_of="f:0:0| !CFGChecksum: 4|" + PROBED)
good(EXT, "metadata-in-any-order", "META-ORPHAN", PAIR, reverse="metadata")
bad(EXT, "metadata-of-absent-function", "META-ORPHAN", "meta#1", PROBED.replace("1: 10", "1: 10 g:1"), metadata_of=PAIR)
bad(EXT, "metadata-of-absent-inlinee", "META-ORPHAN", "nested", PROBED,
    metadata_of="f:0:0| 1: f:0|  !CFGChecksum: 7| !CFGChecksum: 5")
good(EXT, "metadata-of-nested-inlinees", "META-MISSING",
     "f:0:1| 1: g:0|  1: h:0|   !CFGChecksum: 3|  !CFGChecksum: 2| 1: h:0|  !CFGChecksum: 3| !CFGChecksum: 1")
bad(EXT, "metadata-lacks-function", "META-MISSING", "function#1", INLINED + "|h:1:1", metadata_of=INLINED)
bad(EXT, "metadata-lacks-inlinee", "META-MISSING", "inlinee", "f:0:1| 1: g:0| !CFGChecksum: 5", metadata_of=PROBED)
NO_CONTEXT_TABLE = DEFAULT.replace("contexts ", "")
bad(EXT, "nested-metadata-without-context-table", "SECTION-LAYOUT", "section_count", PROBES, table=NO_CONTEXT_TABLE,
    since=3)
bad(EXT, "nested-metadata-beside-unknown-section", "SECTION-TYPE", "unknown.section_type", PROBES,
    table=NO_CONTEXT_TABLE + " unknown", after={"unknown": b"\1"}, since=3)
bad(EXT, "nested-metadata-with-context-strings", "FILE-TRUNCATED", "after:file", "[f:1 @ g]:10:1| 1: 10", release=13,
    nested=True, after={"file": b""}, since=3)

# Vtables
good(BOTH, "vtables", "DUP-VTABLE", VTABLES + "| 2: 0| 2: vtables A:1")
good(BOTH, "vtables-by-name-not-count", "ORDER-VTABLES", "f:10:1| 1: 10| 1: vtables A:3 B:7")
good(BOTH, "vtables-without-record", "-", "f:1:2| 1: vtables a:2")
good(BOTH, "vtables-at-record-and-inlinee", "-", "f:4:2| 1: 3| 1: g:1| 1: vtables a:2")
good(BOTH, "vtables-in-and-after-inlinee", "-", "f:3:2| 1: g:3|  1: 3|  1: vtables b:1| 1: vtables a:2")
bad(BOTH, "vtable-repeated", "DUP-VTABLE", "vtable#1", "f:10:1| 1: 10| 1: vtables A:3 A:7")
bad(BOTH, "vtable-site-repeated", "DUP-VTABLE", "site#1", "f:10:1| 1: 10| 1: vtables A:3| 1: vtables A:4 B:1")
bad(BOTH, "vtables-unsorted", "ORDER-VTABLES", "vtable#1", VTABLES, reverse="vtables")
bad(EXT, "vtable-sites-unsorted", "ORDER-VTABLES", "site#1", VTABLES + "| 2: 0| 2: vtables A:1", reverse="sites")

# Symbols
bad(EXT, "symbols-unsorted", "ORDER-NAMES", "symbol#1", SYMBOLS, reverse="symbols")
bad(EXT, "symbol-repeated", "DUP-NAME", "symbol#1", SYMBOLS + "|=cold")
bad(EXT, "symbol-without-nul", "FILE-TRUNCATED", "symbol#2", SYMBOLS, put={"symbol#2": b"never"})

# The section table
good(EXT, "summary-present", "SUMMARY-MISSING", "f:1:0| 1: 1")
bad(EXT, "summary-absent", "SUMMARY-MISSING", "", table=DEFAULT.replace("summary", ""))
bad(EXT, "summary-empty", "SUMMARY-MISSING", "", table=DEFAULT.replace("summary", "empty_summary"),
    order="empty_summary names contexts bodies symbols offsets metadata")
good(EXT, "empty-section-at-the-end", "SECTION-BOUNDS", "f:2:0| 1: 2")
LAST = {"table": "summary names offsets bodies", "order": "summary names offsets bodies"}
bad(EXT, "last-byte-cut", "SECTION-BOUNDS", "bodies.section_offset", cut="inlinee_count",
    put={"bodies.section_size": "size(bodies) + 1"}, **LAST)
for label, key, value in (("offset-2p32-above", "offset", "bodies + 0x100000000"), ("offset-max", "offset", str(MAX64)),
                          ("size-max", "size", str(MAX64)), ("offset-0", "offset", "0")):
    bad(EXT, f"section-{label}", "SECTION-BOUNDS", "bodies.section_offset", put={f"bodies.section_{key}": value})
bad(EXT, "section-size-2p32-above", "SECTION-BOUNDS", "bodies.section_offset",
    put={"bodies.section_size": "size(bodies) + 0x100000000"})
bad(EXT, "sections-overlap", "SECTION-BOUNDS", "symbols.section_offset",
    put={"symbols.section_offset": "names + 1", "symbols.section_size": 2})
bad(EXT, "gap-after-table", "FILE-SPARE-BYTES", "after:table", after={"table": b"\0"})
bad(EXT, "gap-between-sections", "FILE-SPARE-BYTES", "after:names-gap", after={"names-gap": b"\0"})
good(EXT, "sections-filled-exactly", "SECTION-SPARE-BYTES", CONTEXTS + "|=cold")
for section in ("summary", "names", "contexts", "offsets"):
    bad(EXT, f"spare-byte-in-{section}", "SECTION-SPARE-BYTES", f"after:{section}", after={section: b"\0"})
bad(EXT, "spare-byte-in-compressed-names", "SECTION-SPARE-BYTES", "after:names", after={"names": b"\0"}, compress="*")
good(EXT, "split", "SECTION-REPEATED", EXAMPLE, table=SPLIT)
good(EXT, "split-with-probes", "SECTION-LAYOUT", PROBES + "|h:3:1| 1: 3| !CFGChecksum: 9", table=SPLIT)
good(EXT, "split-all-flat", "SECTION-FLAG-CONFLICT", TWO, table=SPLIT)
for section in ("summary", "names", "contexts"):
    bad(EXT, f"{section}-section-repeated", "SECTION-REPEATED", f"second_{section}.section_type",
        table=DEFAULT.replace(section, f"{section} second_{section}"))
TWO_PAIRS = DEFAULT.replace("bodies", "bodies second_offsets second_bodies")
bad(EXT, "function-in-two-sections", "DUP-FUNCTION", "function#1", "f:7:1| 1: 7|f:3:1| 1: 3", table=TWO_PAIRS)
good(EXT, "sections-after-their-dependencies", "SECTION-ORDER", CONTEXT_PROBES + "|=cold")
for label, section, table, profile in (
        ("names-after-bodies", "contexts", "summary contexts offsets bodies names symbols metadata", MINIMAL),
        ("offsets-after-bodies", "bodies", "summary names contexts bodies offsets symbols metadata", MINIMAL),
        ("metadata-before-bodies", "metadata", "summary names contexts metadata offsets bodies symbols", PROBES),
        ("summary-last", "contexts", "names contexts offsets bodies symbols metadata summary", MINIMAL),
        ("contexts-after-bodies", "offsets", "summary names offsets bodies contexts symbols metadata", CONTEXTS)):
    bad(EXT, label, "SECTION-ORDER", f"{section}.section_type", profile, table=table)
bad(EXT, "offset-table-absent", "OFFSETS-MISSING", "function", table=DEFAULT.replace("offsets", ""))
good(EXT, "every-known-section", "SECTION-TYPE", CONTEXT_PROBES + "|=f|=g")
for section_type in (0, 7, 31, 33, 2**32 + 32, MAX64):
    bad(EXT, f"bodies-under-type-{section_type}", "SECTION-TYPE", "bodies.section_type",
        put={"bodies.section_type": section_type})
bad(EXT, "unknown-section-beside-profile", "SECTION-TYPE", "unknown.section_type", table=DEFAULT + " unknown",
    after={"unknown": b"\1"})
bad(EXT, "unknown-section-empty", "SECTION-LAYOUT", "section_count", table=DEFAULT + " empty_unknown")
bad(EXT, "empty-section-offset-max", "SECTION-LAYOUT", "section_count", put={"symbols.section_offset": MAX64})
bad(EXT, "only-needed-sections", "SECTION-LAYOUT", "section_count", **LAST)
bad(EXT, "bytes-in-table-order", "SECTION-LAYOUT", "section_count", order=DEFAULT)
bad(EXT, "two-profile-sections", "SECTION-LAYOUT", "section_count", TWO, table=TWO_PAIRS)

# Empty sections
bad(EXT, "empty-context-table-last", "SECTION-LAYOUT", "section_count", table=NO_CONTEXT_TABLE + " empty_contexts",
    since=3)
for label, table in (("before", "empty_summary " + DEFAULT), ("after", DEFAULT + " empty_summary")):
    bad(EXT, f"flags-of-empty-summary-{label}-summary", "SECTION-LAYOUT", "section_count", table=table,
        toggle={"empty_summary": PARTIAL | VTABLES_FLAG}, since=3)
bad(EXT, "flags-of-empty-summary-alone", "SUMMARY-MISSING", "", "+partial|" + MINIMAL,
    table=DEFAULT.replace("summary", "empty_summary"), since=3)
bad(EXT, "probes-flag-without-functions", "PROFILE-EMPTY", "", "+probes", since=3)
bad(EXT, "probes-flag-on-empty-metadata", "SECTION-FLAGS-OLD", "empty_metadata.section_flags",
    table=DEFAULT.replace("metadata", "empty_metadata"), toggle={"empty_metadata": CHECKSUMS}, since=3)

# Flags
good(EXT, "every-summary-flag", "SECTION-FLAG",
     "+fs|+partial|[f:1 @ g]:10:1| 1: 10| 1: vtables A:1| !Attributes: 2")
for section, bit in (("summary", 2), ("summary", 35), ("summary", 38), ("names", 35), ("contexts", 32),
                     ("offsets", 33), ("bodies", 31), ("bodies", 32), ("symbols", 32), ("metadata", 34),
                     ("metadata", 63)):
    bad(EXT, f"{section}-flag-bit-{bit}", "SECTION-FLAG", f"{section}.section_flags", PROBED + "|=cold",
        toggle={section: 1 << bit})
bad(EXT, "cutoffs-wrong-beside-unknown-flag", "SUMMARY-CUTOFFS", "cutoff_count", cutoffs=(),
    toggle={"bodies": 1 << 32}, also=("SECTION-FLAG",), since=3)
bad(EXT, "summary-unjudged-beside-unknown-flag", "SECTION-FLAG", "bodies.section_flags", toggle={"bodies": 1 << 32},
    put={"function_total": 2}, since=3)
bad(EXT, "fixed-length-without-md5", "SECTION-FLAG-CONFLICT", "names.section_flags", md5="fixed",
    toggle={"names": MD5})
bad(EXT, "inlinee-in-flat-section", "SECTION-FLAG-CONFLICT", "bodies.section_flags", "f:0:1| 1: g:0",
    toggle={"offsets": FLAT, "bodies": FLAT})
UNIQ = {"f": "f.__uniq.123"}
good(EXT, "unique-suffix-with-flag", "SECTION-FLAGS-OLD", rename=UNIQ)
bad(EXT, "unique-suffix-without-flag", "SECTION-FLAGS-OLD", "names.section_flags", rename=UNIQ,
    toggle={"names": UNIQUE})
bad(EXT, "md5-as-uleb", "SECTION-FLAGS-OLD", "names.section_flags", EXAMPLE, md5="uleb")
bad(EXT, "ordered-flag-without-contexts", "SECTION-FLAGS-OLD", "offsets.section_flags", toggle={"offsets": ORDERED})
bad(EXT, "preinlined-without-flag", "SECTION-FLAGS-OLD", "summary.section_flags", INLINED,
    toggle={"summary": PREINLINED})
bad(EXT, "contexts-without-attributes-flag", "SECTION-FLAGS-OLD", "metadata.section_flags",
    "[f]:10:1| 1: 10| !CFGChecksum: 5", toggle={"metadata": ATTRIBUTES})
bad(EXT, "flat-flag-on-names", "SECTION-FLAGS-OLD", "names.section_flags", toggle={"names": FLAT})

# Compression
good(EXT, "compressed", "ZLIB-STREAM", EXAMPLE, compress="*")
good(EXT, "compressed-at-level-0", "ZLIB-SIZE", EXAMPLE, compress="*", level=0)
good(EXT, "only-bodies-compressed", "LIMIT-INFLATED", EXAMPLE, compress="bodies")
bad(EXT, "fault-in-compressed-bodies", "LINE-RANGE", "record.line", compress="*", put={"record.line": 65536})
NAMES = b"\1f\0"
STREAM = zlib.compress(NAMES, 0)
for label, stream in (("checksum-wrong", STREAM[:-1] + bytes([STREAM[-1] ^ 1])), ("cut", STREAM[:-1]),
                      ("without-header", STREAM[2:-4]), ("block-type-3", STREAM[:2] + b"\7" + STREAM[3:])):
    bad(EXT, f"stream-{label}", "ZLIB-STREAM", "names.stream", compress="names",
        put={"names.plain_size": len(NAMES), "names.stream": stream.hex()})
# Some inflaters take this code, which RFC 1951 does not define, for 285. zlib does not.
bad(EXT, "stream-with-length-code-286", "ZLIB-STREAM", "symbols.stream", MINIMAL + "|=f", compress="symbols",
    put={"symbols.plain_size": 260, "symbols.stream": "789c4b1c030c003bdb6224"}, since=3)
for label, key, value in (("plain-size-0", "plain", "0"), ("plain-size-short", "plain", "plain(stream_1) - 1"),
                          ("plain-size-long", "plain", "plain(stream_1) + 1"), ("plain-size-2p40", "plain", str(2**40)),
                          ("packed-size-short", "packed", "size(stream_1) - 1"),
                          ("packed-size-long", "packed", "size(stream_1) + 1")):
    bad(EXT, label, "ZLIB-SIZE", f"names.{key}_size", compress="names", put={f"names.{key}_size": value})
bad(EXT, "plain-size-past-limit-and-stream", "ZLIB-SIZE", "names.plain_size", compress="names",
    put={"names.plain_size": 5 * 2**30}, since=3)
bad(EXT, "byte-after-stream", "ZLIB-SIZE", "names.packed_size", compress="names", after={"names-stream": b"\0"},
    put={"names.packed_size": "size(stream_1) + 1"})
