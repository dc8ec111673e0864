"""Every number field at its edges, and just past them."""
from typing import Any

from layouts import MAGIC
from profiles import MAX32, MAX64
from vector import (ALL, BINARY, COMPACT, CONTEXTS, EXT, GCOV, GCOV3, LLVM, LLVM_BINARY, LLVM_SUMMARISED,
                    ONE_OF_EACH, PROBES, RAW, SUMMARISED, TEXT, VTABLES, bad, good, slug)


def past(formats: list[str], keys: str, value: int, label: str, rule: str, profile: str = ONE_OF_EACH,
         **changes: Any) -> None:
    for key in keys.split():
        bad(formats, f"{slug(key)}-{label}", rule, key, profile, put={key: value}, **changes)


def everywhere(line: int, discriminator: int) -> str:
    at = f"{line}.{discriminator}"
    return f"f:30:1| {at}: 10| {at}: g:20|  {at}: 20|  {at}: vtables A:1|  !Attributes: 2"


good(ALL, "zeros", "-", "f:0:0| 0: 0 g:0| 0: g:0|  0: 0")
good(TEXT + EXT, "zeros-in-vtables-and-metadata", "-", everywhere(0, 0).replace("A:1", "A:0"))
good(TEXT + EXT, "zeros-in-context", "-", "[f:0 @ g]:0:0")
good(TEXT + EXT, "inlinee-in-context", "-", "[f:1 @ g]:10:1| 1: h:10|  1: 10")
good(TEXT, "probed-inlinee-in-context", "-",
     "[f:1 @ g]:10:1| 1: h:10|  1: 10|  !CFGChecksum: 7| !CFGChecksum: 5", since=2)
good(TEXT, "one-of-two-inlinees-duplicated", "-", "f:3:0| 1: g:1|  1: 1|  !Attributes: 4| 2: h:2|  1: 2")

# 64-bit values
good(LLVM, "heads-and-totals-max", "NUM-OVERFLOW", f"f:{MAX64}:{MAX64}| 1: g:{MAX64}")
good(GCOV, "head-max", "-", f"f:10:{MAX64}| 1: 10")
good(LLVM_BINARY, "uleb-of-each-length", "NUM-PADDED",
     "|".join(f"f{n}:{2**(7 * n)}:{2**(7 * n) - 1}" for n in range(1, 10)))
bad(ALL, "counts-max", "COUNT-WIDE", "record", f"f:{MAX64}:1| 1: {MAX64} g:{MAX64}")
bad(ALL, "target-count-of-33-bits", "COUNT-WIDE", "target", f"f:10:1| 1: 10 g:{2**32}")
bad(GCOV, "derived-total-saturates", "COUNT-WIDE", "record", f"f:0:1| 1: {MAX64}| 2: 1")
bad(TEXT + ["raw102"] + EXT, "repeated-records-saturate", "DUP-RECORD", "record#1", f"f:{MAX64}:1| 1: {MAX64}| 1: 1")
good(TEXT + EXT, "checksum-and-vtable-count-max", "-", f"f:10:1| 1: 10| 1: vtables A:{MAX64}| !CFGChecksum: {MAX64}")
good(["raw101"], "inlinee-head-max", "-", ONE_OF_EACH, put={"inlinee.head": MAX64})
OVERFLOW = (2**64, "2p64", "NUM-OVERFLOW")
past(LLVM, "function.head function.total inlinee.total record.count target.count", *OVERFLOW)
past(["raw101"], "inlinee.head", *OVERFLOW)
past(TEXT + EXT, "vtable.count", *OVERFLOW, VTABLES)
past(TEXT + EXT, "meta.checksum", *OVERFLOW, PROBES)
past(LLVM_SUMMARISED, "summary_total max_count max_head record_total "
     "function_total min_count records_reached", *OVERFLOW)
past(COMPACT + EXT, "name_hash offset.function_offset", *OVERFLOW, md5="uleb")
past(EXT, "names.plain_size names.packed_size", *OVERFLOW, compress="names")

# ULEB128 encodings
bad(LLVM_BINARY, "uleb-padded-to-2-bytes", "NUM-PADDED", "function.total", pad={"function.total": 2})
bad(LLVM_BINARY, "uleb-padded-to-10-bytes", "NUM-PADDED", "version", ONE_OF_EACH, pad={"version": 10, "*": 10})
bad(LLVM_BINARY, "uleb-padded-to-11-bytes", "NUM-OVERFLOW", "function.total", pad={"function.total": 11})
bad(LLVM_BINARY, "uleb-with-11th-group", "NUM-OVERFLOW", "function.total", put={"function.total": 2**70 + 10})
bad(LLVM_BINARY, "magic-padded", "NUM-PADDED", "magic", pad={"magic": 10})
# These two still decode, as other profiles, in a reader that drops the error and reads on.
bad(RAW[1:], "overflow-derails-reader", "NUM-OVERFLOW", "function.total", "f:9:2| 1: 0|g:0:1",
    put={"function.total": 2**64})
bad(RAW[1:], "line-derails-reader", "LINE-RANGE", "record.line", "f:9:2| 65536: 1 f:0 g:0 h:0")

# Locations and other 32-bit values
good(ALL, "lines-65535", "LINE-RANGE", "f:30:1| 65535: 10| 65535: g:20|  32768: 20")
good(GCOV, "locations-max", "-", "f:30:1| 65535.65535: 10| 65535.65535: g:20|  1: 20")
good(TEXT + EXT, "lines-65535-in-vtables-and-metadata", "LINE-RANGE", everywhere(65535, 0))
good(TEXT + EXT, "frame-line-65535", "LINE-RANGE", "[f:65535 @ g]:10:1| 1: 10")
bad(TEXT + RAW + COMPACT, "discriminators-max", "DISC-WIDE", "record",
    f"f:30:1| 1.{MAX32}: 10| 1.{MAX32}: g:20|  1: 20")
good(EXT, "discriminators-max", "NUM-RANGE", "+fs|" + everywhere(1, MAX32))
good(EXT, "frame-discriminator-max", "NUM-RANGE", f"+fs|[f:1.{MAX32} @ g]:10:1| 1: 10")
bad(TEXT, "frame-discriminator-max", "DISC-WIDE", "function", f"[f:1.{MAX32} @ g]:10:1| 1: 10")
bad(TEXT, "site-discriminator-max", "DISC-WIDE", "record", f"f:0:1| 1.{MAX32}: 0| 1.{MAX32}: vtables A:1")
good(TEXT + EXT, "attributes-max", "NUM-RANGE", f"f:10:1| 1: 10| !Attributes: {MAX32}")
for formats, kinds, profile in ((LLVM, "record inlinee", ONE_OF_EACH), (TEXT + EXT, "site", VTABLES),
                                (TEXT + EXT, "frame", "[f:3.1 @ g]:10:1| 1: 10"), (EXT, "nested", PROBES)):
    for kind in kinds.split():
        past(formats, f"{kind}.line", 65536, "65536", "LINE-RANGE", profile)
        past(formats, f"{kind}.discriminator", 2**32, "2p32", "NUM-RANGE", profile)
past(LLVM, "record.line", 2**32 + 1, "2p32-plus-1", "LINE-RANGE")
past(TEXT + EXT, "meta.attributes", 2**32, "2p32", "NUM-RANGE", "f:10:1| 1: 10| !Attributes: 2")
bad(LLVM_SUMMARISED, "cutoff-2p32", "NUM-RANGE", "cutoff#15", put={"cutoff#15": 2**32 + 999999})

# Indices. Each of these profiles has two names, or two contexts; a GCC file has the empty name too.
good(BINARY, "last-name-in-every-role", "NAME-INDEX", "z:30:1| 1: 10 z:6 a:4| 2: z:20|  1: 20")
PAST = ("past-table", "NAME-INDEX")
past(LLVM_BINARY, "function.name_index target.name_index inlinee.name_index", 2, *PAST)
past(GCOV, "function.name_index target.name_index inlinee.name_index", 3, *PAST)
past(BINARY, "target.name_index", 2**32 + 1, "2p32-plus-1", "NAME-INDEX")
past(COMPACT + EXT, "offset.name_index", 2, *PAST)
past(EXT, "meta.name_index nested.name_index", 2, *PAST, PROBES)
past(EXT, "vtable.name_index", 3, *PAST, VTABLES)
past(EXT, "frame.name_index function.context_index offset.context_index meta.context_index", 2, *PAST, CONTEXTS)

# Counts that promise more than the bytes hold
TOO_MANY = (MAX32, "max32", "FILE-TRUNCATED")
past(BINARY, "name_count record_count record.target_count inlinee_count", *TOO_MANY)
past(LLVM_BINARY, "name_count", 2**62, "2p62", "FILE-TRUNCATED")
past(SUMMARISED, "cutoff_count", *TOO_MANY)
past(COMPACT + EXT, "offset_count", *TOO_MANY)
past(GCOV, "function_count name_length", *TOO_MANY)
past(GCOV3, "file_count path_length", *TOO_MANY, "@f=a.c|f:10:1| 1: 10")
past(GCOV3, "cutoff_count", 2**62 + 16, "2p62-plus-16", "FILE-TRUNCATED")
past(EXT, "section_count", 2**59, "2p59", "FILE-TRUNCATED")
past(EXT, "context_count", *TOO_MANY, CONTEXTS)
past(EXT, "frame_count", 1000, "past-section", "FILE-TRUNCATED", CONTEXTS)
past(EXT, "vtable_site_count site.vtable_count", *TOO_MANY, VTABLES)
past(EXT, "nested_count", *TOO_MANY, PROBES)

# Magic and version
for layout in LLVM_BINARY:
    bad([layout], f"{layout}-version-2p32-above", "FILE-VERSION", "version", folder="unknown",
        put={"version": 2**32 + (int(layout[3:]) if layout in RAW else 103)})
    bad([layout], f"{layout}-format-byte-3", "FILE-VERSION", "magic", folder="unknown", put={"magic": MAGIC | 3})
for layout in GCOV:
    bad([layout], f"{layout}-magic-one-bit-off", "FILE-FORMAT", "magic", folder="unknown", put={"magic": "0x67636460"})
    bad([layout], f"{layout}-body-version-max", "FILE-VERSION", "version", folder="unknown", put={"version": MAX32})
